"""What an edition of divisions takes over from the last one that was finished."""

from typing import NamedTuple

from bot.league.events.state import EventState
from bot.store.events import events
from bot.store.events.records import Event
from bot.store.sqlite.db import Db
from ratings.events.divisions import next_order


class CarriedOver(NamedTuple):
    """The last edition's players, best first after promotion, and the sizes of its divisions."""

    players: list[int]
    sizes: list[int]


async def carried_over(db: Db, event: Event) -> CarriedOver:
    """Read it afresh, so that it follows corrections. It is empty for any other event."""
    earlier = await events.previous_edition(db, event.id) if event.style == "divisions" else None
    while earlier and earlier.stage == "cancelled":
        earlier = await events.previous_edition(db, earlier.id)
    if not (earlier and earlier.started_at):
        return CarriedOver([], [])
    state = await EventState.load(db, earlier)
    tables = [state.progress.promotion_order(phase.number) for phase in state.draw.phases]
    order = [state.field[seed].root for seed in next_order(tables, earlier.terms.promote)]
    return CarriedOver(list(dict.fromkeys(order)), [len(table) for table in tables])
