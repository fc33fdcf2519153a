"""A file's format cell, which also carries the games of listed sets: `ft5x2 (games 10-13)`."""

import re
from functools import lru_cache

from ratings.formats import Format
from ratings.score_forms import Score

_WITH_GAMES = re.compile(r"(.*) \(games (\d{1,9})-(\d{1,9})\)", re.ASCII)


@lru_cache(maxsize=1024)
def format_cell(first_to: int, set_length: int, games1: int, games2: int) -> str:
    """Write a result's format, and its games if they are known."""
    name = str(Format(first_to, set_length))
    return f"{name} (games {games1}-{games2})" if games1 or games2 else name


def split_format_cell(cell: str) -> tuple[str, Score | None]:
    """Part a cell into its format's text and any games."""
    if found := _WITH_GAMES.fullmatch(cell.strip()):
        return found[1], (int(found[2]), int(found[3]))
    return cell.strip(), None
