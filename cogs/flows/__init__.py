"""Exchanges with a user that several commands share, such as answering a report."""
