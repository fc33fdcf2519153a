"""Reading a result as players type it: `2-1 ft2`, `30対25`, `20本先取 20:18`."""

import re
from typing import NamedTuple

from ratings.score_error import MAX_SCORE as MAX_SCORE
from ratings.score_error import ScoreError as ScoreError
from ratings.score_forms import Score, plain, read_score

_FORMAT = r"(?:(?:ft|(?:first|race)[ -]*to)[ -]*(\d{1,9})|(\d{1,9}) ?本?先取?)"
_SCORE = r"(?P<score>.{1,200}?)"
_SCORE_THEN_FORMAT = rf"{_SCORE}(?:(?:[ ,、(]{{1,9}}|(?=[fr])|(?<=[本勝敗])){_FORMAT}\)?)?"
_FORMAT_THEN_SCORE = rf"{_FORMAT}(?:[ ,、:]{{1,9}}|(?<=[先取])){_SCORE}"
_RESULTS = [re.compile(order, re.ASCII) for order in (_SCORE_THEN_FORMAT, _FORMAT_THEN_SCORE)]
_FORMAT_ALONE = re.compile(rf"{_FORMAT}|(\d{{1,9}})", re.ASCII)


class Result(NamedTuple):
    """A match's score and format.

    `first_to` is 1 for plain games, 2 when the score counts sets, and N for a race to N.
    """

    score1: int
    score2: int
    first_to: int = 1


def games_per_set(first_to: int) -> int:
    """Give the games that win a set: 2 in ft2, otherwise 1.

    Puyo Park's simulator knows only those two. Counting a longer race as single games is our
    choice.
    """
    return 2 if first_to == 2 else 1


def parse_result(score: str, match_format: str | None = None, *, first_to: int = 1) -> Result:
    """Read a score, with its format in either argument; `first_to` applies when there is none."""
    (score1, score2), lengths = _take_apart(score)
    formats = {parse_format(length) for length in (*lengths, match_format) if length}
    if len(formats) > 1:
        raise ScoreError("two_formats", first=min(formats), second=max(formats))
    return check_result(score1, score2, formats.pop() if formats else first_to)


def parse_format(text: str) -> int:
    """Read the N of `ftN`, `first to N`, `race to N`, `N先` or a bare `N`."""
    found = _FORMAT_ALONE.fullmatch(plain(text))
    first_to = int(next(filter(None, found.groups()))) if found else 0
    if not 1 <= first_to <= MAX_SCORE:
        raise ScoreError("bad_format", text=text)
    return first_to


def check_result(score1: int, score2: int, first_to: int = 1) -> Result:
    """Build a result, or raise ScoreError if it is out of range, 0-0 or does not fit its race."""
    high, low = max(score1, score2), min(score1, score2)
    if low < 0 or high > MAX_SCORE:
        raise ScoreError("too_big", limit=MAX_SCORE)
    if high == 0:
        raise ScoreError("no_games")
    if first_to > 2 and not finishes_race(high, low, first_to):
        raise ScoreError("not_a_race", score1=score1, score2=score2, first_to=first_to)
    return Result(score1, score2, first_to)


def finishes_race(high: int, low: int, first_to: int) -> bool:
    """Tell whether a score can end a race to `first_to`, allowing for deuce."""
    deuce = high > first_to and low >= first_to - 1
    return high > low and (high == first_to or deuce)


def _take_apart(typed: str) -> tuple[Score, list[str]]:
    """Find the score in a text, and the length of any format beside it."""
    for pattern in _RESULTS:
        if (found := pattern.fullmatch(plain(typed))) and (score := read_score(found["score"])):
            return score, [part for part in found.groups() if part and part != found["score"]]
    raise ScoreError("unreadable", text=typed)
