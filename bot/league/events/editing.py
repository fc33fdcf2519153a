"""Staff change an open event's name, times or terms."""

from collections.abc import Mapping
from dataclasses import replace
from datetime import timedelta
from typing import Any

from bot.errors import UserError
from bot.league import audit
from bot.league.events import choosing, naming, plans, posts, waiting_list
from bot.league.events.plans import EventPlan
from bot.league.events.state import EventState
from bot.league.request import Request
from bot.store.events import draws, events, participants
from bot.store.events.records import Event
from bot.store.sqlite.db import Db
from bot.store.sqlite.store import Store

_OF_THE_EVENT = ("name", "starts_at", "deadline")
# Once check-in is open, a start this much later keeps the check-ins, and moves no other edition.
_SHORT_DELAY = timedelta(hours=1)


async def edit(store: Store, request: Request, event_id: int, changes: Mapping[str, Any]) -> Event:
    """Change an event. The keys of `changes` are `name`, `starts_at`, `deadline` or of Terms."""
    server_id, now = request.server_id, request.now
    async with store.write() as db:
        old = await choosing.by_id(db, server_id, event_id, *choosing.OPEN)
        own = {key: value for key, value in changes.items() if key in _OF_THE_EVENT}
        terms = replace(old.terms, **{key: it for key, it in changes.items() if key not in own})
        if "name" in own:
            own["name"] = await naming.free_name(db, server_id, own["name"], old.id)
        if (new := replace(old, terms=terms, **own)) == old:
            raise UserError("event.nothing_to_change")
        is_reshaped = any(getattr(terms, it) != getattr(old.terms, it) for it in plans.STRUCTURE)
        if is_reshaped and old.stage != "signup":
            raise UserError("event.drawn_already", name=old.name)
        assert new.style, "an event from a file is never open"
        plans.check(EventPlan(new.style, terms, new.starts_at, new.deadline))
        if len(await participants.of_event(db, old.id)) > plans.most_entrants(new.style, terms):
            raise UserError("event.limit_too_high", limit=plans.most_entrants(new.style, terms))
        await events.update(db, old.id, {"terms": terms, **own})
        if new.starts_at != old.starts_at:
            await _move_start(db, old, new)
        if new.deadline != old.deadline:
            await events.update(db, old.id, {"reminded_at": now})
        if new.stage == "signup":
            await waiting_list.review(db, server_id, new, now)
        else:
            await _change_formats(db, await EventState.load(db, new))
        await posts.mark_rescheduled(db, server_id, old.id, now)
        await audit.record(db, request, "event_edit", subject=new.name)
        return await events.get(db, old.id)


async def _move_start(db: Db, old: Event, event: Event) -> None:
    """Begin an event's timetable afresh for its new time, unless it is only a little late."""
    if event.stage != "signup":
        raise UserError("event.is.running", name=event.name)
    is_under_way = old.check_in_opened_at and not old.start_missed
    if (
        is_under_way
        and old.starts_at
        and event.starts_at
        and event.starts_at - old.starts_at <= _SHORT_DELAY
    ):
        return
    fresh = {"usual_start": event.starts_at, "check_in_opened_at": None, "start_missed": False}
    await events.update(db, event.id, fresh)
    # In divisions that is also a player's word that they are staying, whatever the time.
    if event.style != "divisions":
        await participants.clear_check_ins(db, event.id)


async def _change_formats(db: Db, state: EventState) -> None:
    """Give the event's formats to the fixtures that have no result yet."""
    fixtures = plans.formatted(state.draw, state.event.terms)
    unplayed = [it for it in fixtures if it.number not in state.as_reported.outcomes]
    await draws.put_fixtures(db, state.event.id, unplayed)
