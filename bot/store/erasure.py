"""Removing every trace of who a player is, and leaving their matches."""

from bot.store.db import Db

_AMONG = "IN (SELECT value FROM json_each(?2))"


async def servers_of(db: Db, user_id: int) -> list[int]:
    return await db.values("SELECT server_id FROM players WHERE user_id = ?", user_id)


async def erase_players(db: Db, player_ids: set[int], erasure: str) -> None:
    await db.run(
        f"""
        UPDATE players SET user_id = NULL, name = NULL, name_key = NULL, country = NULL,
            game_name = NULL, x_handle = NULL, comment = NULL, erasure = ?1
        WHERE id {_AMONG}
        """,
        erasure,
        player_ids,
    )


async def erase_reasons_about(db: Db, server_id: int, player_ids: set[int]) -> None:
    """Free text about a player may name them in ways that no search would find."""
    await db.run(
        f"""
        UPDATE audit SET reason = NULL WHERE server_id = ?1
            AND (player_id {_AMONG} OR other_id {_AMONG})
        """,
        server_id,
        player_ids,
    )


async def reasons(db: Db, server_id: int) -> list[tuple[int, str]]:
    sql = "SELECT id, reason FROM audit WHERE server_id = ? AND reason IS NOT NULL"
    return await db.run(sql, server_id)


async def set_reason(db: Db, entry_id: int, reason: str) -> None:
    await db.run("UPDATE audit SET reason = ? WHERE id = ?", reason, entry_id)
