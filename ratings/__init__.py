"""The three rating systems as pure maths: no I/O, clock, async or Discord."""

from ratings.match import Match

__all__ = ["Match"]
