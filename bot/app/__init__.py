"""The running bot: its client, settings and upkeep."""
