"""Who takes part in an event: joining, leaving and dropping out."""

from dataclasses import dataclass, replace
from datetime import datetime, timedelta

from bot.errors import UserError
from bot.league import audit
from bot.league.events import choosing, settling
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

MOST_IN_A_BRACKET = 256
MOST_IN_A_LEAGUE = 32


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
    """Sign someone up or, once the event is running, bring back one who was dropped."""
    async with store.write() as db:
        event = await choosing.by_id(db, request.server_id, event_id, *choosing.OPEN)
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
        if event.stage == "running" and state.field.index(entry) not in state.contenders:
            raise UserError("event.already_out", name=event.name)
        await _take_out(db, request.server_id, state, entry, request.now)
        await audit.record(db, request, "event_drop", subject=event.name, player_id=entry.root)


async def review_fields(
    db: Db, server_id: int, now: datetime, post_after: timedelta = timedelta()
) -> None:
    """Take out of open events whoever is banned or erased, or is in one twice through a merge."""
    for event in await events.of_server(db, server_id, choosing.OPEN):
        state = await EventState.load(db, event)
        if event.stage == "running":
            await settling.settle(db, server_id, state, now, post_after=post_after)
            continue
        for entry in await settling.ineligible(db, server_id, state):
            await participants.remove(db, event.id, entry.player_id)
        await settling.mark_outdated(db, server_id, event, now)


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
    limit = MOST_IN_A_LEAGUE if event.style == "league" else MOST_IN_A_BRACKET
    if len(state.field) >= limit:
        raise UserError("event.full", name=event.name, limit=limit)
    await participants.add(db, event.id, player.id)
    await settling.mark_outdated(db, request.server_id, event, request.now)


async def _take_out(
    db: Db, server_id: int, state: EventState, entry: Participant, now: datetime
) -> None:
    event = state.event
    if event.stage == "signup":
        await participants.remove(db, event.id, entry.player_id)
        await settling.mark_outdated(db, server_id, event, now)
    else:
        await participants.set_dropped(db, event.id, entry.player_id, True)
        await settling.settle(db, server_id, await EventState.load(db, event), now)


async def _bring_back(db: Db, request: Request, state: EventState, player_id: int) -> None:
    event, seeds = state.event, state.seeds_of(player_id)
    if not seeds:
        raise UserError("event.is.running", name=event.name)
    seed = next(iter(seeds))
    if not (entry := state.field[seed]).dropped:
        raise UserError("event.already_in", name=event.name)
    field = [each._replace(dropped=None) if each is entry else each for each in state.field]
    returned = replace(state, field=field)
    if state.displaced_in(returned):
        raise UserError("event.played_on")
    await participants.set_dropped(db, event.id, entry.player_id, False)
    await settling.settle(db, request.server_id, returned, request.now)
