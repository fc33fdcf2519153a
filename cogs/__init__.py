"""Discord in, Discord out. Every module or package here with a `setup` is an extension."""
