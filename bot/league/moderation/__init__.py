"""Changes to who a player is, or whether they take part: bans, merges, claims and erasure."""
