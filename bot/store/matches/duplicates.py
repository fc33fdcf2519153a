"""Matches that are set aside as duplicates of others."""

from datetime import timedelta

from bot.store.matches.records import StoredMatch
from bot.store.sqlite.db import Db, columns

# Two times on one local day are never further apart, even when the clocks go back.
_LONGEST_DAY_MICROS = timedelta(hours=26) // timedelta(microseconds=1)


async def candidates(db: Db, one: int, two: int) -> list[StoredMatch]:
    """List the matches that may be duplicates if two players are one person.

    Each has the opponent and score of one of the other player's matches, within about a day.
    """
    sides = " UNION ALL ".join(
        f"""
        SELECT id, player{own} AS player_id, ladder_id, played_at, player{other} AS opponent,
            score{own} AS own, score{other} AS other
        FROM matches WHERE player{own} IN (?1, ?2) AND player{other} NOT IN (?1, ?2)
            AND state IN ('pending', 'open', 'confirmed', 'settled', 'disputed')
        """
        for own, other in ((1, 2), (2, 1))
    )
    return await db.all(
        StoredMatch,
        f"""
        SELECT {columns(StoredMatch)} FROM matches WHERE id IN (
            SELECT iif(min(player_id) OVER nearby != max(player_id) OVER nearby, id, NULL)
            FROM ({sides})
            WINDOW nearby AS (
                PARTITION BY ladder_id, opponent, own, other ORDER BY played_at
                RANGE BETWEEN ?3 PRECEDING AND ?3 FOLLOWING)
        ) ORDER BY played_at, id
        """,
        one,
        two,
        _LONGEST_DAY_MICROS,
    )


async def mark(db: Db, match_id: int, original_id: int) -> None:
    """Stop counting a match as a duplicate of another, and keep the state to give it back."""
    await db.run(
        "INSERT OR REPLACE INTO duplicates SELECT id, ?, iif(state = 'open', 'settled', state)"
        " FROM matches WHERE id = ?",
        original_id,
        match_id,
    )
    await db.run("UPDATE matches SET state = 'duplicate' WHERE id = ?", match_id)


async def release(db: Db, server_id: int, discredited: set[int]) -> list[int]:
    """Restore matches set aside as duplicates whose original no longer holds; return their ids."""
    return await db.values(
        """
        UPDATE matches SET state = (SELECT state_before FROM duplicates WHERE match_id = id)
        WHERE id IN (
            SELECT copy.id FROM duplicates CROSS JOIN matches copy ON copy.id = match_id
            LEFT JOIN matches original ON original.id = original_id
            WHERE copy.server_id = ? AND copy.state = 'duplicate' AND (
                original.id IS NULL OR original.state IN ('withdrawn', 'lapsed')
                OR original.id IN (SELECT value FROM json_each(?))
                OR min(copy.player1, copy.player2) != min(original.player1, original.player2)
                OR max(copy.player1, copy.player2) != max(original.player1, original.player2))
        ) RETURNING id
        """,
        server_id,
        discredited,
    )
