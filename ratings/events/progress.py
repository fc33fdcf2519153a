"""Where an event stands, worked out afresh from its draw and its results."""

from collections import Counter, defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

from ratings.events import divisions
from ratings.events.draw import Draw, Fixture, Section, Source
from ratings.events.meetings import NOBODY, UNKNOWN, Meeting, Outcome, PhaseState, Status, meet
from ratings.events.placings import Mark, Placing, overall
from ratings.events.qualifying import Qualifiers, qualifiers
from ratings.events.styles import STYLES


@dataclass(frozen=True)
class Progress:
    """An event's draw with its outcomes, by fixture, and all that follows from them.

    `dropped` is in the order of leaving. Such a player forfeits each fixture that they have left.
    Those who `dropped_late` left after qualifying, so the table that they came through stands.
    """

    draw: Draw
    outcomes: Mapping[int, Outcome]
    dropped: Sequence[int] = ()
    disqualified: Collection[int] = ()
    ended_early: bool = False
    dropped_late: Collection[int] = ()

    @cached_property
    def phases(self) -> list[PhaseState]:
        """Fill in the fixtures of each phase in turn."""
        left = {entrant: order for order, entrant in enumerate(self.dropped)}
        early = [entrant for entrant in self.dropped if entrant not in self.dropped_late]
        barred = {entrant for entrant in self.disqualified if entrant not in self.dropped_late}
        fixtures: defaultdict[int, list[Fixture]] = defaultdict(list)
        for fixture in self.draw.fixtures:
            fixtures[fixture.phase].append(fixture)
        phases: list[PhaseState] = []
        for phase in self.draw.phases:
            through = self._qualifiers_of(phases) if phase.role == "cut" else {}
            meetings = _fill_in(fixtures[phase.number], self.outcomes, left, through)
            has_ended = self.ended_early and STYLES[phase.style].HAS_TABLE
            phases.append(PhaseState(phase, meetings, early, barred, has_ended))
        return phases

    @cached_property
    def meetings(self) -> list[Meeting]:
        """List every fixture, in the order of their numbers."""
        every = (meeting for state in self.phases for meeting in state.meetings)
        return sorted(every, key=lambda meeting: meeting.fixture.number)

    @cached_property
    def qualifiers(self) -> dict[int, Qualifiers]:
        """Map each phase that leads to a cut to who goes through from it."""
        return self._qualifiers_of(self.phases)

    @cached_property
    def placings(self) -> list[Placing]:
        """Order a finished event, best first."""
        return overall([(state.phase, self.table(state.phase.number)) for state in self.phases])

    def table(self, phase: int) -> list[Placing]:
        """Order one phase's entrants, best first."""
        state = self.phases[phase]
        return STYLES[state.phase.style].placings(state)

    def promotion_order(self, phase: int) -> list[int]:
        """List a division's entrants by its table, but with any dropout last."""
        return sorted((it.entrant for it in self.table(phase)), key=lambda it: it in self.dropped)

    def marks(self, phase: int, promote: int) -> dict[int, Mark]:
        """Say which of a table's entrants go through, up or down, as it stands."""
        state = self.phases[phase]
        if found := self.qualifiers.get(phase):
            leading = qualifiers(state, self.table(phase), len(found.seats)).seats
            return {entrant: "through" for entrant in leading if entrant >= 0}
        if state.phase.role != "division":
            return {}
        up, down = divisions.movers([len(it.seeds) for it in self.draw.phases], phase, promote)
        order = self.promotion_order(phase)
        marks: dict[int, Mark] = dict.fromkeys(order[:up], "up")
        return marks | dict.fromkeys(order[len(order) - down :], "down")

    @property
    def is_complete(self) -> bool:
        return all(map(is_over, self.phases))

    @property
    def to_pair(self) -> list[PhaseState]:
        """List the phases that are waiting for their next round to be paired."""
        idle = (state for state in self.phases if not any(it.is_open for it in state.meetings))
        return [state for state in idle if not is_over(state)]

    @cached_property
    def contenders(self) -> set[int]:
        """Find the entrants who have neither left nor been put out."""
        remaining: set[int] = set()
        for state in self.phases:
            if (found := self.qualifiers.get(state.phase.number)) and is_over(state):
                remaining.update(found.tied)
            else:
                remaining |= STYLES[state.phase.style].still_in(state)
        return remaining.difference(self.dropped)

    def has_qualified(self, entrant: int) -> bool:
        return any(entrant in found.seats for found in self.qualifiers.values())

    def _qualifiers_of(self, phases: Sequence[PhaseState]) -> dict[int, Qualifiers]:
        if not any(phase.role == "cut" for phase in self.draw.phases):
            return {}
        every = (source for it in self.draw.fixtures for source in (it.one, it.two))
        found = {}
        for number, places in Counter(it.phase for it in every if it.kind == "place").items():
            if is_over(state := phases[number]):
                found[number] = qualifiers(state, STYLES[state.phase.style].placings(state), places)
            else:
                found[number] = Qualifiers([UNKNOWN] * places)
        return found


def is_over(state: PhaseState) -> bool:
    """Tell whether a phase has nothing left to be played or paired."""
    return state.ended_early or STYLES[state.phase.style].is_complete(state)


def _fill_in(
    fixtures: Sequence[Fixture],
    outcomes: Mapping[int, Outcome],
    left: Mapping[int, int],
    through: Mapping[int, Qualifiers],
) -> list[Meeting]:
    meetings: dict[int, Meeting] = {}

    def seated(source: Source) -> int:
        match source.kind:
            case "seed":
                return source.of
            case "winner":
                return meetings[source.of].winner
            case "loser":
                return meetings[source.of].loser
            case "place":
                return through[source.phase].seats[source.of]
        return NOBODY

    for fixture in fixtures:
        number, one, two = fixture.number, seated(fixture.one), seated(fixture.two)
        # Whoever came through the losers' side must win twice; the other, once.
        if fixture.section is Section.RESET and UNKNOWN != two == meetings[fixture.one.of].one:
            meetings[number] = Meeting(fixture, NOBODY, NOBODY, Status.SKIPPED, two, NOBODY)
        else:
            meetings[number] = meet(fixture, one, two, outcomes.get(number), left)
    return list(meetings.values())
