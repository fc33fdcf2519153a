"""The match log, and what feeds it."""
