"""What single and double elimination share."""

from collections.abc import Iterator, Sequence

import numpy as np

from ratings.events.draw import BYE, Fixture, RoundWriter, Section, Source, sources
from ratings.events.meetings import Meeting, PhaseState, Status
from ratings.events.placings import Placing, Tally
from ratings.events.simulation import Seats, Simulator, always


def add_tree(rounds: RoundWriter, section: Section, entrants: Sequence[Source]) -> list[list[int]]:
    """Add a tree that byes fill up to a power of two. Returns each round's fixtures."""
    depth = (len(entrants) - 1).bit_length()
    field = [entrants[seed] if seed < len(entrants) else BYE for seed in standard_order(depth)]
    added = []
    for _ in range(depth):
        added.append(rounds.add_round(section, field))
        field = sources("winner", added[-1])
    return added


def standard_order(rounds: int) -> list[int]:
    """Place the seeds so that the first meets the last, and the best two only in the final."""
    order = [0]
    for _ in range(rounds):
        last = 2 * len(order) - 1
        order = [each for seed in order for each in (seed, last - seed)]
    return order


def is_final(fixture: Fixture) -> bool:
    return fixture.rounds_left == 0


def ways_in(state: PhaseState, seed: int, first: int) -> Iterator[list[Fixture]]:
    """Offer each bye, beginning with the one that the lowest seed holds."""
    byes = [it for it in state.meetings if it.fixture.two == BYE and it.one not in state.dropped]
    for meeting in sorted(byes, key=lambda it: -it.one):
        yield [meeting.fixture._replace(two=Source("seed", seed))]


def still_in(state: PhaseState) -> set[int]:
    seats = (seat for it in state.meetings if it.is_open for seat in (it.one, it.two))
    return {seat for seat in seats if seat >= 0}


def placings(state: PhaseState) -> list[Placing]:
    """Order by the round of going out. Within one, those who played it come first."""
    tally, worth = Tally(state.meetings), _worth_of_losses(state.meetings)
    merit: dict[int, tuple[float, ...]] = {
        entrant: (worth[it.fixture.number], it.status is Status.PLAYED, tally.played[entrant] > 0)
        for it in state.meetings
        for entrant in it.beaten
    }
    if (champion := state.meetings[-1].winner) >= 0:
        merit[champion] = (len(state.meetings) + 1,)
    # A final that both players forfeit has no champion.
    return [
        it if it.entrant == champion else it._replace(place=max(it.place, 2))
        for it in tally.placings(merit)
    ]


def simulate(state: PhaseState, simulator: Simulator) -> Seats:
    seats = dict(simulator.qualified)
    unbeaten_finalist = winner = always(0)
    for meeting in state.meetings:
        fixture = meeting.fixture
        one, two = (
            seats[source] if source in seats else always(seat)
            for source, seat in ((fixture.one, meeting.one), (fixture.two, meeting.two))
        )
        if meeting.outcome and not meeting.is_open:
            winner, loser = always(meeting.winner), always(meeting.loser)
        else:
            first_won = simulator.play(meeting, one, two).first_won
            if fixture.section is Section.RESET:
                first_won &= two != unbeaten_finalist
            winner, loser = np.where(first_won, one, two), np.where(first_won, two, one)
        unbeaten_finalist = one
        seats[Source("winner", fixture.number)] = winner
        seats[Source("loser", fixture.number)] = loser
    return winner[:, None]


def _worth_of_losses(meetings: Sequence[Meeting]) -> dict[int, int]:
    """Score each fixture, for the placings, by how far its loser got: the later, the higher."""
    rounds = dict.fromkeys((it.fixture.section, it.fixture.round) for it in meetings)
    position = {each: number for number, each in enumerate(rounds)}
    # A loss on the winners' side of a double is worth the round that it leads to.
    worth: dict[int, int] = {}
    for fixture in reversed([meeting.fixture for meeting in meetings]):
        own = worth.setdefault(fixture.number, position[fixture.section, fixture.round])
        for source in (fixture.one, fixture.two):
            if source.kind == "loser":
                worth[source.of] = own
    return worth
