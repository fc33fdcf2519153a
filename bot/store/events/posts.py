"""The messages that the bot has posted about an event, and the fixtures that it has called."""

from collections.abc import Collection
from typing import NamedTuple

from bot.store.events.records import EventPost
from bot.store.sqlite.db import Db, columns


class Called(NamedTuple):
    """A playable fixture whose two players have been told."""

    fixture: int
    seed1: int
    seed2: int


async def of_event(db: Db, event_id: int) -> dict[int, EventPost]:
    """Map the ids of an event's posts to them, oldest first."""
    sql = f"SELECT id, {columns(EventPost)} FROM event_posts WHERE event_id = ? ORDER BY id"
    return {post_id: EventPost(*post) for post_id, *post in await db.run(sql, event_id)}


async def put(db: Db, event_id: int, post: EventPost, post_id: int | None = None) -> None:
    """Store a new post or, with its id, a change to one."""
    marks = ", ".join("?" * len(post))
    await db.run(
        f"INSERT OR REPLACE INTO event_posts (id, event_id, {columns(EventPost)})"
        f" VALUES (?, ?, {marks})",
        post_id,
        event_id,
        *post,
    )


async def remove(db: Db, post_id: int) -> None:
    await db.run("DELETE FROM event_posts WHERE id = ?", post_id)


async def called(db: Db, event_id: int) -> set[Called]:
    sql = f"SELECT {columns(Called)} FROM fixture_calls WHERE event_id = ?"
    return set(await db.all(Called, sql, event_id))


async def note_called(db: Db, event_id: int, calls: Collection[Called]) -> None:
    sql = "INSERT OR REPLACE INTO fixture_calls VALUES (?, ?, ?, ?)"
    await db.run_many(sql, [(event_id, *call) for call in calls])


async def forget_called(db: Db, event_id: int, calls: Collection[Called]) -> None:
    sql = "DELETE FROM fixture_calls WHERE event_id = ? AND fixture = ?"
    await db.run_many(sql, [(event_id, call.fixture) for call in calls])
