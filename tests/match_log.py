"""Ratings worked out afresh from a test's own record of what was played."""

from dataclasses import dataclass

import pytest

from ratings import Match
from ratings.replay import replay


@dataclass
class Logged:
    match: Match
    state: str = "open"
    ladder: str = "Main"

    @property
    def counts(self):
        return self.state in ("open", "confirmed")


def counted(log, ladder="Main", start=None, end=None):
    return [
        entry.match
        for entry in log
        if entry.counts
        and entry.ladder == ladder
        and (start is None or entry.match.played_at >= start)
        and (end is None or entry.match.played_at < end)
    ]


async def assert_boards(club, matches, options=""):
    fresh = replay(matches)
    park = await club.board(f"park idle:True {options}")
    assert park == {player: rating.park for player, rating in fresh.items()}
    assert sum(park.values()) == 5000 * len(park)
    elo = {player: rating.elo for player, rating in fresh.items()}
    assert await club.board(f"elo idle:True {options}") == pytest.approx(elo, abs=0.051)


def typed(moment):
    return f'"{moment:%Y-%m-%d %H:%M}"'
