"""Discord in, Discord out: one file a command family."""
