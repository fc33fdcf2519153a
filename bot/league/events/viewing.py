"""Events with all that is needed to show them."""

import zlib
from dataclasses import dataclass
from datetime import datetime

from bot.league.events import choosing, settling
from bot.league.events.state import EventState
from bot.league.paging import Page
from bot.league.standings import forecasting
from bot.runtime.workers import Workers
from bot.store.events import events, participants, results
from bot.store.events.records import Event, Finish
from bot.store.ladders import ladders
from bot.store.ladders.records import Ladder
from bot.store.players import players
from bot.store.players.records import Player
from bot.store.sqlite.store import Store
from ratings.events.odds import title_chances
from ratings.events.progress import Meeting

# Where any score will do, the odds are those of the game's own ranked format.
USUAL_FORMAT = 2


@dataclass(frozen=True, slots=True)
class EventView:
    state: EventState
    ladder: Ladder
    finishes: list[Finish]
    people: dict[int, Player]

    @property
    def event(self) -> Event:
        return self.state.event

    @property
    def news(self) -> str | None:
        """Sum up what is worth a post of its own: the start, or the placings."""
        if self.event.stage == "finished":
            return str(zlib.crc32(str(self.state.finishes).encode()))
        return "start" if self.event.stage == "running" and not self.event.announced else None

    def player(self, seed: int) -> Player:
        return self.people[self.state.field[seed].root]


@dataclass(frozen=True, slots=True)
class EventPage:
    events: list[Event]
    champions: dict[int, list[Player]]
    page: Page


async def view(store: Store, server_id: int, event_id: int) -> EventView:
    db = store.reader
    event = await choosing.by_id(db, server_id, event_id)
    state = await EventState.load(db, event)
    finishes = await participants.finishes(db, [event.id])
    named = [each.root for each in state.field] + [finish.player_id for finish in finishes]
    ladder = await ladders.get(db, event.ladder_id)
    return EventView(state, ladder, finishes, await players.by_ids(db, named))


async def chances(
    store: Store, workers: Workers, state: EventState, now: datetime
) -> dict[int, float]:
    """Give each remaining seed's chance of the title, in a running event."""
    event, roots = state.event, [each.root for each in state.field]
    if event.stage != "running":
        return {}
    known = await forecasting.field(store.reader, event.ladder_id, roots, now)
    strengths = [known.strengths[root] for root in roots]
    formats = [event.format_of(meeting.fixture) or USUAL_FORMAT for meeting in state.meetings]
    shares = await workers.quickly(
        title_chances, state.meetings, strengths, known.constants, state.dropped, formats, event.id
    )
    return {seed: shares[seed] for seed in state.contenders}


async def page(store: Store, server_id: int, number: int) -> EventPage:
    """List a page of a server's events, with their winners."""
    db = store.reader
    shown = Page.nearest(number, await events.count(db, server_id))
    listed = await events.of_server(db, server_id, choosing.ANY, shown.size, shown.offset)
    firsts = await participants.finishes(db, (event.id for event in listed), worst_place=1)
    people = await players.by_ids(db, (finish.player_id for finish in firsts))
    champions = {e.id: [people[f.player_id] for f in firsts if f.event_id == e.id] for e in listed}
    return EventPage(listed, champions, shown)


async def uncalled(store: Store, state: EventState) -> list[Meeting]:
    """List a bracket's playable fixtures whose players have yet to be told."""
    if state.event.style == "league":
        return []
    called = await results.called(store.reader, state.event.id)
    return [meeting for meeting in state.playable if settling.call_of(meeting) not in called]


async def note_called(store: Store, event: Event, meetings: list[Meeting]) -> None:
    async with store.write() as db:
        await results.note_called(db, event.id, list(map(settling.call_of, meetings)))


async def note_announced(store: Store, event: Event, news: str) -> None:
    async with store.write() as db:
        await events.update(db, event.id, {"announced": news})


async def note_posted(
    store: Store, server_id: int, event: Event, message_id: int, now: datetime
) -> None:
    """Note which message is an event's own post, to be kept current."""
    async with store.write() as db:
        await events.update(db, event.id, {"message_id": message_id})
        if await participants.of_event(db, event.id):
            await settling.mark_outdated(db, server_id, event, now)
