"""Properties of every size of event, with seeded random results and drops."""

import random
from collections import Counter
from itertools import combinations

import pytest

from ratings.events.layout import Half, standard_order
from ratings.events.odds import title_chances
from ratings.events.placings import biggest_upset, most_outdid_seed, placings, still_in
from ratings.events.progress import NOBODY, Outcome, Status, derive
from ratings.forecast import DEFAULT_CONSTANTS, UNKNOWN, Strength, forecast


def playable(meetings):
    return [meeting for meeting in meetings if meeting.status is Status.PLAYABLE]


def play_out(style, size, winner_of):
    outcomes = {}
    while due := playable(meetings := derive(style, size, outcomes)):
        for it in due:
            winner = winner_of(it)
            scores = (2, 1) if winner == it.one else (1, 2)
            outcomes[it.fixture.number] = Outcome(it.one, it.two, winner, scores)
    return meetings


@pytest.mark.parametrize("style", ["single", "double"])
def test_brackets_of_every_size_run_to_a_champion(style):
    lives = {"single": 1, "double": 2}[style]
    for size in range(2, 65):
        chance, outcomes, dropped, settled = random.Random(size), {}, [], {}
        while due := playable(meetings := derive(style, size, outcomes, dropped)):
            seated = [seat for meeting in due for seat in (meeting.one, meeting.two)]
            assert len(seated) == len(set(seated)) and not set(seated) & set(dropped)
            losses = Counter(entrant for meeting in meetings for entrant in meeting.beaten)
            assert still_in(meetings) == {each for each in range(size) if losses[each] < lives}
            assert all(meetings[number] == was for number, was in settled.items())
            settled = {m.fixture.number: m for m in meetings if m.beaten}
            for it in chance.sample(due, (len(due) + 1) // 2):
                outcome = Outcome(it.one, it.two, chance.choice([it.one, it.two]), (1, 1))
                outcomes[it.fixture.number] = outcome
            if chance.random() < 0.3:
                dropped.append(chance.choice(sorted(still_in(meetings) - set(dropped))))
        assert not any(meeting.is_open for meeting in meetings)
        champion, *others = placings(meetings, size)
        assert champion.place == 1 and champion.losses < lives
        assert [each.losses for each in others] == [lives] * (size - 1)


@pytest.mark.parametrize("style", ["single", "double"])
def test_brackets_of_every_size_stay_sound_through_corrections(style):
    lives = {"single": 1, "double": 2}[style]
    for size in range(2, 65):
        chance, outcomes, corrections = random.Random(-size), {}, 4
        while due := playable(meetings := derive(style, size, outcomes)):
            seated = [seat for meeting in due for seat in (meeting.one, meeting.two)]
            assert len(seated) == len(set(seated))
            for it in due:
                winner = chance.choice([it.one, it.two])
                outcomes[it.fixture.number] = Outcome(it.one, it.two, winner, (1, 1))
            if corrections and chance.random() < 0.5:
                corrections -= 1
                wrong = outcomes.pop(number := chance.choice(sorted(outcomes)))
                if chance.random() < 0.5:
                    one, two, winner, scores = wrong
                    outcomes[number] = Outcome(one, two, two if winner == one else one, scores)
        champion, *others = placings(meetings, size)
        assert champion.losses < lives and [it.losses for it in others] == [lives] * (size - 1)


@pytest.mark.parametrize(
    ("style", "places"),
    [
        ("single", [1, 2, 3, 3, 5, 5, 5, 5, 9, 9, 9, 9, 9]),
        ("double", [1, 2, 3, 4, 5, 5, 7, 7, 9, 9, 9, 9, 13]),
        ("league", list(range(1, 14))),
    ],
)
def test_when_the_better_seed_always_wins_everyone_places_by_seed(style, places):
    meetings = play_out(style, 13, lambda it: min(it.one, it.two))
    table = placings(meetings, 13)
    assert [(each.entrant, each.place) for each in table] == list(enumerate(places))
    assert biggest_upset(meetings) is None and most_outdid_seed(table) is None


def test_the_first_seed_meets_the_last_and_byes_go_to_the_best():
    assert standard_order(3) == [0, 7, 3, 4, 1, 6, 2, 5]
    first_round = [m for m in derive("single", 5, {}) if m.fixture.round == 1]
    assert sorted(m.winner for m in first_round if m.has(NOBODY)) == [0, 1, 2]


@pytest.mark.parametrize(("size", "clean_rounds"), [(8, 2), (16, 3), (32, 4), (64, 5)])
def test_the_losers_half_puts_off_rematches(size, clean_rounds):
    for seed in range(20):
        chance, met = random.Random(seed), set()
        for it in play_out("double", size, lambda it, c=chance: c.choice([it.one, it.two])):
            pair = frozenset((it.one, it.two))
            if it.fixture.half is Half.LOSERS and it.fixture.round <= clean_rounds:
                assert pair not in met
            met.add(pair)


def test_a_reset_is_played_only_if_the_unbeaten_finalist_loses():
    def underdog_takes_the_grand_final(it):
        return it.two if it.fixture.half is Half.GRAND_FINAL else min(it.one, it.two)

    assert play_out("double", 4, lambda it: min(it.one, it.two))[-1].status is Status.SKIPPED
    reset = play_out("double", 4, underdog_takes_the_grand_final)[-1]
    assert (reset.status, reset.winner, reset.loser) == (Status.PLAYED, 0, 1)


def test_a_final_that_both_forfeit_has_no_champion():
    meetings = derive("single", 2, {0: Outcome(0, 1, NOBODY)})
    assert [each.place for each in placings(meetings, 2)] == [2, 2]


def test_every_pair_of_a_league_meets_once():
    for size in range(2, 33):
        pairs = [(meeting.one, meeting.two) for meeting in derive("league", size, {})]
        assert sorted(pairs) == list(combinations(range(size), 2))


def test_a_league_goes_by_wins_then_wins_among_the_tied_then_game_difference():
    def table(*scores):
        pairs = enumerate(zip(combinations(range(4), 2), scores, strict=True))
        outcomes = {n: Outcome(a, b, a if s[0] > s[1] else b, s) for n, ((a, b), s) in pairs}
        return [each.entrant for each in placings(derive("league", 4, outcomes), 4)]

    # 0 and 1 have two wins each, and 1 beat 0, whose game difference is far better.
    assert table((9, 10), (10, 0), (10, 0), (10, 9), (9, 10), (10, 9)) == [1, 0, 2, 3]
    # 0, 1 and 2 beat each other in a ring.
    assert table((10, 9), (0, 10), (10, 0), (10, 9), (10, 0), (10, 0)) == [2, 1, 0, 3]


def test_the_stories_are_the_widest_upset_and_the_longest_climb():
    meetings = play_out("single", 8, lambda it: 7 if it.has(7) else min(it.one, it.two))
    assert (biggest_upset(meetings).winner, biggest_upset(meetings).loser) == (7, 0)
    assert most_outdid_seed(placings(meetings, 8)).entrant == 7


@pytest.mark.parametrize("style", ["single", "double", "league"])
def test_title_chances_follow_from_the_forecast(style):
    strengths = [Strength(1.5, 3), Strength(1, 3)]
    p = forecast(*strengths, 3).win_chance
    meetings = derive(style, 2, {})
    # In a double the title is a race to two matches.
    expected = p * p * (3 - 2 * p) if style == "double" else p
    chances = title_chances(meetings, strengths, DEFAULT_CONSTANTS, [], [3] * len(meetings), seed=1)
    assert chances == pytest.approx([expected, 1 - expected], abs=0.025)


@pytest.mark.parametrize("style", ["single", "double", "league"])
def test_title_chances_are_seeded_and_leave_out_those_who_left(style):
    meetings = derive(style, 6, {}, dropped=[0])
    first, again = (
        title_chances(meetings, [UNKNOWN] * 6, DEFAULT_CONSTANTS, [0], [2] * 20, seed=5)
        for _ in "12"
    )
    assert first == again and first[0] == 0 and sum(first) == pytest.approx(1) and all(first[1:])
