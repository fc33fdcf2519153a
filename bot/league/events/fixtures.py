"""Giving a fixture its match or its forfeit, and taking either back."""

from dataclasses import dataclass
from datetime import datetime

from bot.errors import UserError
from bot.league import audit
from bot.league.events import choosing, settling
from bot.league.events.state import EventState
from bot.league.request import Request
from bot.store.events import events, results
from bot.store.events.records import NO_RESULT, Event, FixtureResult
from bot.store.jobs import jobs
from bot.store.jobs.records import Task
from bot.store.matches.records import StoredMatch
from bot.store.players.records import Player
from bot.store.sqlite.db import Db
from bot.store.sqlite.store import Store
from ratings.events.layout import Fixture, Half, layout
from ratings.events.progress import NOBODY, Meeting
from ratings.score import Result


@dataclass(frozen=True, slots=True)
class FixtureId:
    event_id: int
    number: int


@dataclass(frozen=True, slots=True)
class Opening:
    """A fixture that two players can play now, and whether their result `fits` it."""

    state: EventState
    meeting: Meeting
    fits: bool

    @property
    def first_to(self) -> int | None:
        return self.state.event.format_of(self.meeting.fixture)

    def rules_out(self, earlier: StoredMatch) -> bool:
        """Say whether a new result cannot be a second account of `earlier`, however like it.

        Only a reset follows straight on another match of the same two players.
        """
        is_reset = self.meeting.fixture.half is Half.RESET
        return self.fits and earlier.event_id == self.state.event.id and not is_reset


@dataclass(frozen=True, slots=True)
class EventTag:
    """The event that a match belongs to. One from a file has no fixtures."""

    event: Event
    fixture: Fixture | None
    awaits_staff: bool


async def find_opening(
    db: Db, ladder_id: int, one: int, two: int, result: Result, wanted: FixtureId | None = None
) -> Opening | None:
    """Find the fixture that a result would fill or, failing that, one that it does not fit.

    Of several, the one `wanted` comes first, and then that of the latest event to start.
    """
    running = await events.running_with(db, ladder_id, one, two)
    running.sort(key=lambda event: wanted is None or event.id != wanted.event_id)
    misfit = None
    for event in running:
        state = await EventState.load(db, event)
        for meeting in state.playable_for(one, two):
            if settling.fits(result, event.format_of(meeting.fixture)):
                return Opening(state, meeting, fits=True)
            misfit = misfit or Opening(state, meeting, fits=False)
    return misfit


async def match_given_to(db: Db, server_id: int, fixture: FixtureId) -> int | None:
    """Find the id of the match that stands as a fixture's result."""
    event = await choosing.by_id(db, server_id, fixture.event_id)
    result = (await results.of_event(db, event.id)).get(fixture.number)
    return result.match_id if result and result.winner != NO_RESULT else None


async def fill(db: Db, opening: Opening, match: StoredMatch, now: datetime) -> None:
    """Make a new match its fixture's result."""
    state, meeting = opening.state, opening.meeting
    first = meeting.one if state.field[meeting.one].root == match.player1 else meeting.two
    seeds = first, meeting.opponent_of(first)
    blank = FixtureResult(meeting.fixture.number, *seeds, match.id, NO_RESULT)
    await _give(db, match.server_id, state, settling.as_logged(state, blank, match), now)


async def tag_of(db: Db, match: StoredMatch) -> EventTag | None:
    if not match.event_id:
        return None
    event, result = await events.get(db, match.event_id), await results.of_match(db, match.id)
    if not (event.style and result):
        return EventTag(event, None, False)
    fixture = layout(event.style, event.size)[result.fixture]
    return EventTag(event, fixture, result.review in ("to_ask", "asked"))


async def forfeit(
    store: Store,
    request: Request,
    event_id: int,
    player: Player,
    opponent: Player | None,
    both: bool,
) -> int:
    """Give a fixture to the opponent or, if `both` forfeit, to nobody. Returns its number."""
    async with store.write() as db:
        event = await choosing.by_id(db, request.server_id, event_id, "running")
        state = await EventState.load(db, event)
        due = state.playable_for(player.id, opponent.id if opponent else None)
        if len(due) != 1:
            raise UserError("event.which_opponent" if due else "event.no_fixture", name=event.name)
        [meeting] = due
        one, two = state.players_of(meeting)
        present = meeting.two if one == player.id else meeting.one
        number, winner = meeting.fixture.number, NOBODY if both else present
        result = FixtureResult(number, meeting.one, meeting.two, None, winner)
        await _give(db, request.server_id, state, result, request.now)
        await audit.record(
            db,
            request,
            "event_forfeit_both" if both else "event_forfeit",
            subject=event.name,
            player_id=player.id,
            other_id=two if one == player.id else one,
        )
    return number


async def undo_forfeit(store: Store, request: Request, fixture: FixtureId) -> None:
    async with store.write() as db:
        event = await choosing.by_id(db, request.server_id, fixture.event_id, "running", "finished")
        result = (await results.of_event(db, event.id)).get(fixture.number)
        if not result or result.match_id or result.retracted:
            raise UserError("error.stale_button")
        await retract(db, request, event, result)
        await audit.record(db, request, "event_unforfeit", subject=event.name)


async def retract(db: Db, request: Request, event: Event, result: FixtureResult) -> None:
    """Take a result out of its event. If later ones rest on it, staff are asked first."""
    await results.put(db, event.id, result._replace(retracted=True))
    state = await EventState.load(db, event)
    await settling.settle(db, request.server_id, state, request.now, recheck=[result.fixture])


async def _give(
    db: Db, server_id: int, state: EventState, result: FixtureResult, now: datetime
) -> None:
    if replaced := state.results.get(result.fixture):
        await results.remove(db, state.event.id, replaced)
        if replaced.match_id:
            await jobs.schedule(db, Task.EDIT_RECEIPT, replaced.match_id, server_id, now)
    await results.put(db, state.event.id, result)
    await settling.settle(db, server_id, state.with_result(result), now)
