"""Keeping an event in step with the match log. Every change to either ends here."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime, timedelta

from bot.league.events.state import EventState
from bot.store.events import events, participants, results
from bot.store.events.records import NO_RESULT, Event, FixtureResult, Participant
from bot.store.events.results import Called
from bot.store.jobs import jobs
from bot.store.jobs.records import Task
from bot.store.matches import matches
from bot.store.matches.records import State, StoredMatch
from bot.store.players import bans, players
from bot.store.sqlite.db import Db
from ratings.events.progress import UNKNOWN, Meeting
from ratings.score import Result, finishes_race

# A merge may stop a match from being rated, and it was played all the same.
_STANDING = (State.OPEN, State.CONFIRMED, State.SETTLED, State.DUPLICATE)


def fits(result: Result, first_to: int | None) -> bool:
    """Say whether a result can decide a fixture. One with no format must finish the race."""
    lost, won = sorted((result.score1, result.score2))
    if won == lost:
        return False
    if first_to in (None, result.first_to):
        return True
    if result.first_to != 1 or first_to is None:
        return False
    # Deuce would let any long casual score pass for an ft2.
    return won == 2 if first_to == 2 else finishes_race(won, lost, first_to)


def as_logged(state: EventState, result: FixtureResult, match: StoredMatch | None) -> FixtureResult:
    """Give a fixture's result as the log has it now."""
    agreed = result._replace(challenger=None, review=None)
    if result.retracted:
        return agreed._replace(winner=NO_RESULT)
    if not match:
        return agreed
    # A corrected file may have written the two players the other way round.
    first = state.field[result.seed1].root
    turned = match.player2 == first and match.player1 != first
    score1, score2 = match.score_of(match.player2 if turned else match.player1)
    first_to = state.event.format_of(state.meetings[result.fixture].fixture)
    if not fits(match.result, first_to) or match.state not in (*_STANDING, State.PENDING):
        winner = NO_RESULT
    elif match.state == State.PENDING:
        winner = UNKNOWN
    else:
        winner = result.seed1 if score1 > score2 else result.seed2
    return agreed._replace(winner=winner, score1=score1, score2=score2)


async def follow_match(db: Db, match: StoredMatch, now: datetime) -> None:
    """Carry a change in a match into its event, if it has one."""
    if match.event_id and (result := await results.of_match(db, match.id)):
        event = await events.get(db, match.event_id)
        if event.stage != "cancelled":
            state = await EventState.load(db, event)
            await settle(db, match.server_id, state, now, recheck=[result.fixture])


async def settle(
    db: Db,
    server_id: int,
    state: EventState,
    now: datetime,
    *,
    recheck: Sequence[int] = (),
    rewrite: int | None = None,
    post_after: timedelta = timedelta(),
) -> EventState:
    """Bring the fixtures in `recheck` into line with the log, and store all that follows.

    A change that later results rest on is left for staff to decide, unless it is the fixture that
    they chose to `rewrite`.
    """
    challenged = (each.fixture for each in state.results.values() if each.challenger is not None)
    # The latest first: once that gives way, an earlier one may be free to.
    for number in sorted({*recheck, *challenged}, reverse=True):
        stored = state.results[number]
        match = await matches.by_id(db, stored.match_id) if stored.match_id else None
        result = as_logged(state, stored, match)
        if result.winner != stored.winner and number != rewrite:
            result = _unless_relied_on(state, stored, result)
        if result != stored:
            await results.put(db, state.event.id, result)
            state = state.with_result(result)
    state = await _drop_unused_results(db, server_id, state, now)
    state = await _drop_ineligible(db, server_id, state)
    state = await _store_stage(db, state, now)
    no_longer_due = await results.called(db, state.event.id) - set(map(call_of, state.playable))
    await results.forget_called(db, state.event.id, no_longer_due)
    await mark_outdated(db, server_id, state.event, now + post_after)
    return state


async def ineligible(db: Db, server_id: int, state: EventState) -> list[Participant]:
    """List the entries still in that are banned or erased, or are a merged player's second.

    Of two entries, the one that has played more stays.
    """
    barred = await bans.banned_players(db, server_id) | await players.erased(db, server_id)
    played = Counter(
        seed for it in state.results.values() if it.match_id for seed in (it.seed1, it.seed2)
    )
    seeds = state.contenders if state.meetings else range(len(state.field))
    found, seen = [], set()
    for seed in sorted(seeds, key=lambda seed: (-played[seed], seed)):
        entry = state.field[seed]
        if entry.root in barred or entry.root in seen:
            found.append(entry)
        seen.add(entry.root)
    return found


async def mark_outdated(db: Db, server_id: int, event: Event, now: datetime) -> None:
    """Have an event's post edited, and whatever is new in it announced."""
    await jobs.schedule(db, Task.POST_EVENT, event.id, server_id, now)


def call_of(meeting: Meeting) -> Called:
    return Called(meeting.fixture.number, meeting.one, meeting.two)


def _unless_relied_on(
    state: EventState, stored: FixtureResult, logged: FixtureResult
) -> FixtureResult:
    if not state.displaced_in(state.with_result(logged)):
        return logged
    if stored.challenger == logged.winner:
        return stored
    return stored._replace(challenger=logged.winner, review="to_ask")


async def _drop_unused_results(
    db: Db, server_id: int, state: EventState, now: datetime
) -> EventState:
    """A match that was taken back keeps its fixture until that is played again, or is no more."""
    kept = {}
    for number, result in state.results.items():
        meeting = state.meetings[number]
        same_pair = {meeting.one, meeting.two} == {result.seed1, result.seed2}
        if same_pair and not (result.retracted and result.winner == NO_RESULT):
            kept[number] = result
            continue
        await results.remove(db, state.event.id, result)
        if result.match_id:
            await jobs.schedule(db, Task.EDIT_RECEIPT, result.match_id, server_id, now)
    return state if kept == state.results else replace(state, results=kept)


async def _drop_ineligible(db: Db, server_id: int, state: EventState) -> EventState:
    while not state.is_complete and (found := await ineligible(db, server_id, state)):
        await participants.set_dropped(db, state.event.id, found[0].player_id, True)
        state = replace(state, field=await participants.of_event(db, state.event.id))
    return state


async def _store_stage(db: Db, state: EventState, now: datetime) -> EventState:
    event = state.event
    if event.stage == "running" and not state.is_complete:
        return state
    await participants.clear_finishes(db, event.id)
    if state.is_complete:
        await participants.add_finishes(db, state.finishes)
        event = replace(event, stage="finished", finished_at=event.finished_at or now)
    else:
        event = replace(event, stage="running", finished_at=None)
    await events.update(db, event.id, {"stage": event.stage, "finished_at": event.finished_at})
    return replace(state, event=event)
