"""The keys and the time limit by which two records are taken for the same match.

Reports, corrections, merges, imports and linked ladders all compare matches by these.
"""

from datetime import date, datetime, timedelta
from typing import Protocol

from bot.store.ladders.records import Server

# Two reports of one result that are further apart than this are a match and its rematch.
SAME_MATCH_WITHIN = timedelta(minutes=30)

# A player (an id, a name, or None if unknown), their score, and their opponent's score.
SideKey = tuple[int | str | None, int, int]
ResultKey = frozenset[SideKey]


class PlayedMatch(Protocol):
    """Any record of a match that has a time, two players' ids and a score."""

    @property
    def played_at(self) -> datetime: ...
    @property
    def player1(self) -> int: ...
    @property
    def player2(self) -> int: ...
    @property
    def score1(self) -> int: ...
    @property
    def score2(self) -> int: ...


def side_keys(
    one: int | None, two: int | None, score1: int, score2: int
) -> tuple[SideKey, SideKey]:
    """Key a match's score from each player's side, to find copies where one name differs."""
    return (one, score1, score2), (two, score2, score1)


def result_key(one: int | None, two: int | None, score1: int, score2: int) -> ResultKey:
    """Key a result by who scored what, the same whichever player is written first."""
    return frozenset(side_keys(one, two, score1, score2))


def key_of(match: PlayedMatch) -> ResultKey:
    """Key a match by its players and their scores, so that two records of it compare equal."""
    return result_key(match.player1, match.player2, match.score1, match.score2)


def dated_key_of(match: PlayedMatch, server: Server) -> tuple[date, ResultKey]:
    """Make the key that two records of one match share: their local day and result."""
    return server.day_of(match.played_at), key_of(match)
