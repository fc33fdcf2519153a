"""An export's placings.csv: `event,place,player,wins,losses`."""

from collections.abc import Iterable

from bot.errors import UserError
from bot.files.entries import Placed
from bot.files.formats.tables import Row
from bot.files.limits import MAX_MATCHES
from bot.files.roster import Roster, read_event_name
from bot.text.names import name_key

_LARGEST_FIGURE = 1_000_000


def is_header(row: Row) -> bool:
    return set(map(name_key, row.cells)) >= set(Placed._fields)


def read_placings(header: Row, rows: Iterable[Row]) -> list[Placed]:
    """Read the rows below `header`. A bad one refuses the file, as half an event is of no use."""
    titles, roster = list(map(name_key, header.cells)), Roster()
    found: list[Placed] = []
    for row in rows:
        if row.line <= header.line or not any(map(str.strip, row.cells)):
            continue
        if len(found) == MAX_MATCHES:
            raise UserError("sheet.too_many", limit=MAX_MATCHES)
        cells = dict(zip(titles, row.cells, strict=False))
        try:
            event, player = read_event_name(cells["event"]), roster.find(cells["player"], "")
            place, wins, losses = (int(cells[title]) for title in ("place", "wins", "losses"))
        except (KeyError, ValueError, UserError):
            raise UserError("sheet.bad_placing", line=row.line) from None
        if not event or not all(0 <= each <= _LARGEST_FIGURE for each in (place - 1, wins, losses)):
            raise UserError("sheet.bad_placing", line=row.line)
        found.append(Placed(event, place, player, wins, losses))
    return found
