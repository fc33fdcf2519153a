"""Matches and standings as CSV that opens properly in Excel."""

import csv
import io
import zipfile
from collections.abc import Iterable, Iterator, Mapping, Sequence
from datetime import tzinfo
from functools import cache

from bot.files.entries import Entrant, Entry, Placed
from bot.files.guard import guard

_MATCH_HEADER = (
    "date",
    "player1",
    "player2",
    "score1",
    "score2",
    "format",
    "player1_discord_id",
    "player2_discord_id",
    "ladder_setup",
    "event",
)


def matches_csv(entries: Iterable[Entry], zone: tzinfo, setup: str | None) -> bytes:
    """Write a file that `read_sheet` turns back into the same matches, accounts and `setup`."""
    return _csv(_MATCH_HEADER, _match_rows(entries, zone, setup))


def placings_csv(placings: Iterable[Placed]) -> bytes:
    """Write the placings of events, as `read_sheet` reads them back."""
    rows = ((it.event, it.place, it.player.name, it.wins, it.losses) for it in placings)
    return table_csv(Placed._fields, rows)


def table_csv(header: Sequence[str], rows: Iterable[Sequence[object]]) -> bytes:
    """Write any table as CSV. Strings stay text in a spreadsheet, so pass numbers as numbers."""
    guarded = cache(guard)
    safe = ([guarded(cell) if isinstance(cell, str) else cell for cell in row] for row in rows)
    return _csv(header, safe)


def zipped(files: Mapping[str, bytes]) -> bytes:
    """Compress files, given by name, into one zip."""
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in files.items():
            archive.writestr(name, data)
    return packed.getvalue()


def _match_rows(
    entries: Iterable[Entry], zone: tzinfo, setup: str | None
) -> Iterator[Sequence[object]]:
    guarded = cache(guard)
    for entry in entries:
        one, two = entry.player1, entry.player2
        date = entry.played_at.astimezone(zone).isoformat()
        result = entry.score1, entry.score2, f"ft{entry.first_to}"
        yield (
            date,
            guarded(one.name),
            guarded(two.name),
            *result,
            _mention(one),
            _mention(two),
            setup,
            entry.event and guarded(entry.event),
        )
        setup = None


def _mention(player: Entrant) -> str | None:
    """Write an account as a mention, since Excel keeps only 15 digits of a bare id."""
    return None if player.account is None else f"<@{player.account}>"


def _csv(header: Sequence[str], rows: Iterable[Sequence[object]]) -> bytes:
    data = io.BytesIO()
    # Without the byte-order mark, Excel takes UTF-8 for the computer's legacy encoding.
    text = io.TextIOWrapper(data, encoding="utf-8-sig", newline="")
    writer = csv.writer(text)
    writer.writerow(header)
    writer.writerows(rows)
    text.flush()
    return data.getvalue()
