"""Reading a sheet of names and Discord ids."""

import csv
import io
import marshal
import re
from functools import partial
from itertools import islice
from typing import NamedTuple

from bot.errors import UserError
from bot.files import limits
from bot.files.formats.confined import OverLimitError, run_confined
from bot.files.formats.text import decode
from bot.files.guard import unguard
from bot.text.names import account_id, mentioned_id, name_key

MOST_ROWS = 5000

_WORKBOOKS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
_TITLE_ROWS = 50
_NAME = re.compile(r"(player)?(name)?|名前|(プレイヤー|選手)名?")
_ID = re.compile(r"(discord)?(user|ユーザー)?id|discord|account")
_SCIENTIFIC = re.compile(r"[0-9]([.,][0-9]+)?e\+?[0-9]+")
# A spreadsheet keeps this many digits of a number, and Discord's ids have more.
_DIGITS_KEPT = 15

_Row = tuple[int, list[str]]


class NameRow(NamedTuple):
    """`account` is None if `written` is no id. One that may be `rounded` may also be genuine."""

    line: int
    name: str
    written: str
    account: int | None
    rounded: bool


def read_names(data: bytes, encoding: str | None) -> list[NameRow]:
    """Read a CSV file or a workbook. With no header, the columns are the name and then the id."""
    limits.check_size(len(data))
    tables = _sheets(data) if data.startswith(_WORKBOOKS) else _splits(decode(data, encoding)[0])
    for find in (_headed, _bare):
        for table in tables:
            if rows := find(table):
                if len(rows) > MOST_ROWS:
                    raise UserError("names.too_many", limit=MOST_ROWS)
                return rows
    raise UserError("names.no_columns")


def may_be_rounded(account: int) -> bool:
    """Tell whether an id ends in the zeros that a spreadsheet would leave."""
    return set(str(account)[_DIGITS_KEPT:]) == {"0"}


def _sheets(data: bytes) -> list[list[_Row]]:
    from bot.files.formats.cells import load_cells

    try:
        sheets = run_confined(
            partial(load_cells, data),
            memory=limits.MAX_WORKBOOK_MEMORY,
            seconds=limits.MAX_WORKBOOK_SECONDS,
        )
    except OverLimitError:
        raise UserError("sheet.too_heavy") from None
    enough = MOST_ROWS + _TITLE_ROWS + 1
    return [[marshal.loads(row) for row in sheet[:enough]] for sheet in sheets.values()]


def _splits(text: str) -> list[list[_Row]]:
    """Split text in each way that it can be split."""
    tables, broken_at = [], 0
    for separator in ",;\t":
        reader = csv.reader(io.StringIO(text, newline=""), delimiter=separator, strict=True)
        filled = ((reader.line_num, cells) for cells in reader if any(map(str.strip, cells)))
        try:
            tables.append(list(islice(filled, MOST_ROWS + _TITLE_ROWS + 1)))
        except csv.Error:
            broken_at = broken_at or reader.line_num
    if broken_at and not any(_headed(table) or _bare(table) for table in tables):
        raise UserError("sheet.bad_quotes", line=broken_at)
    return tables


def _headed(table: list[_Row]) -> list[NameRow]:
    for position, (_, cells) in enumerate(table[:_TITLE_ROWS]):
        titles = ["".join(filter(str.isalnum, name_key(cell[:50]))) for cell in cells]
        names = [index for index, title in enumerate(titles) if title and _NAME.fullmatch(title)]
        ids = [index for index, title in enumerate(titles) if _ID.fullmatch(title)]
        if names and ids:
            # A bare "id" beside "discord_id" is the sheet's own numbering.
            likeliest = max(
                ids, key=lambda index: (titles[index].endswith("id"), len(titles[index]))
            )
            return [_read(row, names[0], likeliest) for row in table[position + 1 :]]
    return []


def _bare(table: list[_Row]) -> list[NameRow]:
    rows = [_read(row, 0, 1) for row in table]
    return rows if rows and (rows[0].account or rows[0].rounded) else []


def _read(row: _Row, name_at: int, id_at: int) -> NameRow:
    line, cells = row
    name, written = (
        cells[at].strip()[: 2 * limits.MAX_NAME_LENGTH] if at < len(cells) else ""
        for at in (name_at, id_at)
    )
    plain = name_key(written)
    account = mentioned_id(plain) or account_id(plain.removeprefix("'"))
    if account and len(str(account)) <= _DIGITS_KEPT:
        account = None
    rounded = may_be_rounded(account) and plain.isdigit() if account else _SCIENTIFIC.match(plain)
    return NameRow(line, unguard(name), written, account, bool(rounded))
