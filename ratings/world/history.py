"""Matches as columns of numbers."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from datetime import date, datetime, time
from itertools import count
from operator import attrgetter
from typing import Generic, NamedTuple

import numpy as np

from ratings.match import Match, Player, as_utc
from ratings.weights import SECONDS_A_YEAR, Floats, time_weight
from ratings.world.compiled import Indices


class History(NamedTuple, Generic[Player]):
    """The matches that count, oldest first. `one` and `two` are positions in `players`."""

    players: list[Player]
    one: Indices
    two: Indices
    score1: Floats
    score2: Floats
    time: Floats

    @property
    def points(self) -> Floats:
        """Add up each match's two scores. Counting sets with no listed games is our choice."""
        return self.score1 + self.score2


def read_history(matches: Iterable[Match[Player]], as_of: date) -> History[Player]:
    """Turn the matches that count at `as_of` into columns, with each one's time weight."""
    given = list(matches)
    players, one, two = _number_players(given)
    score1, score2 = _scores(given, "score1"), _scores(given, "score2")
    listed = [position for position, match in enumerate(given) if match.games1 or match.games2]
    with_games = [given[position] for position in listed]
    score1[listed], score2[listed] = _scores(with_games, "games1"), _scores(with_games, "games2")
    age = _ages(given, as_of)
    # `in_played_order` on whole columns, as a rebuild may hold a million matches.
    counted = np.flatnonzero((age >= 0) & (one != two) & (score1 + score2 > 0))
    # Hiku's passes go oldest first. Keeping equal times in the order entered is our choice.
    order = counted[np.argsort(-age[counted], kind="stable")]
    weight = time_weight(age[order] / SECONDS_A_YEAR)
    return History(players, one[order], two[order], score1[order], score2[order], weight)


def _number_players(matches: Sequence[Match[Player]]) -> tuple[list[Player], Indices, Indices]:
    numbers: dict[Player, int] = defaultdict(count().__next__)
    one, two = (
        np.fromiter(map(numbers.__getitem__, map(attrgetter(side), matches)), np.uint32)
        for side in ("player1", "player2")
    )
    return list(numbers), one, two


def _scores(matches: Sequence[Match[Player]], side: str) -> Floats:
    scores = np.fromiter(map(attrgetter(side), matches), np.float64)
    valid = np.isfinite(scores) & (scores >= 0)
    if not valid.all():
        raise ValueError(f"a score must be a number from 0 up: {matches[int(valid.argmin())]}")
    return scores


def _ages(matches: Sequence[Match[Player]], as_of: date) -> Floats:
    """Seconds from each match to `as_of`."""
    end = as_of if isinstance(as_of, datetime) else datetime.combine(as_of, time.max)
    zoned = as_utc(end)
    naive = zoned.replace(tzinfo=None)
    times = map(attrgetter("played_at"), matches)
    return np.array([((zoned if at.tzinfo else naive) - at).total_seconds() for at in times])
