"""Fetching a bracket from Challonge or start.gg, as a file for `bot.files.brackets` to read."""
