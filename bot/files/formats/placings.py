"""An export's placings.csv: `event,place,player,wins,losses`."""

from collections.abc import Iterable

from bot.errors import UserError
from bot.files.entries import Placed
from bot.files.formats.grids import MAX_COLUMNS, Header, Row, filled
from bot.files.formats.headers import letters_of
from bot.files.limits import MAX_MATCHES
from bot.files.roster import Roster, read_event_name

_LARGEST_FIGURE = 1_000_000


def is_header(header: Header) -> bool:
    """Tell whether a header is that of a file of placings."""
    return set(map(letters_of, header.cells[:MAX_COLUMNS])) >= set(Placed._fields)


def read_placings(header: Header, rows: Iterable[Row]) -> list[Placed]:
    """Read the rows below `header`. A bad one refuses the file, as half an event is of no use."""
    titles, roster = list(map(letters_of, header.cells)), Roster()
    found: list[Placed] = []
    for line, texts in filled(rows):
        if line <= header.line:
            continue
        if len(found) == MAX_MATCHES:
            raise UserError("sheet.too_many", limit=MAX_MATCHES)
        cells = dict(zip(titles, texts, strict=False))
        try:
            event, player = read_event_name(cells["event"]), roster.find(cells["player"], "")
            place, wins, losses = (int(cells[title]) for title in ("place", "wins", "losses"))
        except (KeyError, ValueError, UserError):
            raise UserError("sheet.bad_placing", line=line) from None
        if not event or not all(0 <= each <= _LARGEST_FIGURE for each in (place - 1, wins, losses)):
            raise UserError("sheet.bad_placing", line=line)
        found.append(Placed(event, place, player, wins, losses))
    return found
