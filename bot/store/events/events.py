"""Events themselves."""

from collections.abc import Collection, Mapping
from datetime import datetime

from bot.store.events.records import Event, Stage
from bot.store.sqlite.db import Db, columns

_SELECT = f"SELECT {columns(Event)} FROM events"
_OF_SERVER = "ladder_id IN (SELECT id FROM ladders WHERE server_id = ?)"
_OPEN_THEN_NEWEST = "stage NOT IN ('signup', 'running'), finished_at DESC, id DESC"


async def add(db: Db, ladder_id: int, name: str, stage: Stage, **details: object) -> int:
    """Store an event, and return its id. The keys of `details` are column names."""
    values = {"ladder_id": ladder_id, "name": name, "stage": stage, **details}
    marks = ", ".join("?" * len(values))
    sql = f"INSERT INTO events ({', '.join(values)}) VALUES ({marks}) RETURNING id"
    event_id: int = await db.value(sql, *values.values())
    return event_id


async def update(db: Db, event_id: int, changes: Mapping[str, object]) -> None:
    """Change an event. The keys of `changes` are fields of Event, never a user's text."""
    assignments = ", ".join(f"{field} = ?" for field in changes)
    await db.run(f"UPDATE events SET {assignments} WHERE id = ?", *changes.values(), event_id)


async def get(db: Db, event_id: int) -> Event:
    [event] = await db.all(Event, f"{_SELECT} WHERE id = ?", event_id)
    return event


async def find(db: Db, server_id: int, event_id: int) -> Event | None:
    """Find an event by its id, if it is this server's."""
    return await db.one(Event, f"{_SELECT} WHERE {_OF_SERVER} AND id = ?", server_id, event_id)


async def previous_edition(db: Db, event_id: int) -> Event | None:
    sql = (
        f"{_SELECT} WHERE ladder_id = (SELECT ladder_id FROM events WHERE id = ?1) AND next_id = ?1"
    )
    return await db.one(Event, sql, event_id)


async def reopen_check_ins(db: Db, starting_after: datetime, now: datetime) -> None:
    """Count every server's open check-ins, of events that start after a moment, as opened now."""
    sql = """
        UPDATE events SET check_in_opened_at = ?
        WHERE stage = 'signup' AND check_in_opened_at IS NOT NULL AND starts_at >= ?
    """
    await db.run(sql, now, starting_after)


async def by_ids(db: Db, ids: set[int]) -> dict[int, Event]:
    sql = f"{_SELECT} WHERE id IN (SELECT value FROM json_each(?))"
    return {event.id: event for event in await db.all(Event, sql, ids)} if ids else {}


async def of_server(
    db: Db, server_id: int, stages: Collection[Stage], limit: int = -1, offset: int = 0
) -> list[Event]:
    """List a server's events: the open ones first, then the most recently finished."""
    sql = f"""
        {_SELECT} WHERE {_OF_SERVER} AND stage IN (SELECT value FROM json_each(?))
        ORDER BY {_OPEN_THEN_NEWEST} LIMIT ? OFFSET ?
    """
    return await db.all(Event, sql, server_id, list(stages), limit, offset)


async def current(db: Db, server_id: int, finished_since: datetime) -> list[Event]:
    """List the events run here that are open, or have finished since a moment."""
    sql = f"""
        {_SELECT} WHERE {_OF_SERVER} AND style IS NOT NULL AND stage != 'cancelled'
            AND (finished_at IS NULL OR finished_at >= ?)
    """
    return await db.all(Event, sql, server_id, finished_since)


async def count(db: Db, server_id: int) -> int:
    total: int = await db.value(f"SELECT count(*) FROM events WHERE {_OF_SERVER}", server_id)
    return total


async def of_ladder(db: Db, ladder_id: int) -> list[Event]:
    """List a ladder's events, oldest first, but none that was cancelled before it began."""
    sql = f"""
        {_SELECT} WHERE ladder_id = ? AND (started_at IS NOT NULL OR stage != 'cancelled')
        ORDER BY finished_at, id
    """
    return await db.all(Event, sql, ladder_id)


async def shared_by(db: Db, ladder_id: int, one: int, two: int, stage: Stage) -> list[Event]:
    """List the running, or the finished, events that both players are in, the newest first."""
    takes_part = """
        EXISTS (SELECT 1 FROM participants WHERE event_id = events.id
            AND player_id IN (SELECT id FROM players WHERE id = {0} OR counts_as = {0}))
    """
    sql = f"""
        {_SELECT} WHERE ladder_id = ?1 AND stage = ?4
            AND {takes_part.format("?2")} AND {takes_part.format("?3")}
        ORDER BY started_at DESC
    """
    return await db.all(Event, sql, ladder_id, one, two, stage)


async def finished_between(db: Db, ladder_id: int, start: datetime, end: datetime) -> list[Event]:
    """List the events that finished after `start` and up to `end`, oldest first."""
    sql = f"""
        {_SELECT} WHERE ladder_id = ? AND stage = 'finished'
        AND finished_at > ? AND finished_at <= ? ORDER BY finished_at
    """
    return await db.all(Event, sql, ladder_id, start, end)


async def date_by_matches(db: Db, event_ids: set[int]) -> None:
    """Have imported events run from their first match to their last."""
    await db.run(
        """
        UPDATE events SET (started_at, finished_at) = (
            SELECT coalesce(min(played_at), started_at), coalesce(max(played_at), finished_at)
            FROM matches WHERE event_id = events.id)
        WHERE style IS NULL AND id IN (SELECT value FROM json_each(?))
        """,
        event_ids,
    )


async def take_back(db: Db, ladder_id: int, import_id: int) -> set[int]:
    """Delete an undone import's placings, and events left empty. Returns who had been placed."""
    placed = await db.values(
        "DELETE FROM finishes WHERE import_id = ? RETURNING player_id", import_id
    )
    await db.run(
        """
        DELETE FROM events WHERE ladder_id = ? AND style IS NULL
            AND NOT EXISTS (SELECT 1 FROM matches WHERE event_id = events.id)
            AND NOT EXISTS (SELECT 1 FROM finishes WHERE event_id = events.id)
        """,
        ladder_id,
    )
    return set(placed)


async def entered_by(db: Db, player_id: int) -> list[Event]:
    """List the events that a player has signed up for, oldest first."""
    sql = f"""
        {_SELECT} WHERE id IN (SELECT event_id FROM participants
            WHERE player_id IN (SELECT id FROM players WHERE id = ?1 OR counts_as = ?1))
        ORDER BY id
    """
    return await db.all(Event, sql, player_id)
