"""Looking up players, aliases and shared names in the World Ranking of linked servers."""

from collections.abc import Iterable, Mapping
from datetime import datetime
from typing import NamedTuple

from bot.store.sqlite.db import Db
from bot.store.standings.world_tables import WorldView
from bot.text.names import search_glob

_TABLE = "(SELECT id FROM world_tables WHERE ladder_id IS NULL AND pool_id = ?1 AND past = 0)"
_SERVERS = "(SELECT server_id FROM links JOIN ladders ON ladders.id = ladder_id WHERE pool_id = ?1)"
_ROWS = f"""
    SELECT p.id FROM world_rows CROSS JOIN players p ON p.id = player_id
    WHERE table_id = {_TABLE} AND p.id NOT IN (SELECT value FROM json_each(?2))
"""


class Clash(NamedTuple):
    """A player who shares a name with one of another server (`abroad`) or their own."""

    player_id: int
    server_name: str
    abroad: bool
    at_home: bool


async def save_aliases(db: Db, pool_id: int, listed_as: Mapping[int, int]) -> None:
    """Record the id under which a pool's World table lists each player who has several."""
    await db.run_many(
        f"INSERT OR REPLACE INTO world_aliases VALUES ({_TABLE}, ?2, ?3)",
        [(pool_id, *pair) for pair in listed_as.items()],
    )


async def aliases(db: Db, pool_id: int) -> dict[int, int]:
    """Map each player whom a pool's World table lists under another of their ids to that id."""
    sql = f"SELECT player_id, listed_as FROM world_aliases WHERE table_id = {_TABLE}"
    return dict(await db.run(sql, pool_id))


async def listed_as(db: Db, pool_id: int, player_ids: Iterable[int]) -> list[int]:
    """List the other ids under which these players appear in a pool's World table."""
    return await db.values(
        f"SELECT listed_as FROM world_aliases WHERE table_id = {_TABLE}"
        " AND player_id IN (SELECT value FROM json_each(?2))",
        pool_id,
        set(player_ids),
    )


async def clashes(db: Db, view: WorldView, player_ids: Iterable[int]) -> list[Clash]:
    """Find which of these players share a name with someone else shown in a pool's World table."""
    return await db.all(
        Clash,
        f"""
        SELECT p.id, (SELECT name FROM servers WHERE id = p.server_id),
            max(namesake.server_id != p.server_id),
            max(namesake.server_id = p.server_id
                AND (namesake.user_id IS NULL) != (p.user_id IS NULL))
        FROM json_each(?3) CROSS JOIN players p ON p.id = value
        CROSS JOIN players namesake INDEXED BY players_by_name
        WHERE namesake.server_id IN {_SERVERS} AND namesake.name_key = p.name_key
            AND namesake.id != p.id AND namesake.id NOT IN (SELECT value FROM json_each(?2))
            AND EXISTS (SELECT 1 FROM world_rows INDEXED BY world_rows_by_player
                WHERE table_id = {_TABLE} AND player_id = namesake.id)
        GROUP BY p.id
        """,
        view.pool_id,
        view.hidden,
        set(player_ids),
    )


async def search(db: Db, view: WorldView, server_id: int, text: str, limit: int) -> list[int]:
    """List other servers' players whose name holds `text`, unless known here by that name."""
    sql = f"""
        {_ROWS} AND p.name_key GLOB ?3 AND p.server_id != ?4 AND NOT EXISTS (
            SELECT 1 FROM players own CROSS JOIN world_aliases alias
            WHERE own.server_id = ?4 AND own.name_key = p.name_key
                AND alias.table_id = {_TABLE} AND alias.player_id = own.id AND listed_as = p.id)
        ORDER BY position LIMIT ?5
    """
    return await db.values(
        sql, view.pool_id, view.hidden, f"*{search_glob(text)}*", server_id, limit
    )


async def beginning(db: Db, view: WorldView, key: str) -> list[int]:
    """List the players whose name is a prefix of `key`."""
    return await db.values(f"{_ROWS} AND instr(?3, p.name_key) = 1", view.pool_id, view.hidden, key)


async def idle(db: Db, pool_id: int, since: datetime) -> frozenset[int]:
    """Find those in a pool's World table with no match since `since` on any of its ladders."""
    sql = f"""
        WITH active AS MATERIALIZED (
            SELECT player_id AS id FROM standings WHERE last_played >= ?2 AND season_id IN (
                SELECT seasons.id FROM seasons JOIN links USING (ladder_id) WHERE pool_id = ?1))
        SELECT player_id FROM world_rows WHERE table_id = {_TABLE}
        EXCEPT SELECT id FROM active
        EXCEPT SELECT listed_as FROM world_aliases WHERE table_id = {_TABLE} AND player_id IN active
        EXCEPT SELECT id FROM players WHERE server_id IN {_SERVERS}
            AND user_id IN (SELECT user_id FROM players WHERE id IN active)
    """
    return frozenset(await db.values(sql, pool_id, since))
