"""Use cases, with no Discord in them. Each owns its transaction and returns plain data."""
