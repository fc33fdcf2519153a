"""Checks across a whole file: for matches written twice, and names that may be mistakes."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Hashable, Iterable, Sequence

from bot.files.entries import Entrant, Entry
from bot.files.limits import listed
from bot.notes import Note
from bot.text.names import likeness_key, name_key

_ROWS_PROBED = 20
_MOSTLY = 0.9
_OFTEN = 0.5
_JOINED = re.compile(r" ?[/&+・、] ?| and ")


def once_from_both_sides(entries: list[Entry]) -> tuple[list[Entry], list[Note]]:
    """Drop the duplicates, if the file lists each match once from each player's side."""
    days = {entry.written_at.date() for entry in entries[:_ROWS_PROBED]}
    probed = {(it.player2, it.player1) for it in entries[:_ROWS_PROBED]}
    on_those_days = (it for it in entries if it.written_at.date() in days)
    if not any((it.player1, it.player2) in probed for it in on_those_days):
        return entries, []
    kept = _without_mirrors(entries, by_day=False)
    if 2 * (len(entries) - len(kept)) >= _MOSTLY * len(entries):
        return kept, [Note("sheet.notice.both_sides", count=len(kept))]
    mirrored = len(entries) - len(_without_mirrors(entries, by_day=True))
    if 2 * mirrored < _OFTEN * len(entries):
        return entries, []
    return entries, [Note("sheet.notice.some_from_both_sides", count=mirrored)]


def _without_mirrors(entries: list[Entry], *, by_day: bool) -> list[Entry]:
    unpaired: Counter[Hashable] = Counter()
    kept = []
    for it in entries:
        when = it.written_at.date() if by_day else it.written_at
        mirror = when, it.event, it.player2, it.player1, it.score2, it.score1
        if unpaired.get(mirror):
            unpaired[mirror] -= 1
        else:
            unpaired[when, it.event, it.player1, it.player2, it.score1, it.score2] += 1
            kept.append(it)
    return kept


def once_across(tables: Sequence[list[Entry]]) -> tuple[list[Entry], list[Note]]:
    """Join the matches of several imported files or sheets, dropping those that they repeat.

    Matches of different events are not repeats. Also returns notices for the uploader.
    """
    if len(tables) == 1:
        return tables[0], []
    kept: list[Entry] = []
    earlier: defaultdict[Hashable, Counter[str | None]] = defaultdict(Counter)
    for table in tables:
        claimed: Counter[Hashable] = Counter()
        fresh = []
        for entry in table:
            key, event = _as_played(entry), entry.event
            events = earlier.get(key, Counter())
            copies = events[event] + events[None] if event else events.total()
            claimed[key, event] += 1
            if claimed[key, event] > copies:
                fresh.append(entry)
        for entry in fresh:
            earlier[_as_played(entry)][entry.event] += 1
        kept += fresh
    repeats = sum(map(len, tables)) - len(kept)
    return kept, [Note("sheet.notice.repeated", count=repeats)] if repeats else []


def _as_played(entry: Entry) -> Hashable:
    sides = (entry.player1, entry.score1), (entry.player2, entry.score2)
    return entry.played_at, frozenset(sides)


def pairs(players: Collection[Entrant]) -> list[Note]:
    """Warn of names that look like a doubles team, such as `Aoi/Mio` when Aoi also plays alone."""
    parts = {it.name: _names_in(it.name) for it in players}
    appearances = Counter(part for each in parts.values() for part in each)
    joined = [
        name
        for name, each in parts.items()
        if len(each) > 1 and any(appearances[part] > 1 for part in each)
    ]
    return [Note("sheet.notice.pairs", names=listed(joined[:10]))] if joined else []


def alike_among(entrants: Iterable[Entrant]) -> list[list[Entrant]]:
    """Group the entrants whose names are nearly alike, unless all of them have accounts."""
    by_likeness = defaultdict(list)
    for entrant in entrants:
        by_likeness[likeness_key(entrant.name)].append(entrant)
    groups = (group for group in by_likeness.values() if len(group) > 1)
    return [group for group in groups if not all(entrant.account for entrant in group)]


def _names_in(name: str) -> set[str]:
    """Split a team's name into its players' names. The number in `Guest/2` is not one."""
    return {part for part in _JOINED.split(name_key(name)) if part and not part.isdigit()}
