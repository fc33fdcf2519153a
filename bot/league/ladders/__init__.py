"""Servers, ladders, seasons, rules and links."""
