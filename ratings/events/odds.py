"""Each entrant's chance of the title, by playing the rest of the event out many times."""

from collections.abc import Callable, Sequence

import numpy as np
from numpy.typing import NDArray

from ratings.events.layout import Half, Source
from ratings.events.placings import placings
from ratings.events.progress import NOBODY, Meeting
from ratings.forecast import Constants, Strength, win_chances
from ratings.weights import Floats

RUNS = 4000

# An entrant, or NOBODY, in each run.
Seats = NDArray[np.intp]
# Plays a meeting between those seats, and says in which runs the first of them won.
Play = Callable[[Meeting, Seats, Seats], NDArray[np.bool_]]


def title_chances(
    meetings: Sequence[Meeting],
    strengths: Sequence[Strength],
    constants: Constants,
    dropped: Sequence[int],
    formats: Sequence[int],
    seed: int,
) -> list[float]:
    """Give each entrant's share of the titles. `formats` has each fixture's race length."""
    random = np.random.default_rng(seed)
    chances = {
        first_to: _with_absentees(win_chances(strengths, first_to, constants), dropped)
        for first_to in set(formats)
    }

    def play(meeting: Meeting, one: Seats, two: Seats) -> NDArray[np.bool_]:
        return random.random(RUNS) < chances[formats[meeting.fixture.number]][one, two]

    if meetings[0].fixture.half is Half.LEAGUE:
        champions = _league_champions(meetings, len(strengths), play, random)
    else:
        champions = _bracket_champions(meetings, play)
    titles = np.bincount(champions[champions != NOBODY], minlength=len(strengths))
    shares: list[float] = (titles / RUNS).tolist()
    return shares


def _with_absentees(chances: Floats, dropped: Sequence[int]) -> Floats:
    """Row beats column. The last of each is NOBODY, who loses even to a player who has left."""
    chances = np.pad(chances, (0, 1))
    for absent in (*reversed(dropped), NOBODY):
        chances[:, absent], chances[absent, :] = 1, 0
    return chances


def _bracket_champions(meetings: Sequence[Meeting], play: Play) -> Seats:
    seats: dict[Source, Seats] = {}
    unbeaten_finalist = winner = np.full(RUNS, NOBODY)
    for meeting in meetings:
        fixture = meeting.fixture
        one, two = (
            seats[source] if source in seats else np.full(RUNS, seat)
            for source, seat in ((fixture.one, meeting.one), (fixture.two, meeting.two))
        )
        if meeting.outcome and not meeting.is_open:
            winner, loser = np.full(RUNS, meeting.winner), np.full(RUNS, meeting.loser)
        else:
            first_won = play(meeting, one, two)
            if fixture.half is Half.RESET:
                first_won &= two != unbeaten_finalist
            winner, loser = np.where(first_won, one, two), np.where(first_won, two, one)
        unbeaten_finalist = one
        seats[Source("winner", fixture.number)] = winner
        seats[Source("loser", fixture.number)] = loser
    return winner


def _league_champions(
    meetings: Sequence[Meeting], entrants: int, play: Play, random: np.random.Generator
) -> Seats:
    """Scores are not simulated: a tie goes by the game difference so far, and then by lot."""
    beat = np.zeros((RUNS, entrants, entrants), np.bool_)
    for meeting in meetings:
        one, two = meeting.one, meeting.two
        if meeting.is_open:
            beat[:, one, two] = play(meeting, np.full(RUNS, one), np.full(RUNS, two))
            beat[:, two, one] = ~beat[:, one, two]
        elif meeting.winner != NOBODY:
            beat[:, meeting.winner, meeting.loser] = True
    wins = beat.sum(axis=2)
    leading = wins == wins.max(axis=1, keepdims=True)
    among_leaders = (beat & leading[:, None, :]).sum(axis=2)
    so_far = np.array([each.game_difference for each in sorted(placings(meetings, entrants))])
    keys = so_far + random.random((RUNS, entrants)), among_leaders, wins
    champions: Seats = np.lexsort(keys)[:, -1]
    return champions
