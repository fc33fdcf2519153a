"""Finding, for each row of a file, the stored match that it is an exact copy of.

A match accounts for one row at most, so equal rows beyond those are rematches. A corrected match
fits a row in any of its editions, so it may be wanted by several rows. Rows and matches are
therefore paired as a maximum bipartite matching, by Kuhn's augmenting paths: a row that finds its
matches taken asks their rows to move to others.
"""

from collections import defaultdict
from typing import NamedTuple

from bot.files.entries import Entrant, Entry
from bot.store.ladders.records import Ladder
from bot.store.matches import imports
from bot.store.matches.imports import Edition
from bot.store.players import players
from bot.store.sqlite.db import Db, to_micros

# A player who is new here, or one who was erased: an old file must not bring them back.
_NAMELESS = 0


class _Row(NamedTuple):
    """`fingerprints` are those that the row may have, the surest first."""

    position: int
    fingerprints: tuple[int, int]


class _Matching:
    def __init__(self, rows: int, corrected: set[int]) -> None:
        self.match_of_row: list[int | None] = [None] * rows
        self._corrected = corrected
        self._untried: dict[int, list[int]] = defaultdict(list)
        self._corrected_by_fingerprint: dict[int, list[int]] = defaultdict(list)
        self._taken: set[int] = set()
        self._row_of_corrected: dict[int, _Row] = {}

    @property
    def is_empty(self) -> bool:
        return not self._untried

    def offer(self, match_id: int, fingerprint: int) -> None:
        self._untried[fingerprint].append(match_id)
        if match_id in self._corrected:
            self._corrected_by_fingerprint[fingerprint].append(match_id)

    def place(self, row: _Row, asked: set[int]) -> bool:
        """Give a row a match if it can have one. Those in `asked` have been asked to move."""
        match_id = self._take_free(row) or self._make_room(row, asked)
        if match_id is None:
            return False
        self.match_of_row[row.position] = match_id
        if match_id in self._corrected:
            self._row_of_corrected[match_id] = row
        return True

    def _take_free(self, row: _Row) -> int | None:
        for fingerprint in row.fingerprints:
            candidates = self._untried.get(fingerprint, [])
            while candidates:
                if (match_id := candidates.pop()) not in self._taken:
                    self._taken.add(match_id)
                    return match_id
        return None

    def _make_room(self, row: _Row, asked: set[int]) -> int | None:
        for fingerprint in row.fingerprints:
            for match_id in self._corrected_by_fingerprint.get(fingerprint, ()):
                if match_id not in asked:
                    asked.add(match_id)
                    if self.place(self._row_of_corrected[match_id], asked):
                        return match_id
        return None


def identity(entrant: Entrant) -> int | str:
    return entrant.account or entrant.key


async def recognise(
    db: Db, ladder: Ladder, entries: list[Entry], known: dict[int | str, tuple[int, int]]
) -> list[int | None]:
    """The id of each entry's stored match, or None where it has none."""
    matching = await _load(db, ladder, len(entries))
    if matching.is_empty:
        return matching.match_of_row
    for position, entry in enumerate(entries):
        own1, root1 = known.get(identity(entry.player1), (_NAMELESS, _NAMELESS))
        own2, root2 = known.get(identity(entry.player2), (_NAMELESS, _NAMELESS))
        scores = entry.score1, entry.score2
        as_written = _fingerprint(to_micros(entry.written_at), own1, own2, *scores)
        as_played = _fingerprint(to_micros(entry.played_at), root1, root2, *scores)
        matching.place(_Row(position, (as_written, as_played)), asked=set())
    return matching.match_of_row


async def _load(db: Db, ladder: Ladder, rows: int) -> _Matching:
    """A match is known as it was entered, as it stands, and as any export between showed it."""
    erased = await players.erased(db, ladder.server_id)
    former = await imports.former_editions(db, ladder.id)
    matching = _Matching(rows, corrected={edition.match_id for edition in former})

    def seen(player_id: int) -> int:
        return _NAMELESS if player_id in erased else player_id

    def offer(it: Edition) -> None:
        as_written = _fingerprint(
            it.entered_at,
            seen(it.entered1),
            seen(it.entered2),
            it.entered_score1,
            it.entered_score2,
        )
        as_played = _fingerprint(
            it.played_at, seen(it.player1), seen(it.player2), it.score1, it.score2
        )
        for fingerprint in {as_written, as_played}:
            matching.offer(it.match_id, fingerprint)

    for edition in former:
        offer(edition)
    async for batch in imports.present_editions(db, ladder.id):
        for edition in batch:
            offer(edition)
    return matching


def _fingerprint(micros: int, one: int, two: int, score1: int, score2: int) -> int:
    """One number, exact and the same whichever player is written first."""
    low, high = sorted((one << 10 | score1, two << 10 | score2))
    return (micros << 64 | low) << 64 | high
