"""Scoring forecasts on a history: each of its later days is predicted from the days before."""

import math
from collections import Counter
from collections.abc import Callable, Container, Iterable, Iterator, Sequence
from typing import Generic, NamedTuple

from ratings import elo, park
from ratings.forecast import UNKNOWN, Constants, Strength, fit_constants, forecast, race
from ratings.forecast.learning import Learner, one_thread, race_of
from ratings.loss import LATER_SHARE, log_loss
from ratings.match import Match, Player, by_day
from ratings.replay import NEWCOMER, Rating, play


class Known(NamedTuple):
    """A player's strength, ratings and number of matches, from the days before a question."""

    strength: Strength
    rating: Rating
    matches: int


_DEBUTANT = Known(UNKNOWN, NEWCOMER, 0)


class Question(NamedTuple, Generic[Player]):
    """A match to be predicted, with what was known of its players the day before."""

    match: Match[Player]
    one: Known
    two: Known
    constants: Constants


class Score(NamedTuple):
    """How well one model predicted a history's later matches."""

    model: str
    matches: int
    log_loss: float
    accuracy: float


Model = Callable[[Question[Player]], float]
Progress = Callable[[Sequence[int]], Iterable[int]]


def backtest(matches: Iterable[Match[Player]], progress: Progress = iter) -> list[Score]:
    """Score each model on the last 30% of `matches`; give no scores if nothing can be predicted.

    `progress` wraps the sequence of days, as `rich.progress.track` does.
    """
    asked = questions(by_day(matches), progress)
    if not asked:
        return []
    return [score(name, model, asked) for name, model in MODELS.items()]


def first_later_day(days: Sequence[Sequence[Match[Player]]]) -> int:
    """Find the position of the first day that lies wholly within the last 30% of the matches."""
    left = sum(map(len, days)) * (1 - LATER_SHARE)
    for position, day in enumerate(days):
        if left <= 0:
            return position
        left -= len(day)
    return len(days)


def questions(
    days: Sequence[Sequence[Match[Player]]], progress: Progress = iter, *, debuts: bool = False
) -> list[Question[Player]]:
    """List the last 30% of matches to predict, with constants fitted to the days before.

    With `debuts`, that includes the matches of a player's first day.
    """
    if not debuts and not _has_a_question(days):
        return []
    with one_thread():
        return list(_questions(days, progress, debuts))


def _can_predict(match: Match[Player], known: Container[Player]) -> bool:
    return match.score1 != match.score2 and match.player1 in known and match.player2 in known


def _has_a_question(days: Sequence[Sequence[Match[Player]]]) -> bool:
    start = first_later_day(days)
    known: set[Player] = set()
    for position, day in enumerate(days):
        if position >= start and any(_can_predict(match, known) for match in day):
            return True
        known.update(player for match in day for player in (match.player1, match.player2))
    return False


def _questions(
    days: Sequence[Sequence[Match[Player]]], progress: Progress, debuts: bool
) -> Iterator[Question[Player]]:
    start = first_later_day(days)
    constants = fit_constants(match for day in days[:start] for match in day)
    learner = Learner(constants, [match for day in days for match in day])
    ratings: dict[Player, tuple[int, float]] = {}
    played: Counter[Player] = Counter()
    for position in progress(range(len(days))):
        day = days[position]
        for match in day:
            pair = match.player1, match.player2
            if position >= start and _can_predict(match, pair if debuts else ratings):
                seen = [player for player in pair if player in ratings]
                strengths = learner.strengths(seen, match.played_at) if seen else []
                known = {
                    player: Known(strength, Rating(*ratings[player]), played[player])
                    for player, strength in zip(seen, strengths, strict=True)
                }
                one, two = (known.get(player, _DEBUTANT) for player in pair)
                yield Question(match, one, two, constants)
        learner.learn(day)
        played.update(player for match in day for player in (match.player1, match.player2))
        for _ in play(day, ratings):
            pass


def score(name: str, model: Model[Player], asked: Sequence[Question[Player]]) -> Score:
    """Measure a model's log loss and accuracy. A call of exactly 50% counts as half right."""
    chances = [model(q) if q.match.score1 > q.match.score2 else 1 - model(q) for q in asked]
    right = sum(0.5 if chance == 0.5 else chance > 0.5 for chance in chances)
    return Score(name, len(asked), sum(map(log_loss, chances)) / len(asked), right / len(asked))


def _by_forecast(question: Question[Player]) -> float:
    match, one, two, constants = question
    first_to, set_length = race_of(match)
    return forecast(one.strength, two.strength, first_to, constants, True, set_length).win_chance


def _by_park(question: Question[Player]) -> float:
    gap = question.one.rating.park - question.two.rating.park
    log_odds = math.log(10) * gap / park.DEFAULT_RULES.spread
    first_to, set_length = race_of(question.match)
    return race(log_odds, 0, first_to, True, set_length).win_chance


def _by_elo(question: Question[Player]) -> float:
    return elo.win_chance(question.one.rating.elo, question.two.rating.elo)


# Each gives player one's chance of winning.
MODELS = {"forecast": _by_forecast, "park": _by_park, "elo": _by_elo}
