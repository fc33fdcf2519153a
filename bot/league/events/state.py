"""An event as it stands: what is stored for it, and all that follows from that."""

from dataclasses import dataclass, replace
from functools import cached_property

from bot.store.events import participants, results
from bot.store.events.records import NO_RESULT, Event, Finish, FixtureResult, Participant
from bot.store.sqlite.db import Db
from ratings.events.placings import Placing, placings, still_in
from ratings.events.progress import Meeting, Status, derive


@dataclass(frozen=True)
class EventState:
    """Once the event has started, `field` is in the order of the seeds."""

    event: Event
    field: list[Participant]
    results: dict[int, FixtureResult]

    @classmethod
    async def load(cls, db: Db, event: Event) -> "EventState":
        field = await participants.of_event(db, event.id)
        return cls(event, field, await results.of_event(db, event.id))

    @cached_property
    def meetings(self) -> list[Meeting]:
        """Derive every fixture. There are none before the start, or for an event from a file."""
        if not (self.event.style and self.event.started_at):
            return []
        given = {n: each.outcome for n, each in self.results.items() if each.winner != NO_RESULT}
        return derive(self.event.style, len(self.field), given, self.dropped)

    @property
    def dropped(self) -> list[int]:
        """List the seeds who have left, in the order of leaving."""
        left = {each.dropped: seed for seed, each in enumerate(self.field) if each.dropped}
        return [left[order] for order in sorted(left)]

    @property
    def playable(self) -> list[Meeting]:
        if self.event.stage != "running":
            return []
        return [meeting for meeting in self.meetings if meeting.status is Status.PLAYABLE]

    @property
    def is_complete(self) -> bool:
        return self.event.ended_early or not any(meeting.is_open for meeting in self.meetings)

    @property
    def contenders(self) -> set[int]:
        """Find the seeds who have neither left nor been put out."""
        everyone = set(range(len(self.field)))
        remaining = everyone if self.event.style == "league" else still_in(self.meetings)
        return remaining.difference(self.dropped)

    @cached_property
    def placings(self) -> list[Placing]:
        return placings(self.meetings, len(self.field))

    @property
    def finishes(self) -> list[Finish]:
        """Give the placings as they are stored."""
        return [
            Finish(self.event.id, self.field[it.entrant].player_id, it.place, it.wins, it.losses)
            for it in self.placings
        ]

    def seeds_of(self, player_id: int) -> list[int]:
        """List a player's seeds, any still in use first. Only a merge gives one player two."""
        seeds = (seed for seed, each in enumerate(self.field) if each.root == player_id)
        return sorted(seeds, key=lambda seed: self.field[seed].dropped is not None)

    def playable_for(self, player_id: int, opponent_id: int | None = None) -> list[Meeting]:
        """List the fixtures that a player can play now, against anyone or against one opponent."""
        wanted = {player_id, opponent_id} - {None}
        return [it for it in self.playable if wanted <= set(self.players_of(it))]

    def players_of(self, meeting: Meeting) -> tuple[int, int]:
        return self.field[meeting.one].root, self.field[meeting.two].root

    def with_result(self, result: FixtureResult) -> "EventState":
        return replace(self, results=self.results | {result.fixture: result})

    def displaced_in(self, changed: "EventState") -> list[Meeting]:
        """List the fixtures here whose results would no longer stand in `changed`."""
        return [
            before
            for before, after in zip(self.meetings, changed.meetings, strict=True)
            if before.outcome
            and not after.outcome
            and changed.results[before.fixture.number].winner != NO_RESULT
        ]
