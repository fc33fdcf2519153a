"""The common form of every kind of file: each row's text, sorted by meaning but not yet read."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

from bot.files.entries import LeftOut


class Record(NamedTuple):
    line: int
    date: str = ""
    time: str = ""
    player1: str = ""
    player2: str = ""
    score1: str = ""
    score2: str = ""
    score: str = ""
    format: str = ""
    winner: str = ""
    account1: str = ""
    account2: str = ""
    setup: str = ""
    event: str = ""

    @property
    def when(self) -> str:
        """Join the date and the time, if there is one."""
        return f"{self.date} {self.time}" if self.time else self.date


class Source(NamedTuple):
    """`records` starts afresh at each call, so that a big file is read twice but never held."""

    records: Callable[[], Iterator[Record | LeftOut]]
    columns: dict[str, str]
    date_order: str | None = None
