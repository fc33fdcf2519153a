"""Which column holds what: choosing it a role at a time, and recalling it for a known header."""

import hashlib
import json
import re
from collections.abc import Mapping, Sequence
from typing import NamedTuple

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
_ROLES = {
    *("date", "time", "year", "player1", "player2", "winner", "loser", "format", "event", "state"),
    *_RIVALS,
    *_BY_OUTCOME,
}
_UNUSED = re.compile(r"(?:^|,)\s*(\w+)\s*=\s*(?=,|$)")


class Choice(NamedTuple):
    """The `columns` to read a file by, if any, and whether they are an earlier import's."""

    columns: str | None = None
    header_key: str | None = None
    recalled: bool = False


async def settle(db: Db, ladder: Ladder, header: Sequence[str], named: str | None) -> Choice:
    """Take the columns just named, or else those of the ladder's last import with this header."""
    if not header:
        return Choice(named)
    # A digest, because the first row of a file with no header names two players.
    key = hashlib.sha256(json.dumps([cell.strip() for cell in header]).encode()).hexdigest()
    if named:
        return Choice(named, key)
    earlier = await imports.named_columns(db, ladder.id, key)
    return Choice(earlier, key, recalled=True) if earlier else Choice()


def as_read(choice: Choice, used: Mapping[str, int]) -> Positions:
    """Give the columns that a reading used, and the roles that it was told to leave unused."""
    positions: Positions = dict.fromkeys(_UNUSED.findall((choice.columns or "").lower()))
    positions.update(used)
    return {role: position for role, position in positions.items() if role in _ROLES}


def assigned(positions: Positions, role: str, position: int | None) -> Positions:
    """Give a role a column, or none, taking it from any role that had it."""
    if position is None:
        return positions | {role: None}
    kept = {other: at for other, at in positions.items() if at != position}
    return kept | dict.fromkeys(_RIVALS.get(role, ())) | {role: position}


def written(positions: Positions) -> str | None:
    """Write positions as the reader's `columns`."""
    parts = (f"{role}={'' if at is None else at + 1}" for role, at in positions.items())
    return ",".join(parts) or None
