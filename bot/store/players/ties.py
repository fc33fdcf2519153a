"""The merges that a sheet of names or an import made, so that they can be undone together."""

from datetime import datetime
from typing import NamedTuple

from bot.store.sqlite.db import Db


class NameSheet(NamedTuple):
    """An uploaded list of names to merge: when it was applied, and how many names it merged."""

    id: int
    applied_at: datetime
    names: int


async def add_sheet(db: Db, server_id: int, now: datetime) -> int:
    """Store a sheet that is being applied, and return its id."""
    sql = "INSERT INTO name_sheets (server_id, applied_at) VALUES (?, ?) RETURNING id"
    sheet_id: int = await db.value(sql, server_id, now)
    return sheet_id


async def sheets(db: Db, server_id: int) -> list[NameSheet]:
    """List the uploaded lists of names to merge that a server has not undone, newest first."""
    sql = """
        SELECT id, applied_at, (SELECT count(*) FROM ties WHERE sheet_id = id) FROM name_sheets
        WHERE server_id = ? ORDER BY id DESC
    """
    return await db.all(NameSheet, sql, server_id)


async def drop_sheet(db: Db, sheet_id: int) -> None:
    """Delete the record of a sheet and of the merges that it made."""
    await db.run("DELETE FROM name_sheets WHERE id = ?", sheet_id)


async def add(
    db: Db, player_id: int, *, sheet_id: int | None = None, import_id: int | None = None
) -> None:
    """Store which file gave an imported player an account, so that this can be undone with it."""
    await db.run("INSERT OR REPLACE INTO ties VALUES (?, ?, ?)", player_id, sheet_id, import_id)


async def made_by(
    db: Db, *, sheet_id: int | None = None, import_id: int | None = None
) -> list[int]:
    """List the players whom a sheet or an import merged, except those who were erased since."""
    sql = """
        SELECT id FROM ties CROSS JOIN players ON id = player_id
        WHERE (sheet_id = ? OR import_id = ?) AND name IS NOT NULL
    """
    return await db.values(sql, sheet_id, import_id)


async def forget(db: Db, player_id: int) -> None:
    """Drop the record of which import or list of names merged a player, once they are unmerged."""
    await db.run("DELETE FROM ties WHERE player_id = ?", player_id)
