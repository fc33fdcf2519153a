"""The forecast beside Glicko-2 and OpenSkill: `uv run python -m tests.benchmarks.forecast`."""

import argparse
import math
import time
from collections import defaultdict
from functools import cache
from statistics import fmean

import glicko2
from openskill.models import PlackettLuce

from ratings import backtest, park, tuning
from ratings.forecast import FITTED, forecast
from ratings.loss import log_loss
from tests.leagues import league
from tests.ratings.files import FOOTBALL, PUYO, read_matches

HISTORIES = {
    "puyo": lambda: read_matches(PUYO),
    "ft2": lambda: league(6000, 200, seed=11, formats=(2,), days=730),
    "club": lambda: league(1000, 25, seed=12, formats=(1, 2, 3, 5), days=365),
    "football": lambda: read_matches(FOOTBALL),
}
GLICKO_SCALE = 400 / math.log(10)


class Glicko:
    def __init__(self):
        self.players = defaultdict(glicko2.Player)

    def chance(self, match):
        one, two = self.players[match.player1], self.players[match.player2]
        variance = (one.rd**2 + two.rd**2) / GLICKO_SCALE**2
        gap = (one.rating - two.rating) / GLICKO_SCALE
        return 1 / (1 + math.exp(-gap / math.sqrt(1 + 3 * variance / math.pi**2)))

    def learn(self, match):
        one, two = self.players[match.player1], self.players[match.player2]
        result = 0.5 if match.score1 == match.score2 else float(match.score1 > match.score2)
        rating, deviation = one.rating, one.rd
        one.update_player([two.rating], [two.rd], [result])
        two.update_player([rating], [deviation], [1 - result])


class OpenSkill:
    def __init__(self):
        self.model = PlackettLuce()
        self.players = defaultdict(self.model.rating)

    def chance(self, match):
        return self.model.predict_win(self.teams(match))[0]

    def learn(self, match):
        after = self.model.rate(self.teams(match), scores=[match.score1, match.score2])
        [self.players[match.player1]], [self.players[match.player2]] = after

    def teams(self, match):
        return [[self.players[match.player1]], [self.players[match.player2]]]


def as_model(rival, days):
    """A rival learns match by match, but like the others it predicts a day from earlier days."""
    chances = {}
    for day in days:
        chances |= {match: rival.chance(match) for match in day}
        for match in day:
            rival.learn(match)
    return lambda question: chances[question.match]


def compare(matches):
    days = backtest.by_day(matches)
    asked = list(backtest.questions(days))
    rivals = {"glicko2": as_model(Glicko(), days), "openskill": as_model(OpenSkill(), days)}
    print(f"  {len(asked)} matches predicted")
    for name, model in (backtest.MODELS | rivals).items():
        score = backtest.score(name, model, asked)
        print(f"  {name:10} log loss {score.log_loss:.4f}  winner right {score.accuracy:.1%}")
    print_calibration(asked)


def print_calibration(asked):
    bands = defaultdict(list)
    for question in asked:
        chance = backtest.MODELS["forecast"](question)
        called = max(chance, 1 - chance)
        won = (chance >= 0.5) == (question.match.score1 > question.match.score2)
        bands[round(called, 1)].append((called, won))
    for _, calls in sorted(bands.items()):
        called, won = map(fmean, zip(*calls, strict=True))
        print(f"  called at {called:.1%}, won {won:.1%} of {len(calls)}")


def tune(matches):
    started = time.process_time()
    advice = tuning.recommend(matches, park.DEFAULT_RULES)
    print(f"  {advice} in {time.process_time() - started:.1f} s")


def earlier_questions(matches):
    """Questions from the first 70% of a history alone, less a run-in."""
    days = backtest.by_day(matches)
    days = days[: backtest.first_later_day(days) - 1]
    return list(backtest.questions(days, start=len(days) // 4))


def fitting_loss(question, constants):
    """Mostly the winner, but the score too, since that is also shown."""
    score = question.match.score1, question.match.score2
    expected = forecast(question.one.strength, question.two.strength, question.first_to, constants)
    chance = expected.win_chance if score[0] > score[1] else 1 - expected.win_chance
    return log_loss(chance) + 0.1 * log_loss(expected.scores[score])


def fit():
    short_sets = league(2000, 80, seed=1, formats=(1, 2), days=365)
    asked = earlier_questions(read_matches(PUYO)) + earlier_questions(short_sets)
    loss = cache(lambda constants: fmean(fitting_loss(q, constants) for q in asked))
    best = FITTED
    for factor in (1.5, 1.15, 1.04):
        while loss(better := min(nudged(best, factor), key=loss)) < loss(best) - 1e-4:
            best = better
    print(f"{best}: {loss(best):.5f} over {len(asked)} matches (now {loss(FITTED):.5f})")


def nudged(constants, factor):
    for name, value in constants._asdict().items():
        for changed in (value * factor, value / factor):
            yield constants._replace(**{name: float(f"{changed:.2g}")})


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("histories", nargs="*", help=f"of {', '.join(HISTORIES)} (default: all)")
    parser.add_argument("--fit", action="store_true", help="refit the forecast's constants")
    parser.add_argument("--tune", action="store_true", help="tune Puyo Park's rules instead")
    options = parser.parse_args()
    if options.fit:
        return fit()
    for name in options.histories or HISTORIES:
        print(name)
        try:
            (tune if options.tune else compare)(HISTORIES[name]())
        except FileNotFoundError as error:
            print(f"  skipped: there is no {error.filename}")
    return None


if __name__ == "__main__":
    main()
