"""Players' reports that their opponent has not come to a fixture."""

from collections.abc import Collection
from datetime import datetime

from bot.store.events.records import Absence
from bot.store.sqlite.db import Db, columns


async def of_event(db: Db, event_id: int) -> dict[int, Absence]:
    sql = f"SELECT {columns(Absence)} FROM absences WHERE event_id = ? ORDER BY id"
    return {absence.id: absence for absence in await db.all(Absence, sql, event_id)}


async def add(db: Db, event_id: int, fixture: int, present: int, absent: int, state: str) -> int:
    sql = """
        INSERT INTO absences (event_id, fixture, present, absent, state) VALUES (?, ?, ?, ?, ?)
        RETURNING id
    """
    absence_id: int = await db.value(sql, event_id, fixture, present, absent, state)
    return absence_id


async def set_due(db: Db, absence_id: int, due_at: datetime) -> None:
    await db.run("UPDATE absences SET due_at = ? WHERE id = ?", due_at, absence_id)


async def begin_again(db: Db, now: datetime) -> None:
    """Give everyone who has been pinged as absent, in any server, their whole time from now."""
    minutes = "(SELECT coalesce(terms ->> 'absence_minutes', 10) FROM events WHERE id = event_id)"
    sql = f"UPDATE absences SET due_at = ? + {minutes} * 60000000 WHERE state = 'open' AND due_at"
    await db.run(sql, now)


async def close(db: Db, absence_id: int, state: str) -> None:
    await db.run("UPDATE absences SET state = ? WHERE id = ?", state, absence_id)


async def overtake(db: Db, event_id: int, fixtures: Collection[int]) -> None:
    """Close the open absences of fixtures that are no longer to be played."""
    sql = """
        UPDATE absences SET state = 'overtaken'
        WHERE event_id = ? AND state = 'open' AND fixture IN (SELECT value FROM json_each(?))
    """
    if fixtures:
        await db.run(sql, event_id, set(fixtures))
