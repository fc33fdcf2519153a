"""The site consent and bans that are exported and imported along with players."""

from datetime import datetime

from bot.store.sqlite.db import Db


async def private_roots(db: Db, server_id: int) -> set[int]:
    """Find the players who said no to being named, or are merged with one who did."""
    sql = "SELECT coalesce(counts_as, id) FROM players WHERE server_id = ? AND private"
    return set(await db.values(sql, server_id))


async def agreements(db: Db, server_id: int) -> dict[int, datetime]:
    """Map each player who agreed to be named on the site to when they did."""
    sql = "SELECT id, agreed_at FROM players WHERE server_id = ? AND agreed_at IS NOT NULL"
    return dict(await db.run(sql, server_id))


async def name_from_file(db: Db, import_id: int, names: dict[int, str]) -> None:
    """Store, by player id, the names that an admin's file gave, for those who have none."""
    await db.run_many(
        "UPDATE players SET file_name = ?, file_name_import = ? WHERE id = ? AND file_name IS NULL",
        [(name, import_id, player_id) for player_id, name in names.items()],
    )


async def drop_file_names(db: Db, server_id: int, import_id: int) -> None:
    """Forget the names that an import gave to accounts."""
    await db.run(
        "UPDATE players SET file_name = NULL, file_name_import = NULL"
        " WHERE server_id = ? AND file_name_import = ?",
        server_id,
        import_id,
    )


async def mark_ban_imported(db: Db, server_id: int, player_id: int, import_id: int) -> None:
    """Note which import brought a player's ban. The note goes when the ban is lifted."""
    await db.run(
        "INSERT INTO imported_bans SELECT server_id, account_hash, ? FROM bans"
        " WHERE server_id = ? AND player_id = ?",
        import_id,
        server_id,
        player_id,
    )


async def banned_by(db: Db, server_id: int, import_id: int) -> list[int]:
    """List the players who are still under a ban that an import brought."""
    return await db.values(
        "SELECT player_id FROM imported_bans JOIN bans USING (server_id, account_hash)"
        " WHERE server_id = ? AND import_id = ?",
        server_id,
        import_id,
    )


async def lift_bans(db: Db, server_id: int, import_id: int) -> None:
    """Remove the bans that an import brought, and no other."""
    await db.run(
        "DELETE FROM bans WHERE server_id = ?1 AND account_hash IN"
        " (SELECT account_hash FROM imported_bans WHERE server_id = ?1 AND import_id = ?2)",
        server_id,
        import_id,
    )
