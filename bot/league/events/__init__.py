"""Leagues and brackets. Their results are ordinary matches of the log."""
