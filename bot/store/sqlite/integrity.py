"""SQLite's own checks of the file."""

from bot.store.sqlite.db import Db


async def faults(db: Db) -> list[str]:
    """List the damage and the broken foreign keys that SQLite finds."""
    broken = [line for line in await db.values("PRAGMA integrity_check") if line != "ok"]
    orphans = await db.run("PRAGMA foreign_key_check")
    return broken + [f"{table} -> {parent}" for table, _, parent, _ in orphans]
