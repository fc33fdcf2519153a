"""Who takes part in an event: joining, leaving and dropping out."""

from dataclasses import dataclass
from datetime import datetime, timedelta

from bot.errors import UserError
from bot.league import audit
from bot.league.events import choosing, dropouts, posts, settling
from bot.league.events.state import EventState
from bot.league.players import eligibility, people
from bot.league.players.people import Person
from bot.league.request import Request
from bot.store.events import events, participants
from bot.store.events.records import Event, Participant
from bot.store.players import players
from bot.store.players.records import Enrolled, Player
from bot.store.sqlite.db import Db
from bot.store.sqlite.store import Store
from ratings.events.styles import STYLES


@dataclass(frozen=True, slots=True)
class Guest:
    """Someone with no account here, who plays under a name until it is claimed or merged."""

    name: str


async def join(store: Store, request: Request, event_id: int) -> Event:
    """Sign the member who asks up."""
    async with store.write() as db:
        event = await choosing.by_id(db, request.server_id, event_id, "signup")
        player = await people.enrol(db, request.server_id, request.account)
        await eligibility.refuse_banned(
            db, request.server_id, request.account, player.root, "ban.you"
        )
        await _enter(db, request, await EventState.load(db, event), player, "event.you_are_in")
    return event


async def leave(store: Store, request: Request, event_id: int) -> Event:
    """Take the member who asks off the sign-up."""
    async with store.write() as db:
        event = await choosing.by_id(db, request.server_id, event_id, "signup")
        player = await players.by_account(db, request.server_id, request.account.id)
        state = await EventState.load(db, event)
        await _take_out(
            db, request.server_id, state, _entry_of(state, player, "event.you_are_out"), request.now
        )
    return event


async def add(store: Store, request: Request, event_id: int, who: Person | Guest) -> None:
    """Sign someone up or, once the event has started, bring back one who was dropped."""
    async with store.write() as db:
        event = await choosing.by_id(db, request.server_id, event_id, *choosing.OPEN, "finished")
        if isinstance(who, Guest):
            player = await _enrol_guest(db, request.server_id, who)
        else:
            player = await people.enrol(db, request.server_id, who)
            await eligibility.refuse_banned(db, request.server_id, who, player.root, "event.banned")
        if not who.name:
            raise UserError("event.erased")
        state = await EventState.load(db, event)
        if event.stage == "signup":
            await _enter(db, request, state, player, "event.already_in")
        else:
            await _bring_back(db, request, state, player.root)
        await audit.record(db, request, "event_add", subject=event.name, player_id=player.root)


async def drop(store: Store, request: Request, event_id: int, player: Player | None) -> None:
    """Take a player out. In a running event, they forfeit every fixture that they have left."""
    async with store.write() as db:
        event = await choosing.by_id(db, request.server_id, event_id, *choosing.OPEN)
        state = await EventState.load(db, event)
        entry = _entry_of(state, player, "event.not_in")
        if event.stage == "running" and state.field.index(entry) not in state.progress.contenders:
            raise UserError("event.already_out", name=event.name)
        await _take_out(db, request.server_id, state, entry, request.now)
        await audit.record(db, request, "event_drop", subject=event.name, player_id=entry.root)


async def review_fields(
    db: Db, server_id: int, now: datetime, post_after: timedelta = timedelta()
) -> None:
    """Bring a server's current events into line with its bans, deletions and merges."""
    since = now - dropouts.REOPENS_WITHIN
    for event in await events.current(db, server_id, since):
        state = await EventState.load(db, event)
        if event.stage != "signup":
            await settling.settle(db, server_id, state, now, post_after=post_after)
            continue
        for entry, _ in dropouts.ineligible(state, await dropouts.barred_players(db, server_id)):
            await participants.remove(db, event.id, entry.player_id)
        await posts.mark_outdated(db, server_id, event.id, now)


def _entry_of(state: EventState, player: Player | None, refusal: str) -> Participant:
    for seed in state.seeds_of(player.id) if player else []:
        return state.field[seed]
    raise UserError(refusal, name=state.event.name)


async def _enrol_guest(db: Db, server_id: int, guest: Guest) -> Enrolled:
    # Someone else may have added the name since it was looked up.
    for known in await players.by_name(db, server_id, guest.name, members=False):
        return Enrolled(known.id, known.id)
    player_id = await players.add(db, server_id, guest.name, None)
    return Enrolled(player_id, player_id)


async def _enter(
    db: Db, request: Request, state: EventState, player: Enrolled, if_already_in: str
) -> None:
    event = state.event
    if state.seeds_of(player.root):
        raise UserError(if_already_in, name=event.name)
    assert event.style, "an event from a file has no sign-up"
    limit = STYLES[event.style].MOST_ENTRANTS
    if len(state.field) >= limit:
        raise UserError("event.full", name=event.name, limit=limit)
    await participants.add(db, event.id, player.id)
    await posts.mark_outdated(db, request.server_id, event.id, request.now)


async def _take_out(
    db: Db, server_id: int, state: EventState, entry: Participant, now: datetime
) -> None:
    event = state.event
    if event.stage == "signup":
        await participants.remove(db, event.id, entry.player_id)
    else:
        await participants.set_dropped(db, event.id, entry.player_id, "choice")
    await settling.settle_afresh(db, server_id, event.id, now)


async def _bring_back(db: Db, request: Request, state: EventState, player_id: int) -> None:
    event, seeds = state.event, state.seeds_of(player_id)
    if not seeds:
        raise UserError(f"event.is.{event.stage}", name=event.name)
    seed = next(iter(seeds))
    if not (entry := state.field[seed]).dropped:
        raise UserError("event.already_in", name=event.name)
    if not dropouts.can_return(state, entry):
        raise UserError("event.played_on")
    await participants.set_dropped(db, event.id, entry.player_id, None)
    await settling.settle_afresh(db, request.server_id, event.id, request.now)
