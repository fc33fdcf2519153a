"""The real cogs, store and scheduler in an offline server. Tests run on it too."""
