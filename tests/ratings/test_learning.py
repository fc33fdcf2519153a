"""The filter behind the forecast, against the textbook's and against made-up truths."""

import math
from datetime import timedelta

import numpy as np
import pytest

from ratings import Match
from ratings.forecast import (
    DEFAULT_CONSTANTS,
    Constants,
    fit_constants,
    forecast,
    learn_strengths,
    learning,
)
from tests.leagues import END, league


def by_the_book(matches, constants):
    """One dense Gaussian: the worths of experience and returning, the entry level, then players."""
    slot = {p: n for n, p in enumerate({p: 0 for m in matches for p in m[1:3]}, 3)}
    mean, covariance = np.zeros(len(slot) + 3), np.diag([0.05, 0.08, 0] + [0] * len(slot))
    played, last = dict.fromkeys(slot, 0), {}
    for at, one, two, won, lost, first_to, *_ in matches:
        passed = (at - max(last.values(), default=at)) / timedelta(days=365.25)
        covariance[[0, 2], [0, 2]] += 0.001 * passed, 0.002 * passed
        gap = np.zeros(len(mean))
        for player, sign in ((one, 1), (two, -1)):
            own, count = slot[player], played[player]
            if not count:
                enter = np.eye(len(mean))
                enter[own, 2] = 1
                mean, covariance = enter @ mean, enter @ covariance @ enter.T
                covariance[own, own] += constants.newcomer
            years = (at - last.get(player, at)) / timedelta(days=365.25)
            covariance[own, own] += constants.drift * years
            gap[[own, 0, 1]] += sign * np.array([1, math.log(1 + count / 5), count / (count + 1)])
            played[player], last[player] = count + 1, at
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
    skills = {player: np.eye(len(mean))[at] for player, at in slot.items()}
    for player, skill in skills.items():
        skill[:3] = math.log(1 + played[player] / 5), played[player] / (played[player] + 1), -1
    return skills, mean, covariance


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


def test_a_trial_does_not_learn_its_last_day(monkeypatch):
    """Nothing is predicted from it, and a file with no dates is all one day."""
    monkeypatch.setattr(learning.Skills, "learn", None)
    found = fit_constants([Match(END, "a", "b", 2, 1)] * 100)
    assert found == pytest.approx(DEFAULT_CONSTANTS, rel=0.2)
