"""Reading a result as players type it: `2-1 ft2`, `30対25`, `20本先取 20:18`, `5-4 0-5 5-4`."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from ratings import formats
from ratings.formats import PLAIN, Format
from ratings.score_error import MAX_SCORE as MAX_SCORE
from ratings.score_error import ScoreError as ScoreError
from ratings.score_forms import Score, plain, read_score, sets_behind

_FORMAT = rf"(?P<format>{formats.PATTERN})"
_SCORE = r"(?P<score>.{1,200}?)"
_SCORE_THEN_FORMAT = rf"{_SCORE}(?:(?:[ ,、(]{{1,9}}|(?=[bfr])|(?<=[本勝敗])){_FORMAT}\)?)?"
_FORMAT_THEN_SCORE = rf"{_FORMAT}(?:[ ,、:]{{1,9}}|(?<=[先取ト])){_SCORE}"
_RESULTS = [re.compile(order, re.ASCII) for order in (_SCORE_THEN_FORMAT, _FORMAT_THEN_SCORE)]


class Result(NamedTuple):
    """A match's score, the two numbers of its `Format`, and the games of its sets if known."""

    score1: int
    score2: int
    first_to: int = 1
    set_length: int = 0
    games1: int = 0
    games2: int = 0

    @property
    def format(self) -> Format:
        return Format(self.first_to, self.set_length)

    @property
    def games(self) -> Score | None:
        """Give the games that each side took in all the sets, if those were listed."""
        return (self.games1, self.games2) if self.games1 or self.games2 else None

    def in_format(self, played_in: Format) -> "Result":
        return self._replace(first_to=played_in.first_to, set_length=played_in.set_length)

    def turned(self) -> "Result":
        """Give the same result with the other player's numbers first."""
        return Result(self.score2, self.score1, *self.format, self.games2, self.games1)


def parse_result(score: str, match_format: str | None = None, *, usual: Format = PLAIN) -> Result:
    """Read a score, with its format in either argument; `usual` applies when there is none."""
    total, sets, beside = _take_apart(score)
    named = [Format.parse(text) for text in (beside, match_format) if text]
    if named and not named[0].is_played_like(named[-1]):
        raise ScoreError("two_formats", first=min(named), second=max(named))
    played_in = named[0] if named else usual
    if not sets:
        return check_result(*total, played_in)
    if played_in.counts_sets:
        _check_sets(sets, played_in)
        return check_result(*total, played_in, _games_in(sets))
    shown = _format_shown_by(sets, total)
    if played_in == PLAIN and not named:
        return check_result(*total, shown, _games_in(sets) if shown.set_length != 1 else None)
    # Beside `5-4 0-5 5-4`, ft5 is the length of each set.
    if shown.set_length == played_in.first_to > max(total) and not played_in.set_length:
        return check_result(*total, shown, _games_in(sets))
    # The format counts games, so the list is of games with points of their own.
    return check_result(*total, played_in)


def check_result(
    score1: int, score2: int, played_in: Format = PLAIN, games: Score | None = None
) -> Result:
    """Build a result, or raise ScoreError if it is out of range, 0-0 or does not fit its format."""
    high, low = max(score1, score2), min(score1, score2)
    if low < 0 or high > MAX_SCORE or (games and max(games) > MAX_SCORE):
        raise ScoreError("too_big", limit=MAX_SCORE)
    if high == 0:
        raise ScoreError("no_games")
    if played_in.has_target and not finishes(high, low, played_in):
        raise ScoreError(
            "not_the_sets" if played_in.counts_sets else "not_a_race",
            score=f"{score1}-{score2}",
            format=played_in,
            first_to=played_in.first_to,
            example=example_score(played_in),
            sets=example_sets(played_in),
        )
    if not games:
        return Result(score1, score2, *played_in)
    if games[0] < score1 * played_in.games_per_set or games[1] < score2 * played_in.games_per_set:
        score, taken = f"{score1}-{score2}", f"{games[0]}-{games[1]}"
        raise ScoreError("too_few_games", score=score, games=taken, format=played_in)
    return Result(score1, score2, *played_in, *games)


def finishes(high: int, low: int, played_in: Format) -> bool:
    """Tell whether a score can end a match in this format. Only an ftN race can go to deuce."""
    first_to = played_in.first_to
    deuce = not played_in.set_length and high > first_to and low >= first_to - 1
    return high > low and (high == first_to or deuce)


def example_score(played_in: Format) -> str:
    """Make up a score that ends a match in this format."""
    return f"{played_in.first_to}-{played_in.first_to * 2 // 3}"


def example_sets(played_in: Format) -> str:
    """Make up a list of sets that ends a match in this format, or begins a long one."""
    won = example_score(Format(played_in.games_per_set))
    sets = [won, f"0-{played_in.games_per_set}", *[won] * (played_in.first_to - 1)]
    return " ".join(sets if len(sets) <= 5 else [*sets[:3], "…"])


def _check_sets(sets: Sequence[Score], played_in: Format) -> None:
    each = Format(played_in.games_per_set)
    for one, two in sets:
        if not finishes(max(one, two), min(one, two), each):
            values = {"format": played_in, "length": each.first_to, "sets": example_sets(played_in)}
            raise ScoreError("not_a_set", score=f"{one}-{two}", **values)


def _format_shown_by(sets: Sequence[Score], total: Score) -> Format:
    """Tell the format from a list of sets, if the match has a winner and they have one length."""
    each = Format(min(map(max, sets)))
    if total[0] != total[1] and all(finishes(max(it), min(it), each) for it in sets):
        return Format(max(total), each.first_to)
    return PLAIN


def _games_in(sets: Sequence[Score]) -> Score:
    return sum(one for one, _ in sets), sum(two for _, two in sets)


def _take_apart(typed: str) -> tuple[Score, list[Score], str | None]:
    """Find the score in a text, any sets that make it up, and any format beside it."""
    for pattern in _RESULTS:
        if (found := pattern.fullmatch(plain(typed))) and (score := read_score(found["score"])):
            return score, sets_behind(found["score"], score), found["format"]
    raise ScoreError("unreadable", text=typed)
