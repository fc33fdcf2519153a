"""Verifying that what is stored for each event equals a fresh derivation from the match log."""

from datetime import datetime

from bot.errors import UserError
from bot.league.events import settling
from bot.league.events.state import EventState
from bot.store.events import events, participants
from bot.store.jobs import jobs
from bot.store.jobs.records import Task
from bot.store.ladders.records import Ladder
from bot.store.sqlite.db import Db


async def faults(db: Db, ladder: Ladder, now: datetime) -> list[UserError]:
    return [
        UserError("check.event", server=ladder.server_id, name=state.event.name)
        for state in await _derived(db, ladder)
        if not await _agrees(db, state)
        # An upgrade leaves each event to be settled by the new rules.
        and not await jobs.is_due_by(db, Task.ADVANCE_EVENT, state.event.id, now)
    ]


async def repair(db: Db, ladder: Ladder, now: datetime) -> None:
    for state in await _derived(db, ladder):
        await settling.settle(db, ladder.server_id, state, now)


async def _derived(db: Db, ladder: Ladder) -> list[EventState]:
    held = await events.of_ladder(db, ladder.id)
    live = (event for event in held if event.style and event.stage in ("running", "finished"))
    return [await EventState.load(db, event) for event in live]


async def _agrees(db: Db, state: EventState) -> bool:
    for stored in state.results.values():
        logged, meeting = state.as_logged(stored), state.as_reported.meetings[stored.fixture]
        if {meeting.one, meeting.two} != {stored.seed1, stored.seed2}:
            return False
        if logged != stored and logged.winner != stored.challenger:
            return False
    roots = {each.player_id: each.root for each in state.field}
    fresh = state.finishes if state.progress.is_complete else []
    expected = [(roots[it.player_id], it.place, it.wins, it.losses) for it in fresh]
    found = await participants.finishes(db, [state.event.id])
    is_finished = state.event.stage == "finished"
    return is_finished == state.progress.is_complete and expected == [
        (it.player_id, it.place, it.wins, it.losses) for it in found
    ]
