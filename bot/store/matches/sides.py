"""Matches as their players see them: histories, records and the week's stories."""

from dataclasses import dataclass
from datetime import datetime

from bot.store.ladders.records import Season
from bot.store.matches.records import Side
from bot.store.sqlite.db import Db, columns
from bot.store.standings.records import Standing

_OF_PLAYER = "FROM sides WHERE ladder_id = ?1 AND player_id = ?2 AND (?3 IS NULL OR opponent = ?3)"
_IN_PERIOD = "FROM sides WHERE ladder_id = ?1 AND played_at > ?2 AND played_at <= ?3"
_NOT_HIDDEN = "NOT IN (SELECT value FROM json_each(?4))"


@dataclass(frozen=True, slots=True)
class Record:
    wins: int
    losses: int
    draws: int
    games_won: int
    games_lost: int
    sets_won: int
    sets_lost: int


async def newest(
    db: Db, ladder_id: int, player_id: int, opponent: int | None, limit: int, offset: int = 0
) -> list[Side]:
    rows = await db.run(
        f"SELECT {columns(Side)}, match_id {_OF_PLAYER}"
        " ORDER BY played_at DESC, match_id DESC LIMIT ?4 OFFSET ?5",
        ladder_id,
        player_id,
        opponent,
        limit,
        offset,
    )
    return [Side(*row[:-1]) for row in rows]


async def career(db: Db, ladder_id: int, player_id: int) -> list[Side]:
    """Oldest first."""
    sql = f"SELECT {columns(Side)}, match_id {_OF_PLAYER} ORDER BY played_at, match_id"
    return [Side(*row[:-1]) for row in await db.run(sql, ladder_id, player_id, None)]


async def count(db: Db, ladder_id: int, player_id: int) -> int:
    # Counted on the two indexes alone, which the view would not allow.
    tally = "(SELECT count(*) FROM matches WHERE {} = ?2 AND ladder_id = ?1 AND counted = 1)"
    sql = f"SELECT {tally.format('player1')} + {tally.format('player2')}"
    total: int = await db.value(sql, ladder_id, player_id)
    return total


async def head_to_head(db: Db, ladder_id: int, player_id: int, opponent: int) -> Record:
    sql = """
        SELECT total(own > other), total(own < other), total(own = other),
            total(own * (first_to != 2)), total(other * (first_to != 2)),
            total(own * (first_to = 2)), total(other * (first_to = 2))
        FROM sides WHERE ladder_id = ? AND player_id = ? AND opponent = ?
    """
    [totals] = await db.run(sql, ladder_id, player_id, opponent)
    return Record(*map(int, totals))


async def standings_before(
    db: Db, season: Season, player_ids: set[int], moment: datetime
) -> list[Standing]:
    """Where each of these players stood, by their last match of the season before `moment`."""
    played = _matches_of("p.value", "ladder_id = ?2 AND played_at >= ?3 AND played_at < ?4")
    return await db.all(
        Standing,
        f"""
        SELECT p.value, iif(player1 = p.value, park1, park2), iif(player1 = p.value, elo1, elo2),
            played_at
        FROM json_each(?1) p CROSS JOIN matches ON matches.id = (
            SELECT id FROM ({played} ORDER BY played_at DESC, id DESC LIMIT 1))
        """,
        player_ids,
        season.ladder_id,
        season.started_at,
        moment,
    )


async def totals(db: Db, ladder_id: int, start: datetime, end: datetime) -> tuple[int, int]:
    """How many matches were played after `start` and up to `end`, and by how many players."""
    sql = f"SELECT count(*) / 2, count(DISTINCT player_id) {_IN_PERIOD}"
    [(matches, players)] = await db.run(sql, ladder_id, start, end)
    return matches, players


async def climbers(
    db: Db, ladder_id: int, start: datetime, end: datetime, hidden: frozenset[int], limit: int
) -> list[tuple[int, int]]:
    return await db.run(
        f"SELECT player_id, sum(park_change) AS gain {_IN_PERIOD} AND player_id {_NOT_HIDDEN}"
        " GROUP BY player_id HAVING gain > 0 ORDER BY gain DESC, player_id LIMIT ?5",
        ladder_id,
        start,
        end,
        hidden,
        limit,
    )


async def newcomers(
    db: Db, ladder_id: int, start: datetime, end: datetime, hidden: frozenset[int]
) -> list[int]:
    earlier = _matches_of("player_id", "ladder_id = ?1 AND played_at <= ?2")
    return await db.values(
        f"SELECT player_id FROM (SELECT DISTINCT player_id {_IN_PERIOD})"
        f" WHERE player_id {_NOT_HIDDEN} AND NOT EXISTS ({earlier}) ORDER BY player_id",
        ladder_id,
        start,
        end,
        hidden,
    )


async def upset(
    db: Db, ladder_id: int, start: datetime, end: datetime, hidden: frozenset[int]
) -> tuple[int, Side] | None:
    """The winner who began furthest below their opponent, and the match."""
    rows = await db.run(
        f"""
        SELECT player_id, {columns(Side)}, opponent_park_before - (park - park_change) AS gap
        {_IN_PERIOD} AND own > other AND gap > 0
            AND player_id {_NOT_HIDDEN} AND opponent {_NOT_HIDDEN}
        ORDER BY gap DESC LIMIT 1
        """,
        ladder_id,
        start,
        end,
        hidden,
    )
    return (rows[0][0], Side(*rows[0][1:-1])) if rows else None


def _matches_of(player: str, condition: str) -> str:
    """For a subquery run once a player, where the view would read the whole ladder each time."""
    return " UNION ALL ".join(
        f"SELECT id, played_at FROM matches INDEXED BY matches_of_{side}"
        f" WHERE {side} = {player} AND counted = 1 AND {condition}"
        for side in ("player1", "player2")
    )
