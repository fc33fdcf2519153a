"""Which of Discord's scheduled events stands for each event."""

from datetime import datetime
from typing import NamedTuple

from bot.store.sqlite.db import Db, columns


class Listing(NamedTuple):
    """A scheduled event as it was asked for. It has no id until Discord's answer is recorded."""

    name: str
    starts_at: datetime
    discord_id: int | None = None


async def find(db: Db, event_id: int) -> Listing | None:
    sql = f"SELECT {columns(Listing)} FROM scheduled_events WHERE event_id = ?"
    return await db.one(Listing, sql, event_id)


async def put(db: Db, event_id: int, listing: Listing) -> None:
    sql = "INSERT OR REPLACE INTO scheduled_events VALUES (?, ?, ?, ?)"
    await db.run(sql, event_id, *listing)


async def remove(db: Db, event_id: int) -> None:
    await db.run("DELETE FROM scheduled_events WHERE event_id = ?", event_id)
