"""Verifying that what is stored for each event equals a fresh derivation from the match log."""

from datetime import datetime

from bot.errors import UserError
from bot.league.events import settling
from bot.league.events.state import EventState
from bot.store.events import events, participants
from bot.store.ladders.records import Ladder
from bot.store.matches import matches
from bot.store.sqlite.db import Db


async def faults(db: Db, ladder: Ladder) -> list[UserError]:
    return [
        UserError("check.event", server=ladder.server_id, name=state.event.name)
        for state in await _derived(db, ladder)
        if not await _agrees(db, state)
    ]


async def repair(db: Db, ladder: Ladder, now: datetime) -> None:
    for state in await _derived(db, ladder):
        await settling.settle(db, ladder.server_id, state, now, recheck=list(state.results))


async def _derived(db: Db, ladder: Ladder) -> list[EventState]:
    held = await events.of_ladder(db, ladder.id)
    live = (event for event in held if event.style and event.stage in ("running", "finished"))
    return [await EventState.load(db, event) for event in live]


async def _agrees(db: Db, state: EventState) -> bool:
    for stored in state.results.values():
        match = await matches.by_id(db, stored.match_id) if stored.match_id else None
        logged = settling.as_logged(state, stored, match)
        meeting = state.meetings[stored.fixture]
        if {meeting.one, meeting.two} != {stored.seed1, stored.seed2}:
            return False
        if logged != stored and logged.winner != stored.challenger:
            return False
    roots = {each.player_id: each.root for each in state.field}
    fresh = state.finishes if state.is_complete else []
    expected = [finish._replace(player_id=roots[finish.player_id]) for finish in fresh]
    is_finished = state.event.stage == "finished"
    return (
        is_finished == state.is_complete
        and await participants.finishes(db, [state.event.id]) == expected
    )
