"""How a match enters the log, and what becomes of it there."""
