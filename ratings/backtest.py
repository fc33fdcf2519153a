"""Scoring forecasts on a history: each of its later days is predicted from the days before."""

import math
from collections.abc import Callable, Iterable, Iterator, Sequence
from datetime import date, datetime
from itertools import groupby
from typing import Generic, NamedTuple

from ratings import elo, park
from ratings.forecast import Strength, forecast, race
from ratings.loss import LATER_SHARE, log_loss
from ratings.match import Match, Player, as_utc, in_played_order
from ratings.replay import NEWCOMER, Rating, play
from ratings.weights import SECONDS_A_YEAR
from ratings.world import Row, world_ranking

_INDEPENDENT_GAMES = 1e-9
# With more days than this to predict, a World table serves for a few days, to bound the wait.
_MOST_REBUILDS = 400


class Known(NamedTuple):
    """What the days before a match say about one of its players."""

    strength: Strength
    rating: Rating


class Question(NamedTuple, Generic[Player]):
    """A decided match between two players who had both played before that day."""

    match: Match[Player]
    one: Known
    two: Known

    @property
    def first_to(self) -> int:
        """Take the winner's score as the length of the race."""
        return max(self.match.score1, self.match.score2)


class Score(NamedTuple):
    model: str
    matches: int
    log_loss: float
    accuracy: float


Model = Callable[[Question[Player]], float]
Progress = Callable[[Sequence[int]], Iterable[int]]


def backtest(matches: Iterable[Match[Player]], progress: Progress = iter) -> list[Score]:
    """Score each model on the last 30% of `matches`; give no scores if nothing can be predicted.

    `progress` wraps the sequence of days to predict, as `rich.progress.track` does.
    """
    asked = list(questions(by_day(matches), progress))
    if not asked:
        return []
    return [score(name, model, asked) for name, model in MODELS.items()]


def by_day(matches: Iterable[Match[Player]]) -> list[list[Match[Player]]]:
    """Group the matches that have a result by day, oldest first, with times and days in UTC."""
    ordered = (m._replace(played_at=as_utc(m.played_at)) for m in in_played_order(matches))
    return [list(day) for _, day in groupby(ordered, key=_day)]


def first_later_day(days: Sequence[Sequence[Match[Player]]]) -> int:
    """Find the position of the first day that lies wholly within the last 30% of the matches."""
    left = sum(map(len, days)) * (1 - LATER_SHARE)
    for position, day in enumerate(days):
        if left <= 0:
            return position
        left -= len(day)
    return len(days)


def questions(
    days: Sequence[Sequence[Match[Player]]], progress: Progress = iter, start: int | None = None
) -> Iterator[Question[Player]]:
    """Yield the matches to predict, from the day at position `start` (by default, the last 30%)."""
    start = first_later_day(days) if start is None else start
    past: _Past[Player] = _Past()
    past.add(match for day in days[:start] for match in day)
    days_a_table = math.ceil((len(days) - start) / _MOST_REBUILDS)
    for position in progress(range(start, len(days))):
        if (position - start) % days_a_table == 0:
            past.drop_table()
        yield from past.questions(days[position])
        past.add(days[position])


def score(name: str, model: Model[Player], asked: Sequence[Question[Player]]) -> Score:
    """Measure a model's log loss and accuracy. A call of exactly 50% counts as half right."""
    chances = [model(q) if q.match.score1 > q.match.score2 else 1 - model(q) for q in asked]
    right = sum(0.5 if chance == 0.5 else chance > 0.5 for chance in chances)
    return Score(name, len(asked), sum(map(log_loss, chances)) / len(asked), right / len(asked))


def _by_forecast(question: Question[Player]) -> float:
    return forecast(question.one.strength, question.two.strength, question.first_to).win_chance


def _by_park(question: Question[Player]) -> float:
    gap = question.one.rating.park - question.two.rating.park
    log_odds = math.log(10) * gap / park.DEFAULT_RULES.spread
    return race(log_odds, _INDEPENDENT_GAMES, question.first_to).win_chance


def _by_elo(question: Question[Player]) -> float:
    return elo.win_chance(question.one.rating.elo, question.two.rating.elo)


# Each gives player one's chance of winning.
MODELS = {"forecast": _by_forecast, "park": _by_park, "elo": _by_elo}


class _Past(Generic[Player]):
    def __init__(self) -> None:
        self._matches: list[Match[Player]] = []
        self._ratings: dict[Player, Rating] = {}
        self._last_played: dict[Player, datetime] = {}
        self._table: dict[Player, Row[Player]] = {}

    def add(self, matches: Iterable[Match[Player]]) -> None:
        """Rate further matches, and keep them for the next World table."""
        for match in matches:
            one, two = match.player1, match.player2
            before = self._ratings.get(one, NEWCOMER), self._ratings.get(two, NEWCOMER)
            after = play(*before, match.score1, match.score2, match.first_to, park.DEFAULT_RULES)
            self._ratings[one], self._ratings[two] = after
            self._last_played[one] = self._last_played[two] = match.played_at
            self._matches.append(match)

    def drop_table(self) -> None:
        """Have the next question rebuild the World table."""
        self._table = {}

    def questions(self, day: Sequence[Match[Player]]) -> list[Question[Player]]:
        """Pose those of a day's matches that can be predicted."""
        now = day[0].played_at
        return [
            Question(match, self._known(match.player1, now), self._known(match.player2, now))
            for match in filter(self._can_predict, day)
        ]

    def _can_predict(self, match: Match[Player]) -> bool:
        both_known = match.player1 in self._ratings and match.player2 in self._ratings
        return both_known and match.score1 != match.score2

    def _known(self, player: Player, now: datetime) -> Known:
        if player not in self._table:
            self._table = {row.player: row for row in world_ranking(self._matches, now)}
        row = self._table[player]
        idle_years = (now - self._last_played[player]).total_seconds() / SECONDS_A_YEAR
        return Known(Strength(row.rating, row.certainty, idle_years), self._ratings[player])


def _day(match: Match[Player]) -> date:
    return match.played_at.date()
