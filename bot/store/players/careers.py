"""Queries for judging whether two players are one person: their matches and past names."""

from collections.abc import Iterable

from bot.store.players.records import CareerSpan
from bot.store.sqlite.db import Db

_AMONG = "IN (SELECT value FROM json_each(?1))"


async def of_player(db: Db, player_id: int) -> CareerSpan:
    """Count a player's matches, and find when the first and the last were played."""
    [career] = await db.all(
        CareerSpan,
        """
        SELECT count(*), min(played_at) AS "first [INSTANT]", max(played_at) AS "last [INSTANT]"
        FROM (SELECT played_at FROM matches WHERE player1 = ?1 AND counted = 1
            UNION ALL SELECT played_at FROM matches WHERE player2 = ?1 AND counted = 1)
        """,
        player_id,
    )
    return career


async def meetings(db: Db, player_ids: Iterable[int]) -> set[frozenset[int]]:
    """Find the pairs among these players who have a counted match with each other."""
    # The + keeps the work to one pass over their matches, however many players there are.
    sql = f"""
        SELECT DISTINCT player1, player2 FROM matches
        WHERE player1 {_AMONG} AND +player2 {_AMONG} AND counted = 1
    """
    return set(map(frozenset, await db.run(sql, set(player_ids))))


async def roots(db: Db, player_ids: Iterable[int]) -> dict[int, int]:
    """Map each of these players to the player they were merged into, or else to themselves."""
    sql = f"SELECT id, coalesce(counts_as, id) FROM players WHERE id {_AMONG}"
    return dict(await db.run(sql, set(player_ids)))


async def imported_names(db: Db, member_ids: Iterable[int]) -> list[tuple[int, int]]:
    """List the imported players merged into these members, each as (member, imported player)."""
    sql = f"SELECT counts_as, id FROM players WHERE counts_as {_AMONG} AND user_id IS NULL"
    return await db.run(f"{sql} ORDER BY id", set(member_ids))
