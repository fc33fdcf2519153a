"""Reading a result file for a verb: the options that all such verbs share, and the reporting."""

from collections.abc import Callable
from datetime import UTC, datetime, tzinfo
from pathlib import Path
from typing import TypeVar

import click

from bot.errors import UserError
from bot.files.entries import Sheet
from bot.text.dates import DATE_ORDERS
from bot.text.i18n import Words

Verb = TypeVar("Verb", bound=Callable[..., object])

_OPTIONS = (
    click.option(
        "--date-order",
        type=click.Choice(DATE_ORDERS, case_sensitive=False),
        help="How to read a date such as 03/04/2026, when the file does not settle it.",
    ),
    click.option("--encoding", metavar="NAME", help="The file's encoding, such as cp932."),
    click.option("--skip-bad-rows", is_flag=True, help="Go on without the rows that are bad."),
)


def file_options(verb: Verb) -> Verb:
    """Give a verb `date_order`, `encoding` and `skip_bad_rows`, to be passed to `read_file`."""
    for option in reversed(_OPTIONS):
        verb = option(verb)
    return verb


def read_file(
    path: Path,
    words: Words,
    *,
    zone: tzinfo = UTC,
    date_order: str | None = None,
    encoding: str | None = None,
    skip_bad_rows: bool = False,
    placings_suffice: bool = False,
) -> Sheet:
    """Read a file that has at least one match, and list on stderr what was left out."""
    from bot.files.reader import read_sheet

    sheet = read_sheet(
        _contents(path), now=datetime.now(UTC), zone=zone, date_order=date_order, encoding=encoding
    )
    _report(sheet, words)
    if not skip_bad_rows and (bad := sum(row.bad for row in sheet.left_out)):
        raise UserError("sheet.stopped", count=bad)
    if not sheet.entries and not (placings_suffice and sheet.placings):
        raise UserError("sheet.empty")
    return sheet


def _contents(path: Path) -> bytes:
    from bot.files.limits import MAX_BYTES, check_size

    try:
        check_size(path.stat().st_size)
        with path.open("rb") as file:
            return file.read(MAX_BYTES + 1)  # A pipe has no size until it is read.
    except OSError as error:
        raise UserError("sheet.cannot_open", path=path, reason=error.strerror) from None


def _report(sheet: Sheet, words: Words) -> None:
    if sheet.encoding and not sheet.encoding.startswith("utf"):
        click.echo(words("sheet.read_as", encoding=sheet.encoding), err=True)
    for line, cause, bad, _ in sheet.left_out:
        key = "sheet.bad_line" if bad else "sheet.skipped_line"
        click.echo(words(key, line=line, cause=words(cause.key, **cause.values)), err=True)
