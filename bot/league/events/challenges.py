"""A correction to a result that later ones rest on. Staff keep the bracket, or rewrite it."""

from dataclasses import dataclass

from bot.league import audit
from bot.league.events import choosing, posts, settling
from bot.league.events.fixtures import FixtureId
from bot.league.events.state import EventState
from bot.league.request import Request
from bot.store.events import results
from bot.store.events.records import FixtureResult
from bot.store.sqlite.store import Store
from ratings.events.meetings import Meeting


@dataclass(frozen=True, slots=True)
class Challenge:
    """A correction to a fixture's result, held back because later results rest on that one.

    `dependents` are the fixtures whose results a rewrite would take out of the event.
    """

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
            dependents = state.displaced_in(state.with_result(state.as_logged(result)))
            found.append(Challenge(state.as_reported.meetings[number], result, dependents))
    return found


def find(state: EventState, fixture: int | None) -> Challenge | None:
    """Find a fixture's challenge or, with None, the first, preferring one that is undecided."""
    undecided_first = sorted(standing(state), key=lambda it: it.result.review == "kept")
    return next((it for it in undecided_first if fixture in (None, it.result.fixture)), None)


async def decide(
    store: Store, request: Request, fixture: FixtureId, stamp: list[int | None], rewrite: bool
) -> bool:
    """Keep the bracket or rewrite it. False, with nothing done, if the question has changed."""
    async with store.write() as db:
        event = await choosing.by_id(db, request.server_id, fixture.event_id, "running", "finished")
        state = await EventState.load(db, event)
        challenge = find(state, fixture.number)
        if not challenge or challenge.stamp != stamp:
            return False
        if rewrite:
            await settling.settle(db, request.server_id, state, request.now, rewrite=fixture.number)
        else:
            await results.put(db, event.id, challenge.result._replace(review="kept"))
            await settling.refresh_receipt(db, request.server_id, challenge.result, request.now)
            await posts.mark_outdated(db, request.server_id, event.id, request.now)
        await audit.record(
            db, request, "event_rewrite" if rewrite else "event_keep", subject=event.name
        )
    return True
