"""What staff do about people: bans, merges and claims."""
