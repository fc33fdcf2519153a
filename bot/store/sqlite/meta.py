"""Single values that belong to the whole database."""

from bot.store.sqlite.db import Db


async def get(db: Db, key: str) -> str | None:
    """Read the value stored under `key`, if any."""
    value: str | None = await db.value("SELECT value FROM meta WHERE key = ?", key)
    return value


async def put(db: Db, key: str, value: str) -> None:
    """Store a value under `key`, in place of any other."""
    await db.run("INSERT OR REPLACE INTO meta VALUES (?, ?)", key, value)
