"""Trying Puyo Park's open choices on a ladder's own history."""

import math
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cache
from statistics import fmean, stdev
from typing import NamedTuple

from ratings import park
from ratings.loss import LATER_SHARE, log_loss
from ratings.match import Match, Player, in_played_order
from ratings.replay import replay

MIN_MATCHES = 200

# Choosing replays some dozens of times, so it starts at most this many matches back.
_MOST_TO_CHOOSE_ON = 20_000
_BASES = (10, 15, 25, 35, 50, 70, 100, 140, 200, 280, 400, 560, 800)
_CREDITS = (0, 0.1, 0.2, 0.3, 0.4, 0.5)
_STANDARD_ERRORS = 2
_SMALLEST_GAIN = 0.001


class Advice(NamedTuple):
    """The Puyo Park rules that would have predicted a ladder best, and by how much.

    `rules` is None when the best set found does not beat the current one by more than noise. The
    losses are mean log losses a game, over the later `matches` that had no part in choosing.
    """

    rules: park.Rules | None
    current_loss: float
    best_loss: float
    matches: int


def recommend(matches: Iterable[Match[Player]], current: park.Rules) -> Advice | None:
    """Choose rules on the first 70% of `matches` and judge them on the rest; None for too few."""
    history = in_played_order(matches)
    if len(history) < MIN_MATCHES:
        return None
    split = len(history) - round(len(history) * LATER_SHARE)
    best = _choose(history[:split], current)
    now, tuned = (list(_losses(history, rules, {}))[split:] for rules in (current, best))
    return Advice(best if _beats(tuned, now) else None, fmean(now), fmean(tuned), len(now))


def _choose(history: Sequence[Match[Player]], current: park.Rules) -> park.Rules:
    """Find the rules with the least loss. Each multiplier needs its own base, so its own search."""
    before = replay(history[:-_MOST_TO_CHOOSE_ON], current)
    opening = {player: rating.park for player, rating in before.items()}
    loss = cache(lambda rules: fmean(_losses(history[-_MOST_TO_CHOOSE_ON:], rules, opening)))
    starts = (replace(current, multiplier=multiplier) for multiplier in park.MULTIPLIERS)
    return min(current, *(_descend(start, loss) for start in starts), key=loss)


def _descend(rules: park.Rules, loss: Callable[[park.Rules], float]) -> park.Rules:
    while (better := min(rules, *_neighbours(rules), key=loss)) != rules:
        rules = better
    return rules


def _neighbours(rules: park.Rules) -> Iterator[park.Rules]:
    """Yield the rules that are one step away.

    The spread stays: it is only the scale of the numbers, and base / spread is what predicts.
    """
    scale = rules.spread / park.DEFAULT_RULES.spread
    bases = [float(f"{base * scale:.2g}") for base in _BASES]
    yield from (replace(rules, base=base) for base in _either_side(rules.base, bases))
    yield from (replace(rules, credit=credit) for credit in _either_side(rules.credit, _CREDITS))
    yield replace(rules, winner_may_lose=not rules.winner_may_lose)


def _either_side(value: float, choices: Sequence[float]) -> list[float]:
    below = [choice for choice in choices if choice < value]
    above = [choice for choice in choices if choice > value]
    return below[-1:] + above[:1]


def _losses(
    history: Iterable[Match[Player]], rules: park.Rules, opening: Mapping[Player, int]
) -> Iterator[float]:
    """Yield how badly the ratings before each match predicted its share of games or sets."""
    ratings = defaultdict(lambda: park.START, opening)
    park_change = park.changes(rules)
    for match in history:
        one, two = match.player1, match.player2
        score1, score2, set_length = match.evidence
        chance = park.expected_share(ratings[one], ratings[two], rules)
        if set_length > 1:
            # Judged on the sets that were reported, or the credit would mark its own work.
            chance = _set_chance(chance, set_length)
        yield (score1 * log_loss(chance) + score2 * log_loss(1 - chance)) / (score1 + score2)
        points = park_change(ratings[one] - ratings[two], match[3:])
        ratings[one] += points
        ratings[two] -= points


def _set_chance(game: float, length: int) -> float:
    """Give the chance to win a race to `length`, from that to take one game."""
    ending = total = game**length
    for conceded in range(1, length):
        ending *= (1 - game) * (length + conceded - 1) / conceded
        total += ending
    return min(total, 1)


def _beats(tuned: Sequence[float], current: Sequence[float]) -> bool:
    gains = [before - after for before, after in zip(current, tuned, strict=True)]
    noise = _STANDARD_ERRORS * stdev(gains) / math.sqrt(len(gains))
    return fmean(gains) > max(noise, _SMALLEST_GAIN)
