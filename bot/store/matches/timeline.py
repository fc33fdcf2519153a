"""A ladder's counted matches in played order, in bulk."""

from collections.abc import AsyncIterator, Iterable
from datetime import datetime
from typing import Any, NamedTuple

from bot.store.sqlite.db import BATCH, DAWN, DUSK, Db, from_micros, to_micros
from ratings import Match
from ratings.replay import MatchRatings

_RESULT = "player1, player2, score1, score2, first_to, set_length, games1, games2"
# The columns that hold a match's `MatchRatings`.
NUMBERS = "park1, park2, park_change, elo1, elo2, elo_change"

# A match's id, players and result. It stays a bare row, because a correction may read a million.
ReplayRow = tuple[int, int, int, int, int, int, int, int, int]


class Span(NamedTuple):
    """The times of a ladder's first and last matches."""

    first: datetime
    last: datetime


async def batches(
    db: Db, ladder_id: int, start: datetime, end: datetime
) -> AsyncIterator[list[ReplayRow]]:
    """Read the matches from `start` up to `end`, for a replay.

    No cursor stays open, so it gives way between batches.
    """
    select = f"SELECT id, {_RESULT} FROM matches WHERE ladder_id = ?1 AND counted = 1"
    moment, after_id = to_micros(start), 0
    while moment < to_micros(end):
        # Two queries, since SQLite would scan all the matches of one moment for each batch.
        sql = f"{select} AND played_at = ?2 AND id > ?3 ORDER BY id LIMIT {BATCH}"
        rows = await db.run(sql, ladder_id, moment, after_id)
        sql = f"{select} AND played_at > ?2 AND played_at < ?3 ORDER BY played_at, id LIMIT ?4"
        rows += await db.run(sql, ladder_id, moment, end, BATCH - len(rows))
        yield rows
        if len(rows) < BATCH:
            return
        after_id, *_ = rows[-1]
        moment = await db.value("SELECT +played_at FROM matches WHERE id = ?", after_id)
        await db.give_way()


async def count(db: Db, ladder_id: int, start: datetime, end: datetime) -> int:
    """Count the matches from `start` up to `end`."""
    sql = """
        SELECT count(*) FROM matches
        WHERE ladder_id = ? AND counted = 1 AND played_at >= ? AND played_at < ?
    """
    return int(await db.value(sql, ladder_id, start, end))


async def results(
    db: Db, ladder_id: int, start: datetime = DAWN, end: datetime = DUSK
) -> list[Match[int]]:
    """Read a ladder's matches from `start` up to `end`, as input for the rating maths."""
    found: list[Match[int]] = []
    # The + keeps the time a plain integer, which is cheaper to convert here than in sqlite3.
    async for rows in _walk(db, ladder_id, start, end, f"+played_at, {_RESULT}"):
        found += [Match(from_micros(micros), *result) for micros, *result in rows]
    return found


async def with_numbers(
    db: Db, ladder_id: int, start: datetime, end: datetime
) -> AsyncIterator[tuple[list[ReplayRow], list[MatchRatings]]]:
    """Read batches of matches, each beside the numbers that the last replay left in them."""
    async for rows in _walk(db, ladder_id, start, end, f"id, {_RESULT}, {NUMBERS}"):
        yield [row[:-6] for row in rows], [row[-6:] for row in rows]


def _walk(
    db: Db, ladder_id: int, start: datetime, end: datetime, fields: str
) -> AsyncIterator[list[Any]]:
    sql = f"""
        SELECT {fields} FROM matches
        WHERE ladder_id = ? AND counted = 1 AND played_at >= ? AND played_at < ?
        ORDER BY played_at, id
    """
    return db.batches(sql, ladder_id, start, end)


async def save_numbers(db: Db, batch: list[ReplayRow], numbers: Iterable[MatchRatings]) -> int:
    """Store the ratings that a replay worked out for a batch, and count the matches changed."""
    if not batch:
        return 0
    await db.run_with(
        [row[:1] + rated for row, rated in zip(batch, numbers, strict=True)],
        "match_id, a, b, c, d, e, f",
        f"""
        UPDATE matches SET ({NUMBERS}) = (a, b, c, d, e, f) FROM given
        WHERE id = match_id AND ({NUMBERS}) != (a, b, c, d, e, f)
        """,
    )
    return int(await db.value("SELECT changes()"))


async def last_played(db: Db, ladder_id: int, until: datetime) -> datetime:
    """Find when the last match up to `until` was played; the dawn of time if there is none."""
    sql = (
        "SELECT max(played_at) FROM matches WHERE ladder_id = ? AND counted = 1 AND played_at <= ?"
    )
    micros = await db.value(sql, ladder_id, until)
    return DAWN if micros is None else from_micros(micros)


async def span(db: Db, ladder_id: int) -> Span | None:
    """Find when a ladder's first and last matches were played."""
    edge = "(SELECT {}(played_at) FROM matches WHERE ladder_id = ?1 AND counted = 1)"
    [(first, last)] = await db.run(f"SELECT {edge.format('min')}, {edge.format('max')}", ladder_id)
    return None if first is None else Span(from_micros(first), from_micros(last))


async def event_ids(db: Db, ladder_id: int) -> list[int | None]:
    """List the event id of each of a ladder's matches in a period, in the order of `results`."""
    batches = _walk(db, ladder_id, DAWN, DUSK, "event_id")
    return [event_id async for rows in batches for (event_id,) in rows]
