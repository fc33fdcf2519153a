"""Turning one source's records into matches, and into the rows that are left out."""

import re
from collections import Counter
from dataclasses import dataclass, field

from bot.errors import UserError
from bot.files.clock import Clock, UnclearOrderError
from bot.files.entries import Entry, LeftOut
from bot.files.limits import MAX_MATCHES, excerpt
from bot.files.records import Record, Source
from bot.files.results import read_result
from bot.files.roster import Roster, read_event_name
from bot.files.unplayed import is_bye
from bot.text.dates import readings

_ROUTINE = (
    *("no_games", "same_player", "no_match", "unplayed", "unfinished"),
    *("forfeit", "marked_forfeit", "bye"),
)
_NO_RESULT = {f"sheet.row.{cause}" for cause in _ROUTINE}
_TOTAL = re.compile(r"(?:(?:grand |sub)?totals?|sum|[合総小]?計):?", re.IGNORECASE)


@dataclass
class Rows:
    """`assumed` counts the matches by what was assumed to read them."""

    entries: list[Entry] = field(default_factory=list)
    left_out: list[LeftOut] = field(default_factory=list)
    assumed: Counter[str] = field(default_factory=Counter)
    setup: str | None = None


def read_rows(source: Source, roster: Roster, clock: Clock, event: str | None, room: int) -> Rows:
    """Read up to `room` records, refusing more. `event` serves those that name none."""
    rows = Rows()
    for count, record in enumerate(source.records()):
        if count == room:
            raise UserError("sheet.too_many", limit=MAX_MATCHES)
        if isinstance(record, LeftOut):
            rows.left_out.append(record)
            continue
        if record.setup:
            rows.setup = rows.setup or record.setup
        try:
            score1, score2, first_to, assumed = read_result(record)
            one = roster.find(record.player1, record.account1)
            two = roster.find(record.player2, record.account2)
            if one is two:
                raise UserError("sheet.row.same_player", name=excerpt(one.name))
            played_at, written_at, timed = clock.times(record.date, record.time)
        except UserError as error:
            rows.left_out.append(_left_out(record, error))
            continue
        except UnclearOrderError as unclear:
            raise unclear.cause from None
        if assumed:
            rows.assumed[assumed] += 1
        held_in = (record.event and read_event_name(record.event)) or event
        match = record.line, played_at, written_at, one, two, score1, score2, first_to
        rows.entries.append(Entry._make((*match, timed, held_in)))
    return rows


def _left_out(record: Record, error: UserError) -> LeftOut:
    # A fresh error, because the raised one keeps its frames alive.
    cause = UserError(error.key, **error.values)
    named = [name for name in (record.player1, record.player2) if name.strip()]
    if any(map(is_bye, named)):
        cause = UserError("sheet.row.bye")
    elif len(named) < 2 and _is_remark(record):
        cause = UserError("sheet.row.no_match")
    elif len(named) == 1 and not (record.score1 + record.score2 + record.score).strip():
        cause = UserError("sheet.row.bye")
    return LeftOut(record.line, cause, bad=cause.key not in _NO_RESULT)


def _is_remark(record: Record) -> bool:
    """Whether a row that lacks a player is a total, a note, or a date that awaits its match."""
    players = record.player1, record.player2
    cells = [cell.strip() for cell in (*players, record.score, record.score1, record.score2)]
    if any(map(_TOTAL.fullmatch, (record.date.strip(), record.winner.strip(), *cells))):
        return True
    if not any(cells) and readings(record.date):
        return True
    return not re.search(r"\d", "".join((record.date, *cells)))
