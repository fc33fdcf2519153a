"""Messages about events."""
