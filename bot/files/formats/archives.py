"""Zip files, which are either a workbook or a compressed export."""

import io
import zlib
from pathlib import PurePosixPath
from zipfile import BadZipFile, ZipFile, ZipInfo

from bot.errors import UserError
from bot.files.limits import check_size

EXPORTED_MATCHES = "matches.csv"


def unpack(data: bytes) -> bytes:
    """Extract a compressed export's matches; pass on any other file that expands within bounds."""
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
    return data


def _contents(archive: ZipFile, member: ZipInfo) -> bytes:
    """No more than the size that it declares: a longer member fails its checksum."""
    with archive.open(member) as file:
        return file.read(member.file_size + 1)
