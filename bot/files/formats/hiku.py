"""Hiku's text format for results: a day-first date, then `Name 30 25 Name` for each match."""

import re
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from itertools import islice

from bot.errors import UserError
from bot.files.addresses import without_address
from bot.files.entries import LeftOut
from bot.files.limits import excerpt
from bot.files.records import RawRow, RowSource
from bot.text.dates import readings

# A look-ahead finds overlapping pairs too: "Player 1 30 25 Ren" has two.
_SCORES = re.compile(r"(?<=\S)(?=(\s{1,40}(\d+)(?:\s+|\s*-\s*)(\d+)\s+)\S)")
# Even a mistyped date ends the day before it, so that its matches are not given to that day.
_MEANT_AS_DATE = re.compile(r"\w{1,4}[-/.]+\d\S*")


def is_hiku(lines: Iterable[str]) -> bool:
    """Tell whether text is in Hiku's result format: a date, then `Name 30 25 Name` lines."""
    return any(isinstance(record, RawRow) and record.date for record in _records(lambda: lines))


def hiku_source(lines: Callable[[], Iterable[str]]) -> RowSource:
    """Open text in Hiku's format (a date, then `Name 30 25 Name` lines) as matches to import."""
    return RowSource(partial(_records, lines), "hiku", date_order="dmy")


def _records(lines: Callable[[], Iterable[str]]) -> Iterator[RawRow | LeftOut]:
    date = ""
    for line, text in enumerate(map(str.strip, lines()), 1):
        splits = list(islice(_SCORES.finditer(text), 2))
        if len(splits) == 1:
            yield _match(line, date, text, splits[0])
        elif _MEANT_AS_DATE.fullmatch(text) or (text and readings(text)):
            date = text
        elif splits or (text and date):  # What stands above the first date is a title.
            problem = "sheet.row.which_scores" if splits else "sheet.row.not_hiku"
            shown = excerpt(without_address(text))
            yield LeftOut(line, UserError(problem, text=shown), bad=True)


def _match(line: int, date: str, text: str, scores: re.Match[str]) -> RawRow:
    one, two = text[: scores.start(1)], text[scores.end(1) :]
    return RawRow(date, player1=one, player2=two, score1=scores[2], score2=scores[3], line=line)
