"""Staff open an event, end it early or cancel it."""

from itertools import count

from bot.errors import UserError
from bot.league import audit
from bot.league.events import choosing, entries, posts, settling
from bot.league.events.state import EventState
from bot.league.ladders import capacity, ladders
from bot.league.request import Request
from bot.store.events import events, participants
from bot.store.events.records import Event, Terms
from bot.store.ladders.records import Ladder
from bot.store.sqlite.db import Db
from bot.store.sqlite.store import Store
from bot.text.names import name_key
from ratings.events.draw import StyleName
from ratings.events.styles import STYLES
from ratings.formats import Format

MOST_OPEN = 25


async def create(
    store: Store,
    request: Request,
    ladder: Ladder,
    name: str,
    style: StyleName,
    terms: Terms,
    language: str,
) -> Event:
    """Open an event for sign-up, in the channel of the request."""
    ladders.require_active(ladder)
    if terms.finals and STYLES[style].HAS_TABLE:
        raise UserError("event.league_has_no_finals")
    if (
        terms.finals
        and Format.parse(terms.finals).games_to_win
        < Format.parse(terms.format or "ft1").games_to_win
    ):
        raise UserError("event.finals_shorter")
    async with store.write() as db:
        await _require_room(db, request.server_id)
        await capacity.require_room(db, request, "events")
        name = await _free_name(db, request.server_id, name)
        details = {
            "channel_id": request.channel_id,
            "style": style,
            "terms": terms,
            "language": language,
        }
        event_id = await events.add(db, ladder.id, name, "signup", **details)
        await audit.record(db, request, "event_create", subject=name)
        return await events.get(db, event_id)


async def count_unplayed(store: Store, server_id: int, event_id: int) -> tuple[int, int]:
    """Count the open fixtures, and all the fixtures, of an event that can be ended early."""
    meetings = (await _able_to_end(store.reader, server_id, event_id)).meetings
    return sum(meeting.is_open for meeting in meetings), len(meetings)


async def finish_early(store: Store, request: Request, event_id: int) -> Event:
    """End a league, and place its players by the matches played so far."""
    async with store.write() as db:
        event = (await _able_to_end(db, request.server_id, event_id)).event
        await events.update(db, event.id, {"ended_early": True})
        await settling.settle_afresh(db, request.server_id, event.id, request.now)
        await audit.record(db, request, "event_finish", subject=event.name)
    return event


async def _able_to_end(db: Db, server_id: int, event_id: int) -> EventState:
    state = await EventState.load(db, await choosing.by_id(db, server_id, event_id, "running"))
    if not state.style_of(state.meetings[-1]).HAS_TABLE:
        raise UserError("event.only_leagues_end_early")
    if not any(meeting.beaten for meeting in state.meetings):
        raise UserError("event.nothing_played")
    return state


async def cancel(store: Store, request: Request, event_id: int) -> None:
    """Call an event off. Its matches stay in the log, and keep counting."""
    async with store.write() as db:
        event = await choosing.by_id(db, request.server_id, event_id, *choosing.OPEN)
        await events.update(db, event.id, {"stage": "cancelled", "finished_at": request.now})
        await posts.mark_outdated(db, request.server_id, event.id, request.now)
        await audit.record(db, request, "event_cancel", subject=event.name)


async def resume(store: Store, request: Request, event_id: int) -> Event:
    """Undo the cancelling of an event, or its early finish."""
    async with store.write() as db:
        event = await choosing.by_id(db, request.server_id, event_id)
        if event.stage != "cancelled" and not event.ended_early:
            raise UserError(f"event.is.{event.stage}", name=event.name)
        await _require_room(db, request.server_id)
        stage = "running" if event.started_at else "signup"
        await events.update(
            db, event.id, {"stage": stage, "finished_at": None, "ended_early": False}
        )
        await participants.clear_finishes(db, event.id)
        await entries.review_fields(db, request.server_id, request.now)
        await audit.record(db, request, "event_resume", subject=event.name)
    return event


async def _require_room(db: Db, server_id: int) -> None:
    if len(await events.of_server(db, server_id, choosing.OPEN)) >= MOST_OPEN:
        raise UserError("event.too_many", limit=MOST_OPEN)


async def _free_name(db: Db, server_id: int, typed: str) -> str:
    """Number a name that a past event had, since files tell events apart by name."""
    name = "".join(filter(str.isprintable, " ".join(typed.split())))
    if not name:
        raise UserError("error.blank_name")
    taken = {name_key(e.name): e for e in await events.of_server(db, server_id, choosing.ANY)}
    for number in count(1):
        candidate = name if number == 1 else f"{name} {number}"
        if not (namesake := taken.get(name_key(candidate))):
            break
        if namesake.stage in choosing.OPEN:
            raise UserError("event.name_taken", name=candidate)
    return candidate
