"""What the cogs share: answering, declaring commands, and how things are shown."""
