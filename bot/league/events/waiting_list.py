"""Who has a place in an event with a limit: those who signed up first."""

from datetime import datetime

from bot.league.events import posts
from bot.store.events import participants
from bot.store.events.records import Event
from bot.store.sqlite.db import Db


async def review(db: Db, server_id: int, event: Event, now: datetime) -> None:
    """Fill an event's places in the order of joining, and have those who move up told."""
    joined = await participants.in_joining_order(db, event.id)
    waiting = set(joined[event.terms.limit :]) if event.terms.limit else set()
    admitted = await participants.set_waiting(db, event.id, waiting)
    await posts.queue_pings(db, server_id, event.id, "admitted", admitted, now)
    await posts.mark_outdated(db, server_id, event.id, now)
