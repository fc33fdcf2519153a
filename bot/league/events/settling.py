"""Keeping an event in step with the match log. Every change to either ends here."""

from dataclasses import replace
from datetime import datetime, timedelta

from bot.league.events import dropouts, posts
from bot.league.events.state import EventState
from bot.store.events import absences, events, participants, results
from bot.store.events import posts as post_store
from bot.store.events.records import NO_RESULT, FixtureResult
from bot.store.jobs import jobs
from bot.store.jobs.records import Task
from bot.store.matches.records import StoredMatch
from bot.store.sqlite.db import Db
from bot.store.standings import live_boards


async def follow_match(db: Db, match: StoredMatch, now: datetime) -> None:
    """Carry a change in a match into its event, if it has one."""
    if match.event_id and await results.of_match(db, match.id):
        await settle_afresh(db, match.server_id, match.event_id, now)


async def follow_deletions(db: Db, server_id: int, now: datetime) -> None:
    """Reopen the fixtures whose matches have been deleted from the log."""
    for event_id in await results.events_missing_a_match(db, server_id):
        await settle_afresh(db, server_id, event_id, now)


async def settle_afresh(db: Db, server_id: int, event_id: int, now: datetime) -> None:
    """Load an event and settle it. One that is not being played only has its posts updated."""
    event = await events.get(db, event_id)
    if event.stage in ("running", "finished"):
        await settle(db, server_id, await EventState.load(db, event), now)
    else:
        await posts.mark_outdated(db, server_id, event.id, now)


async def settle(
    db: Db,
    server_id: int,
    state: EventState,
    now: datetime,
    *,
    rewrite: int | None = None,
    post_after: timedelta = timedelta(),
) -> EventState:
    """Bring an event's results into line with the log, and store all that follows.

    A change that later results rest on is left for staff to decide, unless it is the fixture that
    they chose to `rewrite`.
    """
    # The latest first: once that gives way, an earlier one may be free to.
    for number, stored in sorted(state.results.items(), reverse=True):
        result = state.as_logged(stored)
        if result != stored and number != rewrite:
            result = _unless_relied_on(state, stored, result)
        if result != stored:
            await results.put(db, state.event.id, result)
            await refresh_receipt(db, server_id, result, now)
            state = state.with_result(result)
    state = await _drop_unused_results(db, server_id, state, now)
    state = await dropouts.review(db, server_id, state, now)
    stage_before, state = state.event.stage, await _store_stage(db, server_id, state, now)
    if state.event.stage != stage_before and (state.event.starts_at or state.event.deadline):
        await posts.mark_rescheduled(db, server_id, state.event.id, now + post_after)
    await _ask_for_what_is_missing(db, server_id, state, now + post_after)
    called = await post_store.called(db, state.event.id)
    no_longer_due = called.difference(map(posts.call_of, state.playable))
    await post_store.forget_called(db, state.event.id, no_longer_due)
    await absences.overtake(db, state.event.id, [call.fixture for call in no_longer_due])
    await posts.mark_outdated(db, server_id, state.event.id, now + post_after)
    return state


async def refresh_receipt(db: Db, server_id: int, result: FixtureResult, now: datetime) -> None:
    """Have the receipt of a fixture's match edited, if it has a match."""
    if result.match_id:
        await jobs.schedule(db, Task.EDIT_RECEIPT, result.match_id, server_id, now)


async def _ask_for_what_is_missing(
    db: Db, server_id: int, state: EventState, due: datetime
) -> None:
    """Have the next round paired if it is due, and put any new tie on a cut's line to staff."""
    event_id, progress = state.event.id, state.progress
    if progress.to_pair:
        await jobs.schedule(db, Task.PAIR_ROUND, event_id, server_id, due)
    for phase, found in progress.qualifiers.items():
        if found.tied:
            sent = (await post_store.of_event(db, event_id)).values()
            asked = (it.subject for it in sent if it.kind == "tie" and it.subject[0] == phase)
            if not any(set(found.tied) <= set(subject[1:]) for subject in asked):
                await posts.queue(db, server_id, event_id, "tie", [phase, *found.tied], due)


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
    """Remove results whose fixture has other players now. A voided one stays, to be restored."""
    kept = {}
    for number, result in state.results.items():
        meeting = state.as_reported.meetings[number]
        same_pair = {meeting.one, meeting.two} == {result.seed1, result.seed2}
        cannot_return = result.retracted or number not in state.logged
        if same_pair and not (cannot_return and result.winner == NO_RESULT):
            kept[number] = result
        else:
            await results.remove(db, state.event.id, result)
            await refresh_receipt(db, server_id, result, now)
    return state if len(kept) == len(state.results) else replace(state, results=kept)


async def _store_stage(db: Db, server_id: int, state: EventState, now: datetime) -> EventState:
    event, is_complete = state.event, state.progress.is_complete
    if event.stage == "running" and not is_complete:
        return state
    await participants.clear_finishes(db, event.id)
    await live_boards.mark_changed(db, server_id, now)
    if is_complete:
        await participants.add_finishes(db, state.finishes)
        event = replace(event, stage="finished", finished_at=event.finished_at or now)
    else:
        event = replace(event, stage="running", finished_at=None)
    await events.update(db, event.id, {"stage": event.stage, "finished_at": event.finished_at})
    return replace(state, event=event)
