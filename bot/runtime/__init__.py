"""Running work later, and running it elsewhere."""
