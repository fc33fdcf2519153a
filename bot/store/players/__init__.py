"""Players, bans, claims and erasure."""
