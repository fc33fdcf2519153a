"""Checking a database, and mending what can be mended."""
