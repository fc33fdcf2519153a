"""Staff settle a tie for the last places in a cut, which the tie-breaks have left."""

from dataclasses import replace

from bot.errors import UserError
from bot.league import audit
from bot.league.events import choosing, settling
from bot.league.events.state import EventState
from bot.league.request import Request
from bot.store.events import draws
from bot.store.sqlite.store import Store


async def pick(
    store: Store, request: Request, event_id: int, number: int, seed: int | None
) -> None:
    """Send one of the tied players of phase `number` through or, with None, take all picks back."""
    async with store.write() as db:
        event = await choosing.by_id(db, request.server_id, event_id, "running")
        state = await EventState.load(db, event)
        found = state.progress.qualifiers.get(number)
        if not found or (seed is not None and seed not in found.tied):
            raise UserError("event.already_decided")
        phases = list(state.draw.phases)
        picks = [] if seed is None else [*phases[number].picks, seed]
        phases[number] = phases[number]._replace(picks=picks)
        if state.displaced_in(replace(state, draw=state.draw._replace(phases=phases))):
            raise UserError("event.cut_has_begun")
        await draws.put_phases(db, event.id, [phases[number]])
        await settling.settle_afresh(db, request.server_id, event.id, request.now)
        action = "event_tie_again" if seed is None else "event_tie_pick"
        player_id = None if seed is None else state.field[seed].root
        await audit.record(db, request, action, subject=event.name, player_id=player_id)
