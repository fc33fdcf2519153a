"""Where an event stands, worked out afresh from its draw and its results."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

from ratings.events.draw import Draw, Section, Source
from ratings.events.meetings import NOBODY, UNKNOWN, Meeting, Outcome, PhaseState, Status, meet
from ratings.events.placings import Placing
from ratings.events.styles import STYLES


@dataclass(frozen=True)
class Progress:
    """An event's draw with its outcomes, by fixture, and all that follows from them.

    `dropped` is in the order of leaving. Such a player forfeits each fixture that they have left.
    """

    draw: Draw
    outcomes: Mapping[int, Outcome]
    dropped: Sequence[int] = ()
    disqualified: Collection[int] = ()
    ended_early: bool = False

    @cached_property
    def meetings(self) -> list[Meeting]:
        """Fill in every fixture."""
        left = {entrant: order for order, entrant in enumerate(self.dropped)}
        meetings: list[Meeting] = []

        def seated(source: Source) -> int:
            match source.kind:
                case "winner":
                    return meetings[source.of].winner
                case "loser":
                    return meetings[source.of].loser
                case "seed":
                    return source.of
            return NOBODY

        for fixture in self.draw.fixtures:
            one, two = seated(fixture.one), seated(fixture.two)
            # Whoever came through the losers' side must win twice; the other, once.
            if fixture.section is Section.RESET and UNKNOWN != two == meetings[-1].one:
                meetings.append(Meeting(fixture, NOBODY, NOBODY, Status.SKIPPED, two, NOBODY))
            else:
                meetings.append(meet(fixture, one, two, self.outcomes.get(fixture.number), left))
        return meetings

    @cached_property
    def phases(self) -> list[PhaseState]:
        return [
            PhaseState(
                phase,
                [it for it in self.meetings if it.fixture.phase == phase.number],
                self.dropped,
                self.disqualified,
                self.ended_early,
            )
            for phase in self.draw.phases
        ]

    @cached_property
    def placings(self) -> list[Placing]:
        """Order a finished event, or a table at any stage, best first."""
        return [it for state in self.phases for it in STYLES[state.phase.style].placings(state)]

    @property
    def is_complete(self) -> bool:
        return self.ended_early or not any(meeting.is_open for meeting in self.meetings)

    @cached_property
    def contenders(self) -> set[int]:
        """Find the entrants who have neither left nor been put out."""
        remaining = (STYLES[state.phase.style].still_in(state) for state in self.phases)
        return set().union(*remaining).difference(self.dropped)
