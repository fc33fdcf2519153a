"""One match that stands in the log twice, under two names of one person."""

from collections import defaultdict
from datetime import datetime
from typing import NamedTuple

from bot.league.matches import receipts
from bot.store.ladders.records import Server
from bot.store.matches import duplicates, matches
from bot.store.matches.duplicates import Candidate
from bot.store.matches.records import StoredMatch
from bot.store.sqlite.db import Db


class Twins(NamedTuple):
    original: StoredMatch
    copy: StoredMatch


async def joined_by_merge(db: Db, server: Server, one: int, two: int) -> list[Twins]:
    """Matches that would have the same pair, score and day if two players were one."""
    alike: dict[object, list[Candidate]] = defaultdict(list)
    for match in await duplicates.candidates(db, one, two):
        day = server.day_of(match.played_at)
        alike[match.ladder_id, day, match.opponent, match.own, match.other].append(match)
    found = []
    for group in alike.values():
        ones = (match for match in group if match.player_id == one)
        twos = (match for match in group if match.player_id == two)
        for couple in zip(ones, twos, strict=False):
            # A report has a time and a receipt, so it is the one to keep.
            original, copy = sorted(couple, key=lambda m: (m.counted, m.imported, m.id))
            if copy.counted:
                found.append(Twins(*[await matches.get(db, each.id) for each in (original, copy)]))
    return found


async def count_once(db: Db, found: list[Twins], now: datetime) -> None:
    for original, copy in found:
        await duplicates.mark(db, copy.id, original.id)
        await receipts.mark_outdated(db, copy, now, by_staff=True)


async def release(db: Db, server_id: int, now: datetime) -> list[StoredMatch]:
    """Count again, and return, each copy that no longer has its original."""
    released = [await matches.get(db, each) for each in await duplicates.release(db, server_id)]
    for match in released:
        await receipts.mark_outdated(db, match, now)
    return released
