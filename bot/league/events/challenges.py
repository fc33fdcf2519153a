"""A correction to a result that later ones rest on. Staff keep the bracket, or rewrite it."""

from dataclasses import dataclass

from bot.errors import UserError
from bot.league import audit
from bot.league.events import choosing, settling
from bot.league.events.fixtures import FixtureId
from bot.league.events.state import EventState
from bot.league.request import Request
from bot.store.events import results
from bot.store.events.records import FixtureResult
from bot.store.sqlite.store import Store
from ratings.events.progress import Meeting


@dataclass(frozen=True, slots=True)
class Challenge:
    """`dependents` are the fixtures whose results a rewrite would take out of the event."""

    meeting: Meeting
    result: FixtureResult
    dependents: list[Meeting]

    @property
    def stamp(self) -> list[int | None]:
        """Sum up what staff are shown, so that a button cannot act on something else."""
        return [self.result.challenger, len(self.dependents)]


def standing(state: EventState) -> list[Challenge]:
    """List an event's challenges, the earliest fixture first, whether or not staff have decided."""
    found = []
    for number, result in sorted(state.results.items()):
        if result.challenger is not None:
            rewritten = state.with_result(result._replace(winner=result.challenger))
            found.append(Challenge(state.meetings[number], result, state.displaced_in(rewritten)))
    return found


async def decide(
    store: Store, request: Request, fixture: FixtureId, stamp: list[int | None], rewrite: bool
) -> bool:
    """Keep the bracket or rewrite it. False, with nothing done, if more has been played since."""
    async with store.write() as db:
        event = await choosing.by_id(db, request.server_id, fixture.event_id, "running", "finished")
        state = await EventState.load(db, event)
        challenge = next((c for c in standing(state) if c.result.fixture == fixture.number), None)
        if not challenge:
            raise UserError("event.already_decided")
        if challenge.stamp != stamp:
            return False
        if rewrite:
            await settling.settle(db, request.server_id, state, request.now, rewrite=fixture.number)
        else:
            await results.put(db, event.id, challenge.result._replace(review="kept"))
            await settling.mark_outdated(db, request.server_id, event, request.now)
        await audit.record(
            db, request, "event_rewrite" if rewrite else "event_keep", subject=event.name
        )
    return True


async def note_asked(store: Store, event_id: int, challenge: Challenge) -> None:
    """Note that staff have been alerted, unless the challenge has changed meanwhile."""
    async with store.write() as db:
        if (await results.of_event(db, event_id)).get(challenge.result.fixture) == challenge.result:
            await results.put(db, event_id, challenge.result._replace(review="asked"))
