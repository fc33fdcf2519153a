"""A match's format as players say it: `ft5`, `30先`, `bo3`, `5先2セット`."""

import re
from functools import lru_cache
from typing import NamedTuple

from ratings.score_error import MAX_SCORE, ScoreError
from ratings.score_forms import plain

_NUMBER = r"\d{1,9}"
_RACE = rf"(?:(?:ft|(?:first|race)[ -]*to)[ -]*{_NUMBER}|{_NUMBER} ?本?先取?)"
_SETS = rf" ?(?:[x×*] ?{_NUMBER}(?: ?(?:セット|sets?))?|の?{_NUMBER} ?(?:セット|sets?))(?:先取?)?"
_BEST_OF = rf"(?:bo|best[ -]*of)[ -]*{_NUMBER}"
# Any format, in `plain` text. It captures nothing, so that it can be part of a longer pattern.
PATTERN = rf"(?:{_RACE}(?:{_SETS})?|{_BEST_OF})"
_ALONE = re.compile(rf"{PATTERN}|{_NUMBER}", re.ASCII)


class Format(NamedTuple):
    """How a match is won: by the first to `first_to` sets, each of `set_length` games.

    bo5 is (3, 1) and ft5x2 is (2, 5). With no `set_length` it is ftN, which players use in three
    ways: ft1 is any number of games, ft2 any number of sets of two, and ft3 and up is one race.
    """

    first_to: int = 1
    set_length: int = 0

    @staticmethod
    @lru_cache(maxsize=256)
    def parse(text: str) -> "Format":
        """Read a format, or raise ScoreError. A bare number is a race to it."""
        typed = plain(text)
        numbers = [int(it) for it in re.findall(_NUMBER, typed)] if _ALONE.fullmatch(typed) else []
        if numbers and all(1 <= it <= MAX_SCORE for it in numbers):
            length, sets = numbers if len(numbers) == 2 else (numbers[0], 1)
            if not typed.startswith("b"):
                return Format(sets, length) if sets > 1 else Format(length)
            if length % 2:
                return Format(length // 2 + 1, 1) if length > 1 else Format()
        raise ScoreError("bad_format", text=text)

    def __str__(self) -> str:
        if self.set_length == 1:
            return f"bo{self.best_of}"
        return f"ft{self.set_length}x{self.first_to}" if self.set_length else f"ft{self.first_to}"

    @property
    def best_of(self) -> int:
        """Count the games or sets in the closest finish."""
        return 2 * self.first_to - 1

    @property
    def games_to_win(self) -> int:
        """Count the fewest games that win a fixture in this format."""
        return self.first_to * max(self.set_length, 1)

    @property
    def games_per_set(self) -> int:
        """Count the games behind each point of the score."""
        return games_per_set(*self)

    @property
    def counts_sets(self) -> bool:
        """Tell whether a score in this format counts sets, and not games."""
        return self.games_per_set > 1

    @property
    def has_target(self) -> bool:
        """Tell whether a score must end at `first_to`. In ft1 and ft2, any score will do."""
        return self.first_to > 2 or self.set_length > 0

    def is_played_like(self, other: "Format") -> bool:
        """Tell whether two formats differ at most in name, as bo5 and ft3 do."""
        return (self.first_to, self.games_per_set) == (other.first_to, other.games_per_set)


def games_per_set(first_to: int, set_length: int) -> int:
    """Count the games behind each point of a score in this format.

    Puyo Park's simulator knows only sets of 1 or 2 games. Longer sets, and counting one long race
    as single games, are our choice.
    """
    return set_length or (2 if first_to == 2 else 1)


# Any number of single games, which is how a score with no format is read.
PLAIN = Format()
