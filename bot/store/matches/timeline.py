"""A ladder's counted matches in played order, in bulk."""

from collections.abc import AsyncIterator, Sequence
from datetime import datetime
from typing import Any, NamedTuple

from bot.store.sqlite.db import DAWN, DUSK, Db, from_micros
from ratings import Match

# Both players' Puyo Park ratings after a match and player 1's change; then the same for Elo.
Numbers = tuple[int, int, int, float, float, float]


class Played(NamedTuple):
    id: int
    player1: int
    player2: int
    score1: int
    score2: int
    first_to: int
    numbers: Numbers


async def batches(
    db: Db, ladder_id: int, start: datetime, end: datetime
) -> AsyncIterator[list[Played]]:
    """From `start` up to `end`, with the numbers that the last replay left."""
    fields = "park1, park2, park_change, elo1, elo2, elo_change"
    async for rows in _walk(db, ladder_id, start, end, fields):
        yield [Played._make((*row[1:7], row[7:])) for row in rows]


async def results(
    db: Db, ladder_id: int, start: datetime = DAWN, end: datetime = DUSK
) -> list[Match[int]]:
    found: list[Match[int]] = []
    async for rows in _walk(db, ladder_id, start, end, "NULL"):
        found += [Match(from_micros(row[0]), *row[2:7]) for row in rows]
    return found


async def _walk(
    db: Db, ladder_id: int, start: datetime, end: datetime, fields: str
) -> AsyncIterator[list[Any]]:
    # The + keeps the time a plain integer, which is far cheaper than a datetime.
    sql = f"""
        SELECT +played_at, id, player1, player2, score1, score2, first_to, {fields} FROM matches
        WHERE ladder_id = ? AND counted = 1 AND played_at >= ? AND played_at < ?
        ORDER BY played_at, id
    """
    async for rows in db.batches(sql, ladder_id, start, end):
        yield rows


async def save_numbers(db: Db, changed: Sequence[tuple[Numbers, int]]) -> None:
    await db.run_many(
        "UPDATE matches SET park1 = ?, park2 = ?, park_change = ?, elo1 = ?, elo2 = ?,"
        " elo_change = ? WHERE id = ?",
        [(*numbers, match_id) for numbers, match_id in changed],
    )


async def last_played(db: Db, ladder_id: int, until: datetime) -> datetime:
    """When the last match up to `until` was played; the dawn of time if there is none."""
    sql = (
        "SELECT max(played_at) FROM matches WHERE ladder_id = ? AND counted = 1 AND played_at <= ?"
    )
    micros = await db.value(sql, ladder_id, until)
    return DAWN if micros is None else from_micros(micros)


async def span(db: Db, ladder_id: int) -> tuple[datetime, datetime] | None:
    """When the first and the last match were played."""
    edge = "(SELECT {}(played_at) FROM matches WHERE ladder_id = ?1 AND counted = 1)"
    [(first, last)] = await db.run(f"SELECT {edge.format('min')}, {edge.format('max')}", ladder_id)
    return None if first is None else (from_micros(first), from_micros(last))
