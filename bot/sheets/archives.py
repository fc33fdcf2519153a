"""Zip files, which are either a workbook or a compressed export."""

import io
import re
import zlib
from functools import cache
from pathlib import PurePosixPath
from zipfile import BadZipFile, ZipFile, ZipInfo

from bot.errors import UserError
from bot.sheets.limits import MAX_CELLS, check_size

EXPORTED_MATCHES = "matches.csv"
_FILLED_CELL = re.compile(rb'<c r="([A-Z]{1,3})(\d{1,9})"[^<>]*+(?<!/)>')


def unpack(data: bytes) -> bytes:
    """The matches of a compressed export; any other file as it is, if it expands within bounds."""
    if not data.startswith(b"PK\x03\x04"):
        return data
    try:
        with ZipFile(io.BytesIO(data)) as archive:
            return _exported_matches(archive) or _checked_workbook(archive, data)
    except (BadZipFile, zlib.error, EOFError, RuntimeError, ValueError):
        raise UserError("sheet.damaged") from None


def _exported_matches(archive: ZipFile) -> bytes | None:
    for member in archive.infolist():
        if PurePosixPath(member.filename).name == EXPORTED_MATCHES:
            check_size(member.file_size, "sheet.expands")
            return _contents(archive, member)
    return None


def _checked_workbook(archive: ZipFile, data: bytes) -> bytes:
    check_size(sum(member.file_size for member in archive.infolist()), "sheet.expands")
    for member in archive.infolist():
        _check_reach(_contents(archive, member))
    return data


def _contents(archive: ZipFile, member: ZipInfo) -> bytes:
    """No more than the size that it declares: a longer member fails its checksum."""
    with archive.open(member) as file:
        return file.read(member.file_size + 1)


def _check_reach(xml: bytes) -> None:
    """A sheet loads as a full rectangle, so one stray cell far away can take gigabytes."""
    width = height = 0
    for letters, row in map(re.Match.groups, _FILLED_CELL.finditer(xml)):
        width, height = max(width, _column_number(letters)), max(height, int(row))
    if width * height > MAX_CELLS:
        raise UserError("sheet.too_sparse", rows=height, columns=width)


@cache
def _column_number(letters: bytes) -> int:
    return sum((letter - ord("A") + 1) * 26**place for place, letter in enumerate(letters[::-1]))
