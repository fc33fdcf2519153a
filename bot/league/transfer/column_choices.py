"""Which column of a file holds the date, players and scores, as chosen or remembered."""

import hashlib
import json
import re
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from bot.files.formats.columns import is_position, parse_named
from bot.files.formats.headers import letters_of
from bot.store.ladders.records import Ladder
from bot.store.matches import imports
from bot.store.matches.uploads import Positions
from bot.store.sqlite.db import Db

_BY_OUTCOME = ("winner_score", "loser_score")
# A score is written in one way, so choosing one way gives up the others.
_RIVALS = {
    "score": ("score1", "score2", *_BY_OUTCOME),
    "score1": ("score", *_BY_OUTCOME),
    "score2": ("score", *_BY_OUTCOME),
}
_WITH_DIGITS = ("date", *_RIVALS, *_BY_OUTCOME)
_LONGEST_TITLE = 60


class Choice(NamedTuple):
    """Which columns of an imported file hold the date, players and scores, if staff named any.

    `header_key` identifies the file's header. `recalled` means that they come from an earlier
    import.
    """

    columns: str | None = None
    header_key: str | None = None
    recalled: bool = False


async def settle(db: Db, ladder: Ladder, header: Sequence[str], named: str | None) -> Choice:
    """Decide a file's columns: those just named, or those of the last import with its header."""
    if not header:
        return Choice(named)
    # A digest, because the first row of a file with no header names two players.
    key = hashlib.sha256(json.dumps([cell.strip() for cell in header]).encode()).hexdigest()
    if named:
        return Choice(named, key)
    earlier = await imports.named_columns(db, ladder.id, key)
    return Choice(earlier, key, recalled=True) if earlier else Choice()


def as_read(choice: Choice, used: Mapping[str, int]) -> Positions:
    """Map each match detail, such as the date, to its column in an import. None if unused."""
    unused = (role for role, column in parse_named(choice.columns).items() if not column)
    return {**dict.fromkeys(unused), **used}


def assigned(positions: Positions, role: str, position: int | None) -> Positions:
    """Return an import's column `positions` with one detail moved, displacing any that clash."""
    if position is None:
        return positions | {role: None}
    kept = {other: at for other, at in positions.items() if at != position}
    return kept | dict.fromkeys(_RIVALS.get(role, ())) | {role: position}


def written(positions: Positions, header: Sequence[str]) -> str | None:
    """Turn the columns chosen for an import into the file reader's `columns` option.

    A title is used where it can be, since a second sheet may have its columns in another order.
    """
    titles = [letters_of(cell) for cell in header] if _has_titles(positions, header) else []

    def column(at: int) -> str:
        title = titles[at] if at < len(titles) else ""
        is_clear = title.isalnum() and titles.count(title) == 1 and not is_position(title)
        return title if is_clear and len(title) <= _LONGEST_TITLE else str(at + 1)

    parts = (f"{role}={'' if at is None else column(at)}" for role, at in positions.items())
    return ",".join(parts) or None


def _has_titles(positions: Positions, header: Sequence[str]) -> bool:
    """Tell a header from the first match of a file that has none, by its date and scores."""
    chosen = {positions.get(role) for role in _WITH_DIGITS}
    cells = [cell for at, cell in enumerate(header) if at in chosen]
    return bool(cells) and not any(re.search(r"^\W*\d|\d\D+\d", cell) for cell in cells)
