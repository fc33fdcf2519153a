"""Single values that belong to the whole database."""

from bot.store.sqlite.db import Db


async def get(db: Db, key: str) -> str | None:
    """Read a database-wide setting, such as the salt for ban hashes; None if it is not set."""
    value: str | None = await db.value("SELECT value FROM meta WHERE key = ?", key)
    return value


async def put(db: Db, key: str, value: str) -> None:
    """Store a database-wide setting under `key`, replacing any earlier one."""
    await db.run("INSERT OR REPLACE INTO meta VALUES (?, ?)", key, value)
