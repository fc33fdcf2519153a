"""The buttons by which a player says that their opponent is absent, and that one answers."""

from bot.league.events import absences
from cogs.core.call import Call
from cogs.core.declare import button


@button("event_absent")
async def report_absence(call: Call, event_id: int, called: list[int]) -> None:
    outcome, event = await absences.report(call.store, call.request, event_id, called)
    await call.say(f"event.absence_{outcome}", minutes=event.terms.absence_minutes)


@button("event_here")
async def answer(call: Call, event_id: int, absence_id: int) -> None:
    await absences.answer(call.store, call.request, event_id, absence_id)
    await call.say("event.you_are_here")
