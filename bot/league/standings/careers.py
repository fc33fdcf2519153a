"""Summaries of players' careers, read so that a long one does not hold up other commands."""

import asyncio
from collections import defaultdict
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import NamedTuple, get_args

from bot.store.ladders import ladders
from bot.store.matches import career_figures, sides
from bot.store.matches.career_figures import RatingAt
from bot.store.matches.records import Side
from bot.store.matches.sides import Record
from bot.store.sqlite.db import Db
from bot.store.sqlite.store import Store, snapshot
from ratings.replay import NEWCOMER
from ratings.systems import Running

_FORM_LENGTH = 10
# A career of up to this many matches takes the shared reader a few milliseconds.
_SHORT = 300
_CAREERS_KEPT = 16
# A change to any match older than this is counted among its ladder's rewrites.
_RECENT = timedelta(days=2)


class Subject(NamedTuple):
    """Whose career summary to read, and the players who could be suggested as next opponents."""

    ladder_id: int
    player_id: int
    season_start: datetime
    candidates: frozenset[int]


@dataclass(frozen=True, slots=True)
class CareerSummary:
    """A player's record, recent form, rival and rating history on one ladder.

    `form` is oldest first. `courses` are the ratings over the current season; the rest covers all
    seasons.
    """

    record: Record
    form: list[Side]
    streak: int
    best_win: Side | None
    rival: int
    against_rival: Record
    courses: dict[Running, list[RatingAt]]
    pair_points: dict[int, float]

    def peak(self, system: Running) -> float:
        """Give the season's highest rating, counting the one that it began with."""
        start: float = getattr(NEWCOMER, system)
        return max([start, *(point.rating for point in self.courses[system])])


class Careers:
    """Reads career summaries. Long ones are read one at a time on a snapshot, and cached."""

    def __init__(self, store: Store) -> None:
        self._store = store
        self._turn = asyncio.Lock()
        # A server has one place in the line for the turn, however much it asks for.
        self._places: dict[int, asyncio.Lock] = defaultdict(asyncio.Lock)
        self._kept: dict[Subject, tuple[object, CareerSummary | None]] = {}

    async def read(self, server_id: int, subject: Subject, now: datetime) -> CareerSummary | None:
        """Add up a career. None for a player with no counted match."""
        reader = self._store.reader
        if not await career_figures.is_longer(reader, subject.ladder_id, subject.player_id, _SHORT):
            return await _add_up(reader, subject, now)
        async with self._places[server_id], self._turn, snapshot(self._store.path) as db:
            version = await _version(db, subject, now)
            kept = self._kept.pop(subject, None)
            if not kept or kept[0] != version:
                kept = version, await _add_up(db, subject, now)
            self._kept[subject] = kept
            if len(self._kept) > _CAREERS_KEPT:
                del self._kept[next(iter(self._kept))]
            return kept[1]


async def _version(db: Db, subject: Subject, now: datetime) -> object:
    """Give the cache key of a player's career summary: it changes with the career, and hourly."""
    hour = now.replace(minute=0, second=0, microsecond=0)
    recent = await career_figures.stamp(db, subject.ladder_id, subject.player_id, hour - _RECENT)
    return hour, await ladders.rewrites(db, subject.ladder_id), recent


async def _add_up(db: Db, subject: Subject, now: datetime) -> CareerSummary | None:
    ladder_id, player_id, season_start, candidates = subject
    latest = await sides.newest(db, ladder_id, player_id, None, _FORM_LENGTH)
    rival = await career_figures.rival(db, ladder_id, player_id)
    if not latest or rival is None:
        return None
    return CareerSummary(
        await sides.record(db, ladder_id, player_id, None, None),
        latest[::-1],
        await career_figures.streak(db, ladder_id, latest[0]),
        await career_figures.best_win(db, ladder_id, player_id),
        rival,
        await sides.record(db, ladder_id, player_id, rival, None),
        {
            system: await career_figures.course(db, ladder_id, player_id, system, season_start)
            for system in get_args(Running)
        },
        await career_figures.pair_points(db, ladder_id, player_id, candidates, now),
    )
