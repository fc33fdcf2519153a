"""Keeping track of what has been posted about an event, and what has yet to be."""

from datetime import datetime

from bot.league.events.state import EventState
from bot.store.events import events, posts, results
from bot.store.events.posts import Called
from bot.store.events.records import Event, EventPost, FixtureResult
from bot.store.jobs import jobs
from bot.store.jobs.records import Task
from bot.store.sqlite.db import Db
from bot.store.sqlite.store import Store
from ratings.events.meetings import Meeting


async def mark_outdated(db: Db, server_id: int, event_id: int, due: datetime) -> None:
    """Have an event's posts edited, and whatever is new in it announced."""
    await jobs.schedule(db, Task.POST_EVENT, event_id, server_id, due)


async def mark_player_outdated(db: Db, server_id: int, player_id: int, due: datetime) -> None:
    """Have the posts of every event that a player has entered edited."""
    for event in await events.entered_by(db, player_id):
        await mark_outdated(db, server_id, event.id, due)


def call_of(meeting: Meeting) -> Called:
    return Called(meeting.fixture.number, meeting.one, meeting.two)


async def uncalled(store: Store, state: EventState) -> list[Meeting]:
    """List the playable fixtures whose players have yet to be called."""
    called = await posts.called(store.reader, state.event.id)
    return [
        it
        for it in state.playable
        if not state.style_of(it).ANY_ORDER and call_of(it) not in called
    ]


async def of_event(store: Store, event_id: int) -> dict[int, EventPost]:
    return await posts.of_event(store.reader, event_id)


async def note_own_post(
    store: Store, server_id: int, event: Event, message_id: int, now: datetime
) -> None:
    """Note which message is an event's own post, which shows it as it stands."""
    async with store.write() as db:
        await events.update(db, event.id, {"message_id": message_id})
        if (await EventState.load(db, event)).field:
            await mark_outdated(db, server_id, event.id, now)


async def note_sent(store: Store, event_id: int, post: EventPost) -> None:
    """Store a new post. A call's fixtures then count as called."""
    async with store.write() as db:
        await posts.put(db, event_id, post)
        if post.kind == "call":
            state = await EventState.load(db, await events.get(db, event_id))
            still_due = set(map(call_of, state.playable))
            await posts.note_called(db, event_id, still_due & {Called(*it) for it in post.subject})


async def note_asked(store: Store, event_id: int, result: FixtureResult) -> None:
    """Note that staff have been asked about a result, unless it has changed meanwhile."""
    async with store.write() as db:
        if await results.of_fixture(db, event_id, result.fixture) == result:
            await results.put(db, event_id, result._replace(review="asked"))


async def note_edited(store: Store, event_id: int, post_id: int, post: EventPost) -> None:
    async with store.write() as db:
        await posts.put(db, event_id, post, post_id)


async def forget(store: Store, post_id: int) -> None:
    """Stop keeping a post true."""
    async with store.write() as db:
        await posts.remove(db, post_id)
