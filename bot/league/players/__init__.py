"""Who the players are, and their own data."""
