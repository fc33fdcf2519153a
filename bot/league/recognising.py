"""Telling which rows of a file a ladder already has."""

from collections import defaultdict
from collections.abc import AsyncIterator
from datetime import datetime

from bot.entries import Entrant, Entry
from bot.models import Ladder
from bot.store import Db, imports, players
from bot.store.db import to_micros

# A player who is new here, or one who was erased: an old file must not bring them back.
_NAMELESS = 0

# A match's id, time, two players and two scores.
_Version = tuple[int, int, int, int, int, int]
# The fingerprints that a row may have, the surest first.
_Row = tuple[int, ...]


class _Stored:
    """Each stored match accounts for one row, so equal rows beyond those stay, as rematches."""

    def __init__(self, edited: set[int]) -> None:
        self._by_fingerprint: dict[int, list[int]] = defaultdict(list)
        self._edited_by_fingerprint: dict[int, list[int]] = defaultdict(list)
        self._used: set[int] = set()
        # For an edited match, the fingerprints of the row that it accounts for.
        self._rows: dict[int, _Row] = dict.fromkeys(edited, ())

    def __bool__(self) -> bool:
        return bool(self._by_fingerprint)

    def add(self, match_id: int, fingerprint: int) -> None:
        self._by_fingerprint[fingerprint].append(match_id)
        if match_id in self._rows:
            self._edited_by_fingerprint[fingerprint].append(match_id)

    def account_for(self, row: _Row, tried: set[int]) -> bool:
        match_id = self._unused(row) or self._freed(row, tried)
        if match_id in self._rows:
            self._rows[match_id] = row
        return match_id is not None

    def _unused(self, row: _Row) -> int | None:
        for fingerprint in row:
            candidates = self._by_fingerprint.get(fingerprint, [])
            while candidates:
                if (match_id := candidates.pop()) not in self._used:
                    self._used.add(match_id)
                    return match_id
        return None

    def _freed(self, row: _Row, tried: set[int]) -> int | None:
        """An edited match fits several rows, and may have gone to one that another fits too."""
        for fingerprint in row:
            for match_id in self._edited_by_fingerprint.get(fingerprint, ()):
                if match_id not in tried:
                    tried.add(match_id)
                    if self.account_for(self._rows[match_id], tried):
                        return match_id
        return None


def identity(entrant: Entrant) -> int | str:
    return entrant.account or entrant.key


async def new_entries(
    db: Db, ladder: Ladder, entries: list[Entry], known: dict[int | str, tuple[int, int]]
) -> list[Entry]:
    stored = await _load(db, ladder)
    if not stored:
        return list(entries)
    new = []
    for entry in entries:
        own1, root1 = known.get(identity(entry.player1), (_NAMELESS, _NAMELESS))
        own2, root2 = known.get(identity(entry.player2), (_NAMELESS, _NAMELESS))
        scores = entry.score1, entry.score2
        as_written = _fingerprint(to_micros(entry.written_at), own1, own2, *scores)
        as_played = _fingerprint(to_micros(entry.played_at), root1, root2, *scores)
        if not stored.account_for((as_written, as_played), tried=set()):
            new.append(entry)
    return new


async def _load(db: Db, ladder: Ladder) -> _Stored:
    """A match is known as it was entered, as it stands, and as any export between showed it."""
    erased = dict.fromkeys(await players.erased(db, ladder.server_id), _NAMELESS)
    former = [_as_logged(*edit) for edit in await imports.before_edits(db, ladder)]
    stored = _Stored(edited={version[0] for version in former})
    async for match_id, at, one, two, score1, score2 in _versions(db, ladder, former):
        pair = erased.get(one, one), erased.get(two, two)
        stored.add(match_id, _fingerprint(at, *pair, score1, score2))
    return stored


def _as_logged(match_id: int, one: int, two: int, facts: dict[str, str]) -> _Version:
    score1, score2 = map(int, facts["score"].split("-"))
    return match_id, to_micros(datetime.fromisoformat(facts["date"])), one, two, score1, score2


async def _versions(db: Db, ladder: Ladder, former: list[_Version]) -> AsyncIterator[_Version]:
    for version in former:
        yield version
    async for rows in imports.fingerprints(db, ladder.id):
        for row in rows:
            for version in {row[:6], (row[0], *row[6:])}:
                yield version


def _fingerprint(micros: int, one: int, two: int, score1: int, score2: int) -> int:
    """One number, exact and the same whichever player is written first."""
    low, high = sorted((one << 10 | score1, two << 10 | score2))
    return (micros << 64 | low) << 64 | high
