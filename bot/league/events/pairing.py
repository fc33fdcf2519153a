"""Pairing the next round of a phase that is paired a round at a time."""

from datetime import datetime

from bot.league.events import plans, settling
from bot.league.events.state import EventState
from bot.runtime.workers import Workers
from bot.store.events import draws, events
from bot.store.sqlite.store import Store
from ratings.events.planning import next_round


async def pair_round(
    store: Store, workers: Workers, server_id: int, event_id: int, now: datetime
) -> datetime | None:
    """Have a worker pair any round that is due. If the event changes meanwhile, try again."""
    event = await events.find(store.reader, server_id, event_id)
    if not event or event.stage != "running":
        return None
    state = await EventState.load(store.reader, event)
    if not state.progress.to_pair:
        return None
    added = await workers.quickly(next_round, state.progress.to_pair[0], len(state.draw.fixtures))
    async with store.write() as db:
        if await EventState.load(db, await events.get(db, event_id)) != state:
            return now
        wider = state.draw._replace(fixtures=[*state.draw.fixtures, *added])
        await draws.put_fixtures(db, event_id, plans.formatted(wider, event.terms)[-len(added) :])
        await settling.settle_afresh(db, server_id, event_id, now)
    return None
