"""Keeping track of an event's entry in Discord's list of scheduled events."""

from bot.store.events import events, scheduled
from bot.store.events.records import Event
from bot.store.events.scheduled import Listing as Listing
from bot.store.sqlite.store import Store


async def find(store: Store, server_id: int, event_id: int) -> tuple[Event | None, Listing | None]:
    """Fetch an event and its listing, either of which may not exist."""
    event = await events.find(store.reader, server_id, event_id)
    return event, await scheduled.find(store.reader, event_id)


async def note(store: Store, event_id: int, listing: Listing) -> None:
    """Record a listing that is about to be asked for, or that Discord has made."""
    async with store.write() as db:
        await scheduled.put(db, event_id, listing)


async def forget(store: Store, event_id: int) -> None:
    """Forget an event's listing, so that it may be given another."""
    async with store.write() as db:
        await scheduled.remove(db, event_id)
