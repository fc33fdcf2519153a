"""The filter behind the forecast, against the textbook's and against made-up truths."""

import math
from datetime import timedelta

import numpy as np
import pytest

from ratings import Match
from ratings.forecast import (
    DEFAULT_CONSTANTS,
    UNKNOWN,
    Constants,
    fit_constants,
    forecast,
    learn_strengths,
    learning,
    race,
)
from ratings.forecast.skills import Skills
from tests.leagues import END, league


def by_the_book(matches, constants):
    """One dense Gaussian: the worths of experience and returning, the entry level, then players."""
    slot = {p: n for n, p in enumerate({p: 0 for m in matches for p in m[1:3]}, 3)}
    mean, covariance = np.zeros(len(slot) + 3), np.diag([0.05, 0.08, 0] + [0] * len(slot))
    played, last, spread = dict.fromkeys(slot, 0), {}, constants.newcomer + constants.peers

    def skill(player):
        weights, count = np.zeros(len(mean)), played[player]
        weights[[slot[player], 0, 1]] = 1, math.log(1 + count / 5), count / (count + 1)
        return weights

    for at, one, two, won, lost, first_to, *_ in matches:
        passed = (at - max(last.values(), default=at)) / timedelta(days=365.25)
        covariance[0, 0] += 0.001 * passed
        covariance[2, 2] += 0.001 * [played[one], played[two]].count(0)
        for player, other in sorted([(one, two), (two, one)], key=lambda pair: -played[pair[0]]):
            own = slot[player]
            if not played[player]:
                likeness = constants.peers / spread if other in last else 0
                enter = np.eye(len(mean))
                enter[own] = likeness * skill(other) + (1 - likeness) * enter[2]
                mean, covariance = enter @ mean, enter @ covariance @ enter.T
                covariance[own, own] += spread * (1 - likeness**2)
            years = (at - last.get(player, at)) / timedelta(days=365.25)
            covariance[own, own] += constants.drift * years
            last[player] = at
        gap = skill(one) - skill(two)
        played[one], played[two] = played[one] + 1, played[two] + 1
        before, variance = gap @ mean, gap @ covariance @ gap + constants.form
        odds = before + math.sqrt(variance) * np.linspace(-8, 8, 4001)
        chance = 1 / (1 + np.exp(-odds))
        chance = chance**2 * (3 - 2 * chance) if first_to == 2 else chance
        weights = (
            np.exp(-((odds - before) ** 2) / 2 / variance) * chance**won * (1 - chance) ** lost
        )
        gain = covariance @ gap / variance
        mean += gain * (np.average(odds, weights=weights) - before)
        covariance -= np.outer(gain, gain) * (variance - np.cov(odds, aweights=weights, ddof=0))
        for player, lead in (one, before), (two, -before):
            if earlier := played[player] - 1:
                mean[slot[player]] -= lead * constants.peers / spread * 0.2 / (earlier + 5)
    return {player: skill(player) - np.eye(len(mean))[2] for player in slot}, mean, covariance


def test_strengths_are_those_of_a_plain_kalman_filter():
    matches = league(130, 9, formats=(1, 2, 5, 30))
    skills, mean, covariance = by_the_book(matches, DEFAULT_CONSTANTS)
    found = learn_strengths(matches, DEFAULT_CONSTANTS)
    in_order = np.array([skills[player] for player in found])
    joint = in_order @ covariance @ in_order.T
    for slot, strength in enumerate(found.values()):
        assert math.log(strength.rating) == pytest.approx(in_order[slot] @ mean, abs=1e-3)
        own_row = [*strength.covariances, 1 / strength.certainty]
        assert own_row == pytest.approx(joint[slot, : slot + 1], abs=1e-3)


def test_neither_side_of_a_row_is_favoured():
    matches = league(300, 12, formats=(2, 10))
    turned = [Match(at, two, one, lost, won, ft) for at, one, two, won, lost, ft, *_ in matches]
    assert fit_constants(turned) == pytest.approx(fit_constants(matches), rel=1e-3)
    ours, theirs = (learn_strengths(each, DEFAULT_CONSTANTS) for each in (matches, turned))
    assert [theirs[p].rating for p in ours] == pytest.approx(
        [s.rating for s in ours.values()], 1e-3
    )


def test_two_clubs_that_never_meet_are_compared_with_less_confidence():
    results = [("a", "b", 30, 15), ("c", "d", 30, 15)] * 20
    found = learn_strengths([Match(END, *result) for result in results], DEFAULT_CONSTANTS)
    at_home, away = (forecast(found["a"], found[p], 30).win_chance for p in "bd")
    assert at_home > 0.9 > 0.75 > away > 0.5


def test_one_match_between_clubs_moves_every_member():
    results = [("a", "b", 30, 30), ("c", "d", 30, 30)] * 20 + [("a", "c", 30, 10)]
    found = learn_strengths([Match(END, *result) for result in results], DEFAULT_CONSTANTS)
    assert found["b"].rating / found["d"].rating == pytest.approx(3, rel=0.2)


def test_players_beyond_the_room_are_still_known(monkeypatch):
    matches = league(600, 40)
    roomy = learn_strengths(matches, DEFAULT_CONSTANTS)
    monkeypatch.setattr(learning, "_ROOM", 10)
    cramped = learn_strengths(matches, DEFAULT_CONSTANTS)
    assert sum(strength.slot is not None for strength in cramped.values()) == 10
    logs = np.log([[each[p].rating for p in roomy] for each in (roomy, cramped)])
    assert np.corrcoef(logs)[0, 1] > 0.95


def test_being_set_aside_does_not_move_a_skill():
    """Others go on to show that experience is worth much, but `a` has gained no more of it."""
    skills = Skills([DEFAULT_CONSTANTS], room=2)
    for one, two in ["ab"] * 20 + ["cd"]:
        skills.learn(Match(END, one, two, 30, 30))
    [[before]], _ = skills.joint(["a"])
    for number in range(40):
        skills.learn(Match(END, "c", number, 30, 30 - number // 2))
    [[idle, debutant]], _ = skills.joint(["a", "new"])
    assert debutant == 0 and idle == pytest.approx(before, abs=0.1)


def test_a_scores_surprise_compares_choices_as_their_forecasts_do():
    choices = [Constants(0.2, 0, 0.05, 1), Constants(3, 0, 0.5, 0.1)]
    surprises = Skills(choices, room=2).learn(Match(END, "a", "b", 10, 3))
    narrow, wide = (race(0, 2 * it.newcomer + it.form, 10).scores[10, 3] for it in choices)
    assert surprises[0] - surprises[1] == pytest.approx(math.log(wide / narrow), abs=0.01)


def open_ladder(meet_their_like, seed=2):
    """Each day has a debut and three other matches. Debutants average 1 below the founders."""
    rng = np.random.default_rng(seed)
    skills, matches = rng.normal(0, 1, 30).tolist(), []
    for day in range(300):
        skills.append(rng.normal(-1, 1))
        new = len(skills) - 1
        rivals = sorted(rng.permutation(new)[:8], key=lambda it: abs(skills[it] - skills[new]))
        first = rivals[0] if meet_their_like else rng.integers(new)
        for one, two in (new, int(first)), *rng.permutation(new)[:6].reshape(3, 2).tolist():
            won = int(rng.binomial(19, 1 / (1 + math.exp(skills[two] - skills[one]))))
            matches.append(Match(END + timedelta(day), one, two, won, 19 - won))
    return matches


def test_a_ladder_learns_whether_debutants_meet_their_like():
    matched, drawn = (fit_constants(open_ladder(alike)) for alike in (True, False))
    assert matched.peers > 2 * matched.newcomer and drawn.peers < drawn.newcomer / 3
    assert drawn.newcomer + drawn.peers == pytest.approx(1, rel=0.4)


@pytest.mark.parametrize(("peers", "share"), [(0, 0), (3, 3 / 4 * 0.2 / 6)])
def test_a_second_opponent_pulls_a_skill_only_where_players_meet_their_like(peers, share):
    """0-0 is no evidence, and both have as much experience, so only the pull moves their gap."""
    skills, gaps = Skills([Constants(1, 0, 0.1, peers)], room=2), []
    for score in (30, 5), (0, 0):
        skills.learn(Match(END, "a", "b", *score))
        [[one, two]], _ = skills.joint(["a", "b"])
        gaps.append(one - two)
    assert gaps[1] / gaps[0] == pytest.approx(1 - 2 * share, abs=1e-4)


def test_a_debutant_is_expected_to_do_as_earlier_ones_did():
    """The founders play on evenly, and each of 60 debutants takes a third of the games from one."""
    matches = []
    for day in range(60):
        one, two = (f"founder {(day + n) % 5}" for n in (0, 1))
        matches.append(Match(END + timedelta(day), one, two, 15, 15))
        matches.append(Match(END + timedelta(day), one, day, 20, 10))
    constants = fit_constants(matches)
    founder = learn_strengths(matches, constants)["founder 0"]
    assert forecast(UNKNOWN, founder, 1, constants).win_chance == pytest.approx(1 / 3, abs=0.05)


def scene(constants, seed):
    """Races to 10 among 60 players over six years, drawn from the model itself."""
    rng = np.random.default_rng(seed)
    skill, matches = rng.normal(0, math.sqrt(constants.newcomer), 60), []
    for week in range(300):
        skill += rng.normal(0, math.sqrt(constants.drift / 52), 60)
        for one, two in rng.permutation(60)[:16].reshape(8, 2).tolist():
            odds = skill[one] - skill[two] + rng.normal(0, math.sqrt(constants.form))
            won = rng.random(19) < 1 / (1 + math.exp(-odds))
            games = won[: np.argmax(np.maximum(won.cumsum(), (~won).cumsum()) == 10) + 1]
            score = int(games.sum()), int((~games).sum())
            matches.append(Match(END + timedelta(weeks=week), one, two, *score, 10))
    return matches


def test_constants_follow_the_ladder():
    steady, restless = (
        fit_constants(scene(Constants(1, drift, 0.05), 1)) for drift in (0.003, 0.3)
    )
    assert steady.drift < 0.03 and restless.drift > 0.1


@pytest.mark.parametrize("matches", [[], league(49, 6)])
def test_a_new_ladder_has_the_defaults(matches):
    assert fit_constants(matches) == DEFAULT_CONSTANTS
    assert len(learn_strengths(matches, DEFAULT_CONSTANTS)) == (6 if matches else 0)


@pytest.mark.parametrize("score", [(999, 0), (999, 998)])
def test_extreme_scores_keep_a_forecast_finite(score):
    matches = [Match(END + timedelta(n), n % 7, n % 7 + 1, *score) for n in range(200)]
    constants = fit_constants(matches)
    found = learn_strengths(matches, constants)
    assert 0.49 < forecast(found[0], found[7], 30, constants).win_chance <= 1


@pytest.mark.parametrize("constants", [Constants(2, 0, 0), Constants(2, 0.04, 1e-4)])
def test_a_ladder_with_no_form_learns_the_share_of_games(constants):
    found = learn_strengths([Match(END, "a", "b", 300, 200)] * 300, constants)
    assert found["a"].rating / found["b"].rating == pytest.approx(300 / 200, rel=0.01)


def test_a_file_with_no_dates_is_tuned_by_its_scores():
    """It is all one day, so no winner can be predicted from the day before."""
    steady, streaky = (
        fit_constants([m._replace(played_at=END) for m in scene(Constants(1, 0, form), 1)[:600]])
        for form in (0.02, 1)
    )
    assert steady.form < 0.1 and streaky.form == pytest.approx(1, rel=0.4)
