"""A repeating event opens the sign-up of its next edition."""

from dataclasses import replace
from datetime import UTC, datetime, timedelta, tzinfo

from dateutil.relativedelta import relativedelta, weekday

from bot.errors import UserError
from bot.league import audit
from bot.league.events import choosing, divisions, entries, naming, organising, posts
from bot.league.events.plans import EventPlan
from bot.league.events.state import EventState
from bot.league.request import Request
from bot.store.events import events, participants
from bot.store.events.records import Event, Repeat
from bot.store.ladders import ladders, servers
from bot.store.sqlite.db import Db
from bot.store.sqlite.store import Store
from bot.store.staff.records import AuditEntry

MOST_UNPLAYED = 3
_DAY = timedelta(days=1)


async def renew(db: Db, server_id: int, state: EventState, now: datetime) -> datetime | None:
    """Open an event's next edition once this one is over, or else return when that will be."""
    event = state.event
    if not (event.terms.repeat and event.starts_at and event.usual_start) or event.next_id:
        return None
    zone = (await servers.get(db, server_id)).zone
    next_start = following(event.usual_start, event.terms.repeat, zone)
    # The next divisions are made from this edition's result.
    if event.style == "divisions" and event.stage == "running":
        return None
    # An edition that is never finished must not hold up the next.
    given_up = (event.deadline or event.starts_at) + _DAY
    by_stage = {"finished": now, "cancelled": event.starts_at}
    if now < (due := min(by_stage.get(event.stage, given_up), next_start - _DAY)):
        return due
    while next_start <= now:
        next_start = following(next_start, event.terms.repeat, zone)
    if event.stage == "signup" and now >= given_up:
        await events.update(db, event.id, {"stage": "cancelled", "finished_at": now})
        await posts.mark_rescheduled(db, server_id, event.id, now)
    unplayed = 0 if state.logged else event.unplayed_editions + 1
    if unplayed >= MOST_UNPLAYED:
        await _stop(db, server_id, event, "event_repeat_unplayed", now)
        return None
    try:
        await _open_next(db, server_id, state, next_start, unplayed, now)
    except UserError:
        await _stop(db, server_id, event, "event_repeat_failed", now)
    return None


async def open_next(store: Store, request: Request, event_id: int) -> Event:
    """Open the next edition of a finished event that does not repeat by itself."""
    async with store.write() as db:
        event = await choosing.by_id(db, request.server_id, event_id, "finished")
        successor = await events.get(db, event.next_id) if event.next_id else None
        if (successor and successor.stage != "cancelled") or event.terms.repeat or not event.style:
            raise UserError("event.next_is_open")
        state = await EventState.load(db, event)
        new = await _open_next(db, request.server_id, state, None, 0, request.now)
        await audit.record(db, request, "event_create", subject=new.name)
    return new


def following(start: datetime, repeat: Repeat, zone: tzinfo) -> datetime:
    """Give the next start, at the same local time. Monthly means as in "the second Friday"."""
    local = start.astimezone(zone)
    if repeat != "monthly":
        return (local + timedelta(weeks=1 if repeat == "weekly" else 2)).astimezone(UTC)
    nth = (local.day - 1) // 7 + 1
    # Few months have a fifth Friday, so that one becomes the last.
    day, nth = (1, nth) if nth < 5 else (31, -1)
    step = relativedelta(months=1, day=day, weekday=weekday(local.weekday(), nth))
    return (local + step).astimezone(UTC)


async def _open_next(
    db: Db,
    server_id: int,
    state: EventState,
    starts_at: datetime | None,
    unplayed: int,
    now: datetime,
) -> Event:
    event = state.event
    assert event.style, "an event from a file has no editions"
    zone = (await servers.get(db, server_id)).zone
    deadline = None
    if event.deadline and event.usual_start and starts_at:
        length = event.deadline.astimezone(zone) - event.usual_start.astimezone(zone)
        deadline = (starts_at.astimezone(zone) + length).astimezone(UTC)
    plan = EventPlan(event.style, event.terms, starts_at, deadline)
    name = await naming.next_free_name(db, server_id, event.name)
    ladder = await ladders.get(db, event.ladder_id)
    new = await organising.open_sign_up(
        db, ladder, name, plan, event.channel_id, event.language, now
    )
    await events.update(db, new.id, {"unplayed_editions": unplayed})
    await events.update(db, event.id, {"next_id": new.id})
    await posts.queue(db, server_id, new.id, "sign_up", [], now)
    await posts.mark_outdated(db, server_id, event.id, now)
    if event.style == "divisions":
        await _keep_players(db, server_id, state, new, now)
    return new


async def _keep_players(
    db: Db, server_id: int, last: EventState, new: Event, now: datetime
) -> None:
    """Enter an edition's players in the next, and ask each whether they are staying."""
    carried = (await divisions.carried_over(db, new)).players
    roots = dict.fromkeys(entry.root for entry in last.field if not entry.waiting)
    for player_id in dict.fromkeys([*(it for it in carried if it in roots), *roots]):
        await participants.add(db, new.id, player_id, None, False)
    await entries.review_fields(db, server_id, now)
    kept = await participants.in_joining_order(db, new.id)
    await posts.queue_pings(db, server_id, new.id, "staying", kept, now)


async def _stop(db: Db, server_id: int, event: Event, action: str, now: datetime) -> None:
    await events.update(db, event.id, {"terms": replace(event.terms, repeat=None)})
    await audit.tell(db, server_id, AuditEntry(now, action, subject=event.name), event.channel_id)
