"""Where an event stands, worked out afresh from its results."""

from collections.abc import Mapping, Sequence
from enum import Enum, auto
from typing import NamedTuple

from ratings.events.layout import Fixture, Half, Source, Style, layout

# In place of an entrant: a seat that will stay empty, and one that is not filled yet.
NOBODY = -1
UNKNOWN = -2


class Outcome(NamedTuple):
    """What was reported or ruled for a fixture between `one` and `two`.

    The winner is NOBODY if both forfeited, and UNKNOWN while the report awaits confirmation.
    A forfeit has no scores.
    """

    one: int
    two: int
    winner: int
    scores: tuple[int, int] | None = None

    def score_of(self, entrant: int) -> int | None:
        if not self.scores:
            return None
        first, second = self.scores
        return first if entrant == self.one else second


class Status(Enum):
    WAITING = auto()
    PLAYABLE = auto()
    REPORTED = auto()
    PLAYED = auto()
    FORFEITED = auto()
    # A bye, or a reset that is not needed.
    SKIPPED = auto()


class Meeting(NamedTuple):
    """A fixture with its players. `outcome` is the one given for it, if that is in use."""

    fixture: Fixture
    one: int
    two: int
    status: Status
    winner: int = UNKNOWN
    loser: int = UNKNOWN
    outcome: Outcome | None = None

    @property
    def is_open(self) -> bool:
        return self.status in (Status.WAITING, Status.PLAYABLE, Status.REPORTED)

    @property
    def beaten(self) -> list[int]:
        """Those who take a loss from it."""
        if self.status not in (Status.PLAYED, Status.FORFEITED):
            return []
        return [entrant for entrant in (self.one, self.two) if entrant != self.winner]

    def has(self, entrant: int) -> bool:
        return entrant in (self.one, self.two)

    def opponent_of(self, entrant: int) -> int:
        return self.two if entrant == self.one else self.one


def derive(
    style: Style, entrants: int, outcomes: Mapping[int, Outcome], dropped: Sequence[int] = ()
) -> list[Meeting]:
    """Fill in every fixture. An outcome between other players than its fixture's is left unused.

    `dropped` is in the order of leaving. Such a player goes on through the bracket and forfeits
    each match. Of two, the one who left first forfeits, as they would have at the time: so a
    later drop never changes what has already happened.
    """
    left = {entrant: order for order, entrant in enumerate(dropped)}
    meetings: list[Meeting] = []

    def seated(source: Source) -> int:
        if source.kind == "seed":
            return source.of if source.of < entrants else NOBODY
        earlier = meetings[source.of]
        return earlier.winner if source.kind == "winner" else earlier.loser

    for fixture in layout(style, entrants):
        one, two = seated(fixture.one), seated(fixture.two)
        # Whoever came through the losers' half must win twice; the other, once.
        if fixture.half is Half.RESET and two != UNKNOWN and two == meetings[-1].one:
            meetings.append(Meeting(fixture, NOBODY, NOBODY, Status.SKIPPED, two, NOBODY))
        else:
            meetings.append(_meet(fixture, one, two, outcomes.get(fixture.number), left))
    return meetings


def _meet(
    fixture: Fixture, one: int, two: int, outcome: Outcome | None, left: Mapping[int, int]
) -> Meeting:
    if NOBODY in (one, two):
        return Meeting(fixture, one, two, Status.SKIPPED, two if one == NOBODY else one, NOBODY)
    if UNKNOWN in (one, two):
        return Meeting(fixture, one, two, Status.WAITING)
    if outcome and {outcome.one, outcome.two} == {one, two}:
        if outcome.winner == UNKNOWN:
            return Meeting(fixture, one, two, Status.REPORTED, outcome=outcome)
        status = Status.PLAYED if outcome.scores else Status.FORFEITED
        loser = {one: two, two: one}.get(outcome.winner, NOBODY)
        return Meeting(fixture, one, two, status, outcome.winner, loser, outcome)
    if one in left or two in left:
        loser, winner = sorted((one, two), key=lambda entrant: left.get(entrant, len(left)))
        return Meeting(fixture, one, two, Status.FORFEITED, winner, loser)
    return Meeting(fixture, one, two, Status.PLAYABLE)
