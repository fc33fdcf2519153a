"""Times every command, button and verb in the real process, against the loopback server."""
