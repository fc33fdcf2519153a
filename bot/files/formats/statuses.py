"""An export's columns for each player's choice about the public site, and for their ban."""

from collections.abc import Iterable, Mapping
from datetime import UTC, datetime

from bot.errors import UserError
from bot.files.entries import PlayerStatus, Statuses
from bot.files.formats.grids import MAX_COLUMNS, Header, Row
from bot.files.formats.headers import letters_of
from bot.files.limits import excerpt
from bot.files.roster import Roster
from bot.text.dates import in_utc, readings

MATCH_TITLES = frozenset({"player1public", "player2public", "player1banned", "player2banned"})
# A spreadsheet may have made these into its own truth values.
_YES, _NO = ("yes", "true"), ("no", "false")


def is_export(header: Header) -> bool:
    """Tell whether a table of matches was exported by this bot, in any version."""
    return any(title in MATCH_TITLES or title == "laddersetup" for title in _titles(header))


def read_statuses(
    header: Header, rows: Iterable[Row], positions: Mapping[str, int], found: Statuses
) -> None:
    """Add to `found` each player's ban and public-site consent from an exported match file.

    Rows that give no match count too.
    """
    at = {title: index for index, title in enumerate(_titles(header))}
    sides = [
        (
            positions.get(f"player{side}"),
            positions.get(f"account{side}"),
            at.get(f"player{side}public"),
            at.get(f"player{side}banned"),
        )
        for side in (1, 2)
    ]
    first_lines: dict[tuple[str, ...], int] = {}
    for line, cells in rows:
        if line > header.line and cells != header.cells:
            for side in sides:
                picked = [cells[it] if it is not None and it < len(cells) else "" for it in side]
                first_lines.setdefault(tuple(picked), line)
    roster = Roster()
    for (name, account, public, banned), line in first_lines.items():
        roster.admit(name)
        try:
            player = roster.find(name, account)
        except UserError:
            continue  # Reading the match reports the row.
        add_status(found, player.account or player.key, public, banned, line)


def add_status(found: Statuses, player: int | str, public: str, banned: str, line: int) -> None:
    """Record a player's consent and ban cells in `found`. A refusal or ban in any row holds."""
    public, banned = public.strip(), banned.strip()
    if banned and banned.casefold() not in (*_YES, *_NO):
        raise UserError("exports.bad_banned", line=line, text=excerpt(banned))
    earlier = found.get(player, PlayerStatus())
    says_no = public.casefold() in _NO
    agreed_at = _agreed_at(public, line) if public and not says_no else earlier.agreed_at
    private = says_no or earlier.private
    is_banned = banned.casefold() in _YES or earlier.banned
    found[player] = PlayerStatus(private, None if private else agreed_at, is_banned)


def _agreed_at(cell: str, line: int) -> datetime:
    if not (moments := readings(cell)):
        raise UserError("exports.bad_public", line=line, text=excerpt(cell))
    return min(in_utc(moment, UTC) for moment in moments.values())


def _titles(header: Header) -> list[str]:
    return [letters_of(cell) for cell in header.cells[:MAX_COLUMNS]]
