"""When a ladder's weekly post is due, and the record that makes it go out once."""

from datetime import UTC, date, datetime, time, timedelta

from bot.store.jobs import jobs
from bot.store.jobs.records import Task
from bot.store.ladders import servers
from bot.store.ladders.records import Ladder, Server
from bot.store.sqlite.db import Db
from bot.store.sqlite.store import Store
from bot.store.staff import audit
from bot.store.standings import posts
from bot.store.standings.posts import Ranks
from bot.store.standings.records import PostRecord

WEEK = timedelta(weeks=1)


def week_of(server: Server, moment: datetime) -> date:
    """Give the Monday of a moment's week, in the server's time zone."""
    day = moment.astimezone(server.zone).date()
    return day - timedelta(days=day.weekday())


def slot(server: Server, week: date) -> datetime:
    """Give the moment, in UTC, at which the post of the week beginning on `week` is due."""
    day = week + timedelta(days=server.post_day)
    return datetime.combine(day, time.fromisoformat(server.post_time), server.zone).astimezone(UTC)


async def reschedule(db: Db, ladder: Ladder, now: datetime) -> None:
    """Rebook the weekly post after a change of settings, without skipping or repeating a week."""
    server, post = await servers.get(db, ladder.server_id), await posts.get(db, ladder.id)
    if not server.post_channel or ladder.archived:
        await posts.set_owed(db, ladder.id, None)
        return
    if not (post.owed_week and post.posted_week):
        week = week_of(server, now)
        if slot(server, week) <= now or week == post.posted_week:
            week += WEEK
        await posts.set_owed(db, ladder.id, week)
    await jobs.schedule(db, Task.WEEKLY_POST, ladder.id, server.id, now)


async def record(store: Store, ladder: Ladder) -> PostRecord:
    """Fetch the state of a ladder's weekly post: last sent, next due and being sent."""
    return await posts.get(store.reader, ladder.id)


async def next_due(store: Store, server: Server, ladder: Ladder) -> datetime | None:
    """Find when a ladder's next post is due. None if none is owed."""
    owed = (await record(store, ladder)).owed_week
    return slot(server, owed) if owed else None


async def begin(
    store: Store, ladder: Ladder, channel_id: int, mark: str, ranks: Ranks, now: datetime
) -> None:
    """Record that a weekly post is about to be sent, so that a crash cannot send it twice."""
    async with store.write() as db:
        await posts.begin(db, ladder.id, channel_id, mark, ranks, now)


async def complete(store: Store, server: Server, ladder: Ladder) -> None:
    """Record that the weekly post went out, and make the next week's due."""
    async with store.write() as db:
        post = await posts.get(db, ladder.id)
        if post.sending_since and post.sending_to:
            week = _week_served(server, post, post.sending_since)
            await posts.complete(db, ladder.id, week, week + WEEK)
            await audit.clear_trouble(db, server.id, post.sending_to, "cannot_post")


async def abandon(store: Store, ladder: Ladder) -> None:
    """Record that sending a ladder's weekly post failed, so that it is no longer in progress."""
    async with store.write() as db:
        await posts.abandon(db, ladder.id)


def _week_served(server: Server, post: PostRecord, sent_at: datetime) -> date:
    """Give the week that a post counts for: that of sending, unless it slipped into Monday."""
    week = week_of(server, sent_at)
    owed_last_week = post.owed_week is not None and post.owed_week < week
    if owed_last_week and sent_at - slot(server, week - WEEK) < timedelta(days=1):
        return week - WEEK
    return max(week, post.posted_week or week)
