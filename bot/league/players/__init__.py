"""Who the players are, and who may take part."""
