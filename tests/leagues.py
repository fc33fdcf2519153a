"""Seeded made-up leagues, from ordinary ones to the shapes that are hardest to rate."""

from datetime import UTC, datetime, timedelta

import numpy as np

from ratings import Match

END = datetime(2026, 12, 1, tzinfo=UTC)


def league(matches=300, players=20, seed=0, *, formats=(10, 20, 30), days=1095, end=END):
    """Races among players of unequal skill and activity, who lean to opponents of their level.

    Matches are oldest first, within `days` before `end`. Format 2 gives ft2 sets, and format 1
    single games. Skill drifts over the years and form varies from match to match.
    """
    rng = np.random.default_rng(seed)
    skill = np.sort(rng.normal(0, 0.8, players))
    drift = rng.normal(0, 0.25, players)
    one, two = _opponents(rng, matches, players)
    when = np.linspace(-1, 1, matches)
    gap = skill[one] - skill[two] + when * (drift[one] - drift[two]) + rng.normal(0, 0.2, matches)
    first_to = rng.choice(formats, matches)
    score1, score2 = _results(rng, 1 / (1 + np.exp(-gap)), first_to)
    columns = zip(*(c.tolist() for c in (one, two, score1, score2, first_to)), strict=True)
    return _dated(rng, list(columns), days, end)


def chain(players=200, seed=0):
    """Everyone meets only their two neighbours, so news travels slowly from end to end."""
    rng = np.random.default_rng(seed)
    return _shuffled(rng, [(n, n + 1, 30, int(rng.integers(5, 30))) for n in range(players - 1)])


def shut_outs(matches=400, players=80, seed=0):
    """The stronger player takes every game, so ratings never stop spreading."""
    rng = np.random.default_rng(seed)
    return _shuffled(rng, [(*sorted(pair), 30, 0) for pair in _pairs(rng, matches, players)])


def sparse(players=400, seed=0):
    """About two short matches a player: trees, small loops and many islands."""
    return league(players, players, seed, formats=(1, 2, 3, 5))


def islands(count=6, seed=0):
    """Clubs that never meet. The last is the largest."""
    return [
        match._replace(player1=f"{club}{match.player1}", player2=f"{club}{match.player2}")
        for club in range(count)
        for match in league(20 * (club + 1), 2 + 3 * club, (seed, club))
    ]


def marathons(matches=150, players=12, seed=0):
    """Fresh races to 999, where one match can double a rating in a single pass."""
    return league(matches, players, seed, formats=(999,), days=30)


def wild(matches=300, players=60, seed=0):
    """Scores of any size with no skill behind them, so results contradict each other."""
    rng = np.random.default_rng(seed)
    scores = (1000 ** rng.random((matches, 2))).astype(int) - [0, 1]
    pairs = _pairs(rng, matches, players)
    return _shuffled(rng, [(*p, *s) for p, s in zip(pairs, scores.tolist(), strict=True)])


def ancient(matches=600, players=40, seed=0):
    """A century of results, most of which weigh next to nothing."""
    return league(matches, players, seed, formats=(3,), days=36_500)


def uneven(matches=100, players=30, seed=0, *, long_share=0.5, days=36_500):
    """A century of 999-998 results among single games, so tight clusters hang by threads."""
    rng = np.random.default_rng(seed)
    pairs = _pairs(rng, matches, players)
    scores = [(999, 998) if long else (1, 0) for long in rng.random(matches) < long_share]
    return _dated(rng, [(*p, *s) for p, s in zip(pairs, scores, strict=True)], days, END)


def pecking_order(matches=150, players=21, seed=0):
    """Everyone only ever beats the next player down, which leaves the path very unstable."""
    ages = np.random.default_rng(seed).uniform(0, 30, matches).tolist()
    winners = [number % (players - 1) for number in range(matches)]
    return [
        Match(END - timedelta(days), winner, winner + 1, 1, 0)
        for winner, days in zip(winners, ages, strict=True)
    ]


def mirrored(pairs=40, players=20, seed=0):
    """Each lopsided result is followed at once by its mirror, so only their order counts."""
    rng = np.random.default_rng(seed)
    results = [(*pair, 30, int(rng.integers(6))) for pair in _pairs(rng, pairs, players)]
    return [
        each
        for match in _dated(rng, results, 30, END)
        for each in (match, match._replace(player1=match.player2, player2=match.player1))
    ]


def one_match(seed=0):
    rng = np.random.default_rng(seed)
    return _shuffled(rng, [(0, 1, 30, int(rng.integers(0, 3)))])


HARD_SHAPES = (chain, shut_outs, sparse, islands, marathons, wild, ancient, one_match)


def _opponents(rng, matches, players):
    activity = rng.lognormal(0, 1, players)
    one, near, far = rng.choice(players, (3, matches), p=activity / activity.sum())
    two = np.where(abs(near - one) < abs(far - one), near, far)
    return one, np.where(two == one, (one + 1) % players, two)


def _pairs(rng, matches, players):
    return [rng.choice(players, 2, replace=False).tolist() for _ in range(matches)]


def _results(rng, game_chance, first_to):
    """Play the races out. An ft2 match is a race to 1, 2 or 3 sets."""
    set_chance = game_chance**2 * (3 - 2 * game_chance)
    chance = np.where(first_to == 2, set_chance, game_chance)
    target = np.where(first_to == 2, rng.integers(1, 4, len(chance)), first_to)
    score1, score2 = np.zeros((2, len(chance)), int)
    while (playing := np.maximum(score1, score2) < target).any():
        won = rng.random(len(chance)) < chance
        score1 += playing & won
        score2 += playing & ~won
    return score1, score2


def _shuffled(rng, results):
    return _dated(rng, [results[i] for i in rng.permutation(len(results))], 730, END)


def _dated(rng, results, days, end):
    ages = np.sort(rng.integers(1, days * 86_400, len(results)))[::-1].tolist()
    names = [f"p{number}" for number in range(max((max(r[:2]) for r in results), default=0) + 1)]
    return [
        Match(end - timedelta(seconds=age), names[one], names[two], *rest)
        for age, (one, two, *rest) in zip(ages, results, strict=True)
    ]
