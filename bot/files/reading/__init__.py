"""Turning rows of text, from any format, into matches."""
