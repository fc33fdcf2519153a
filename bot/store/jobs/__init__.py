"""The stored queue of scheduled jobs."""
