"""One match that stands in the log twice, under two names of one person."""

from collections import defaultdict
from collections.abc import Collection
from datetime import datetime
from typing import NamedTuple

from bot.league.matches import receipts
from bot.league.same_match import result_key
from bot.store.ladders.records import Server
from bot.store.matches import duplicates, matches
from bot.store.matches.records import StoredMatch
from bot.store.sqlite.db import Db


class DuplicatePair(NamedTuple):
    original: StoredMatch
    copy: StoredMatch


async def joined_by_merge(db: Db, server: Server, one: int, two: int) -> list[DuplicatePair]:
    """Find the matches that would have the same pair, score and day if two players were one."""
    alike: dict[object, dict[int, list[StoredMatch]]] = defaultdict(lambda: {one: [], two: []})
    for match in await duplicates.candidates(db, one, two):
        player = one if one in (match.player1, match.player2) else two
        day = server.day_of(match.played_at)
        as_merged = result_key(one, match.opponent_of(player), *match.score_of(player))
        alike[match.ladder_id, day, as_merged][player].append(match)
    couples = (couple for by in alike.values() for couple in zip(by[one], by[two], strict=False))
    found = (DuplicatePair(*sorted(couple, key=_dispensability)) for couple in couples)
    return [twins for twins in found if twins.copy.counted]


def _dispensability(match: StoredMatch) -> tuple[bool, bool, bool, int]:
    """Sort the twin to keep first.

    A report has a time and a receipt, and may await a verdict, so it is the one to keep.
    """
    return match.counted, match.import_id is not None, match.event_id is None, match.id


async def count_once(db: Db, found: list[DuplicatePair], now: datetime) -> None:
    """Mark each copy as a duplicate of its original. The caller replays."""
    for original, copy in found:
        await duplicates.mark(db, copy.id, original.id)
        await receipts.note_changed(db, copy, now, by_staff=True)


async def release(
    db: Db, server_id: int, now: datetime, discredited: Collection[int] = ()
) -> list[StoredMatch]:
    """Count again, and return, each copy that no longer has its original, or a credible one."""
    match_ids = await duplicates.release(db, server_id, set(discredited))
    released = [await matches.get(db, match_id) for match_id in match_ids]
    for match in released:
        await receipts.note_changed(db, match, now)
    return released
