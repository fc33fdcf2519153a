"""From a file's bytes to its matches."""

import re
from collections.abc import Callable, Iterator
from datetime import UTC, datetime, time, tzinfo
from functools import lru_cache, partial

from bot.errors import UserError
from bot.files.entries import Entry, LeftOut, Placed, Sheet
from bot.files.formats.archives import unpack
from bot.files.formats.text import decode, text_placings, text_source
from bot.files.limits import MAX_MATCHES, check_size, excerpt
from bot.files.records import Record, Source
from bot.files.results import read_result
from bot.files.roster import Roster, read_event_name
from bot.text.dates import DATE_ORDERS, in_utc, read_date, readings, settle_order

_WORKBOOK_SIGNATURES = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
_NO_RESULT = {"sheet.row.no_games", "sheet.row.same_player", "sheet.row.no_match"}
_TOTAL = re.compile(r"(?:(?:grand |sub)?totals?|sum|[合総小]?計):?", re.IGNORECASE)

# A date's text to its `played_at`, `written_at` and `timed`.
Times = tuple[datetime, datetime, bool]
Clock = Callable[[str], Times]


def read_sheet(
    data: bytes,
    *,
    now: datetime,
    zone: tzinfo = UTC,
    date_order: str | None = None,
    encoding: str | None = None,
) -> Sheet:
    """Read any result file. A problem with one row leaves it out; any other is a UserError."""
    check_size(len(data))
    if date_order and date_order not in DATE_ORDERS:
        raise UserError("sheet.unknown_order", text=excerpt(date_order))
    results, *beside = unpack(data)
    source, encoding = _open(results, encoding)
    if isinstance(source, list):
        return Sheet([], [], {}, None, encoding, None, source)
    placings = [row for each in beside for row in text_placings(decode(each, None)[0]) or ()]
    order = settle_order(_dates(source), date_order or source.date_order)
    clock = lru_cache(maxsize=4096)(partial(_times, order=order, zone=zone, now=now))
    entries, left_out, setup = _read_rows(source, clock)
    if not entries and not left_out:
        raise UserError("sheet.empty")
    return Sheet(entries, left_out, source.columns, order, encoding, setup, placings)


def _open(data: bytes, encoding: str | None) -> tuple[Source | list[Placed], str | None]:
    if data.startswith(_WORKBOOK_SIGNATURES):
        from bot.files.formats.workbooks import workbook_source

        return workbook_source(data), None
    text, encoding = decode(data, encoding)
    placings = text_placings(text)
    return text_source(text) if placings is None else placings, encoding


def _dates(source: Source) -> Iterator[tuple[int, str]]:
    """The first pass over a file, which also refuses a long one before any match is built."""
    previous = None
    for count, record in enumerate(source.records(), 1):
        if count > MAX_MATCHES:
            raise UserError("sheet.too_many", limit=MAX_MATCHES)
        if isinstance(record, Record) and record.date != previous:
            previous = record.date
            yield record.line, record.date


def _read_rows(source: Source, clock: Clock) -> tuple[list[Entry], list[LeftOut], str | None]:
    entries, left_out, setup, roster = [], [], None, Roster()
    for record in source.records():
        if isinstance(record, LeftOut):
            left_out.append(record)
            continue
        setup = setup or record.setup or None
        try:
            entries.append(_entry(record, roster, clock))
        except UserError as error:
            # A fresh error, because the raised one keeps its frames alive.
            cause = UserError(error.key, **error.values)
            left_out.append(LeftOut(record.line, cause, bad=cause.key not in _NO_RESULT))
    return entries, left_out, setup


def _entry(record: Record, roster: Roster, clock: Clock) -> Entry:
    if not (record.player1.strip() and record.player2.strip()) and _is_remark(record):
        raise UserError("sheet.row.no_match")
    one = roster.find(record.player1, record.account1)
    two = roster.find(record.player2, record.account2)
    if one is two:
        raise UserError("sheet.row.same_player", name=excerpt(one.name))
    played_at, written_at, timed = clock(record.when)
    return Entry(
        record.line,
        played_at,
        written_at,
        one,
        two,
        *read_result(record),
        timed,
        read_event_name(record.event),
    )


def _is_remark(record: Record) -> bool:
    """Whether a row that lacks a player is a total, a note, or a date that awaits its match."""
    players = record.player1, record.player2
    cells = [cell.strip() for cell in (*players, record.score, record.score1, record.score2)]
    if any(map(_TOTAL.fullmatch, (record.date.strip(), record.winner.strip(), *cells))):
        return True
    if not any(cells) and readings(record.date):
        return True
    return not re.search(r"\d", "".join((record.date, *cells)))


def _times(text: str, order: str | None, zone: tzinfo, now: datetime) -> Times:
    written = read_date(text, order)
    played_at = in_utc(written, zone)
    if played_at > now:
        raise UserError("date.future", text=excerpt(text))
    if written.tzinfo:
        return played_at, played_at, True
    # A spreadsheet writes a bare day as its midnight.
    timed = written.time() != time.min
    written_at = played_at if zone is UTC else written.replace(tzinfo=UTC)
    return played_at, written_at, timed
