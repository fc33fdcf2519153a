"""The staff's log, and their changes that await a yes."""
