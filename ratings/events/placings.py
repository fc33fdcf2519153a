"""Who finished where, and the stories in that."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from ratings.events.layout import Half
from ratings.events.progress import Meeting, Status
from ratings.systems import shared_ranks


class Placing(NamedTuple):
    """Forfeits count as wins and losses, but add no games. Byes count as nothing."""

    entrant: int
    place: int
    wins: int
    losses: int
    game_difference: int


def placings(meetings: Sequence[Meeting], entrants: int) -> list[Placing]:
    """Order a finished bracket, or a league at any stage, best first. Equals share a place."""
    wins = Counter(meeting.winner for meeting in meetings if meeting.beaten)
    losses = Counter(entrant for meeting in meetings for entrant in meeting.beaten)
    difference = _game_differences(meetings)
    is_league = meetings[0].fixture.half is Half.LEAGUE
    merit: dict[int, tuple[int, ...]]
    if is_league:
        among_tied = Counter(m.winner for m in meetings if m.beaten and wins[m.one] == wins[m.two])
        merit = {each: (wins[each], among_tied[each], difference[each]) for each in range(entrants)}
    else:
        merit = {each: (stage,) for each, stage in _stages_reached(meetings).items()}
    order = sorted(merit, key=lambda each: (merit[each], -each), reverse=True)
    found = []
    for each, place in zip(order, shared_ranks(merit[each] for each in order), strict=True):
        # A final that both players forfeit has no champion.
        if not is_league and each != meetings[-1].winner:
            place = max(place, 2)
        found.append(Placing(each, place, wins[each], losses[each], difference[each]))
    return found


def still_in(meetings: Sequence[Meeting]) -> set[int]:
    """Find the entrants who have a fixture to come."""
    seats = (seat for meeting in meetings if meeting.is_open for seat in (meeting.one, meeting.two))
    return {seat for seat in seats if seat >= 0}


def biggest_upset(meetings: Sequence[Meeting]) -> Meeting | None:
    """Find the played win by the player seeded furthest below their opponent."""
    upsets = (m for m in meetings if m.status is Status.PLAYED and m.winner > m.loser)
    return max(upsets, key=lambda m: (m.winner - m.loser, m.fixture.number), default=None)


def most_outdid_seed(best_first: Sequence[Placing]) -> Placing | None:
    """Find who finished the most steps above their seed's place. 5, 5, 7, 7 is two steps."""
    step_of = {place: step for step, place in enumerate(sorted({p.place for p in best_first}))}

    def gain(placing: Placing) -> int:
        return step_of[best_first[placing.entrant].place] - step_of[placing.place]

    best = max(best_first, key=gain)
    return best if gain(best) > 0 else None


def _game_differences(meetings: Sequence[Meeting]) -> Counter[int]:
    difference: Counter[int] = Counter()
    for meeting in meetings:
        if meeting.status is Status.PLAYED and meeting.outcome and meeting.outcome.scores:
            score1, score2 = meeting.outcome.scores
            difference[meeting.outcome.one] += score1 - score2
            difference[meeting.outcome.two] += score2 - score1
    return difference


def _stages_reached(meetings: Sequence[Meeting]) -> dict[int, int]:
    """How far each entrant got: the later the round that put them out, the higher."""
    rounds = dict.fromkeys((meeting.fixture.half, meeting.fixture.round) for meeting in meetings)
    stage_of_round = {each: stage for stage, each in enumerate(rounds)}
    # A loss in the winners' half of a double is worth the round that it leads to.
    stage_of_loss: dict[int, int] = {}
    for fixture in reversed([meeting.fixture for meeting in meetings]):
        stage = stage_of_loss.setdefault(
            fixture.number, stage_of_round[fixture.half, fixture.round]
        )
        for source in (fixture.one, fixture.two):
            if source.kind == "loser":
                stage_of_loss[source.of] = stage
    reached = {each: stage_of_loss[m.fixture.number] for m in meetings for each in m.beaten}
    if (champion := meetings[-1].winner) >= 0:
        reached[champion] = len(rounds)
    return reached
