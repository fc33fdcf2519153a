"""An export's placings.csv: `event,place,player,wins,losses`, then any account and status."""

from collections.abc import Iterable

from bot.errors import UserError
from bot.files.entries import Placed, Statuses
from bot.files.formats.grids import MAX_COLUMNS, Header, Row, filled
from bot.files.formats.headers import letters_of
from bot.files.formats.statuses import add_status
from bot.files.limits import MAX_MATCHES
from bot.files.roster import Roster, read_event_name

_NEEDED = {"event", "place", "player", "wins", "losses"}
_LARGEST_FIGURE = 1_000_000


def is_header(header: Header) -> bool:
    """Tell whether a header is that of a file of placings."""
    return set(map(letters_of, header.cells[:MAX_COLUMNS])) >= _NEEDED


def read_placings(header: Header, rows: Iterable[Row], statuses: Statuses) -> list[Placed]:
    """Read the rows below `header`, adding to `statuses` if they have any.

    A bad row refuses the file, as half an event is of no use.
    """
    titles, roster = list(map(letters_of, header.cells)), Roster()
    found: list[Placed] = []
    for line, texts in filled(rows):
        if line <= header.line:
            continue
        if len(found) == MAX_MATCHES:
            raise UserError("sheet.too_many", limit=MAX_MATCHES)
        cells = dict(zip(titles, texts, strict=False))
        try:
            event = read_event_name(cells["event"])
            player = roster.find(cells["player"], cells.get("playerdiscordid", ""))
            place, wins, losses = (int(cells[title]) for title in ("place", "wins", "losses"))
        except (KeyError, ValueError, UserError) as error:
            if isinstance(error, UserError) and error.key == "sheet.row.bad_account":
                raise UserError("sheet.bad_line", line=line, cause=error.note) from None
            raise UserError("sheet.bad_placing", line=line) from None
        if not event or not all(0 <= each <= _LARGEST_FIGURE for each in (place - 1, wins, losses)):
            raise UserError("sheet.bad_placing", line=line)
        found.append(Placed(event, place, player, wins, losses, "playerdiscordid" in titles))
        if "playerpublic" in titles or "playerbanned" in titles:
            public, banned = cells.get("playerpublic", ""), cells.get("playerbanned", "")
            add_status(statuses, player.account or player.key, public, banned, line)
    return found
