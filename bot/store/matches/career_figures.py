"""The career figures on a player's card, added up in SQL so that long careers stay cheap."""

from datetime import datetime
from hashlib import sha256
from typing import NamedTuple

from bot.store.matches.records import Side
from bot.store.sqlite.db import Db, columns, from_micros
from ratings.systems import Running
from ratings.weights import SECONDS_A_YEAR

_CAREER = "FROM sides WHERE ladder_id = ?1 AND player_id = ?2"
_OUTCOME = "(own > other) - (own < other)"
# Two points from each, the ends and the starting rating are as many as a chart draws.
_STRETCHES = 398
MOST_POINTS = 2 * _STRETCHES + 2


class RatingAt(NamedTuple):
    """A player's Park or Elo rating after a match, as a point on their rating chart."""

    at: datetime
    rating: float


async def is_longer(db: Db, ladder_id: int, player_id: int, matches: int) -> bool:
    """Tell whether a player has more than this many counted matches, without counting them all."""
    sql = f"SELECT 1 {_CAREER} LIMIT 1 OFFSET ?3"
    return bool(await db.value(sql, ladder_id, player_id, matches))


async def streak(db: Db, ladder_id: int, latest: Side) -> int:
    """Count the matches in a row, up to a player's latest, that had its outcome."""
    outcome = (latest.own > latest.other) - (latest.own < latest.other)
    ended = await db.run(
        f"SELECT played_at, match_id {_CAREER} AND {_OUTCOME} != ?3"
        " ORDER BY played_at DESC, match_id DESC LIMIT 1",
        ladder_id,
        latest.player_id,
        outcome,
    )
    after, edge = (" AND (played_at, match_id) > (?3, ?4)", ended[0]) if ended else ("", ())
    sql = f"SELECT count(*) {_CAREER}{after}"
    total: int = await db.value(sql, ladder_id, latest.player_id, *edge)
    return total


async def best_win(db: Db, ladder_id: int, player_id: int) -> Side | None:
    """Find the first win over the highest Puyo Park rating that a player has beaten."""
    return await db.one(
        Side,
        f"SELECT {columns(Side)} {_CAREER} AND own > other"
        " ORDER BY opponent_park_before DESC, played_at, match_id LIMIT 1",
        ladder_id,
        player_id,
    )


async def rival(db: Db, ladder_id: int, player_id: int) -> int | None:
    """Find the opponent played most often; among equals, the one met first."""
    opponent: int | None = await db.value(
        f"""
        WITH met AS MATERIALIZED (SELECT opponent, count(*) AS times {_CAREER} GROUP BY opponent)
        SELECT opponent {_CAREER}
            AND +opponent IN (SELECT opponent FROM met WHERE times = (SELECT max(times) FROM met))
        ORDER BY played_at, match_id LIMIT 1
        """,
        ladder_id,
        player_id,
    )
    return opponent


async def pair_points(
    db: Db, ladder_id: int, player_id: int, opponents: frozenset[int], now: datetime
) -> dict[int, float]:
    """Total the points in a player's matches with each opponent, weighting old matches less."""
    years = "((?4 - played_at) / 1e6 / ?5)"
    sql = f"""
        SELECT opponent, total(1 / ({years} * {years} + 1) * (own + other)) {_CAREER}
            AND +opponent IN (SELECT value FROM json_each(?3))
        GROUP BY opponent
    """
    return dict(await db.run(sql, ladder_id, player_id, opponents, now, SECONDS_A_YEAR))


async def course(
    db: Db, ladder_id: int, player_id: int, system: Running, since: datetime
) -> list[RatingAt]:
    """List a rating after each match from `since`, oldest first.

    Of more than `MOST_POINTS`, only the ends and each stretch's high and low are given.
    """
    played = f"{_CAREER} AND played_at >= ?3"
    total = await db.value(f"SELECT count(*) {played}", ladder_id, player_id, since)
    if total <= MOST_POINTS:
        sql = f"SELECT played_at, {system} {played} ORDER BY played_at, match_id"
        return await db.all(RatingAt, sql, ladder_id, player_id, since)
    # Beside a lone min or max, SQLite takes the other columns from the row that has it.
    rows = await db.run(
        f"""
        WITH course AS MATERIALIZED (
            SELECT row_number() OVER (ORDER BY played_at, match_id) - 1 AS turn,
                played_at, {system} AS rating {played})
        SELECT turn, +played_at, rating FROM course WHERE turn IN (0, ?4 - 1)
        UNION SELECT turn, +played_at, min(rating) FROM course GROUP BY turn * ?5 / ?4
        UNION SELECT turn, +played_at, max(rating) FROM course GROUP BY turn * ?5 / ?4
        ORDER BY turn
        """,
        ladder_id,
        player_id,
        since,
        total,
        _STRETCHES,
    )
    return [RatingAt(from_micros(micros), rating) for _, micros, rating in rows]


async def stamp(db: Db, ladder_id: int, player_id: int, since: datetime) -> bytes:
    """Digest a player's matches from `since`, to tell when they change.

    Use a snapshot, never the shared reader.
    """
    digest = sha256()
    sql = f"""
        SELECT printf('%d %d %d %d %d %d %d %d %!.17g %d,', match_id, played_at, opponent,
            own, other, first_to, set_length, park, elo, opponent_park_before)
        {_CAREER} AND played_at >= ?3
    """
    async for rows in db.batches(sql, ladder_id, player_id, since):
        digest.update("".join(line for (line,) in rows).encode())
    return digest.digest()
