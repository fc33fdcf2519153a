"""Servers, ladders, seasons and links."""
