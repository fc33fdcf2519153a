"""An event, its participants and their results."""

from dataclasses import dataclass
from datetime import datetime
from typing import Literal, NamedTuple

from ratings.events.layout import Fixture, Style
from ratings.events.progress import Outcome

Stage = Literal["signup", "running", "finished", "cancelled"]
Review = Literal["to_ask", "asked", "kept"]

# In place of a winner: the fixture's match has been taken back, or no longer fits it.
NO_RESULT = -3


@dataclass(frozen=True, slots=True)
class Event:
    """One that came from a file has no `style`. With no `first_to`, any decided score fits."""

    id: int
    ladder_id: int
    name: str
    style: Style | None
    first_to: int | None
    finals_first_to: int | None
    stage: Stage
    size: int
    started_at: datetime | None
    finished_at: datetime | None
    ended_early: bool
    seeds_moved: bool
    channel_id: int | None
    message_id: int | None
    language: str | None
    announced: str | None

    def format_of(self, fixture: Fixture) -> int | None:
        """Give the race length of one of the event's fixtures."""
        return self.finals_first_to if fixture.is_final and self.finals_first_to else self.first_to


class Participant(NamedTuple):
    """`player_id` is who entered, and `root` is whom they count as now."""

    player_id: int
    root: int
    seed: int | None
    dropped: int | None


class FixtureResult(NamedTuple):
    """What a fixture was given: a match or, with no `match_id`, a forfeit.

    `winner` and the scores are as the bracket has them. Where the log says otherwise and later
    results rest on this one, the log's winner is the `challenger`.
    """

    fixture: int
    seed1: int
    seed2: int
    match_id: int | None
    winner: int
    score1: int | None = None
    score2: int | None = None
    challenger: int | None = None
    review: Review | None = None
    retracted: bool = False

    @property
    def outcome(self) -> Outcome:
        if self.score1 is None or self.score2 is None:
            return Outcome(self.seed1, self.seed2, self.winner)
        return Outcome(self.seed1, self.seed2, self.winner, (self.score1, self.score2))


class Finish(NamedTuple):
    """Where a player placed in a finished event."""

    event_id: int
    player_id: int
    place: int
    wins: int
    losses: int
