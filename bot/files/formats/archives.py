"""Zip files, which are either a workbook or a compressed export."""

import io
import zlib
from pathlib import PurePosixPath
from zipfile import BadZipFile, ZipFile, ZipInfo

from bot.errors import UserError
from bot.files.limits import check_size

EXPORTED_MATCHES = "matches.csv"
EXPORTED_PLACINGS = "placings.csv"


def unpack(data: bytes) -> list[bytes]:
    """Give a compressed export's files; any other file as it is, if it expands within bounds."""
    if not data.startswith(b"PK\x03\x04"):
        return [data]
    try:
        with ZipFile(io.BytesIO(data)) as archive:
            check_size(sum(member.file_size for member in archive.infolist()), "sheet.expands")
            named = {PurePosixPath(member.filename).name: member for member in archive.infolist()}
            if EXPORTED_MATCHES not in named:
                return [data]
            wanted = (name for name in (EXPORTED_MATCHES, EXPORTED_PLACINGS) if name in named)
            return [_contents(archive, named[name]) for name in wanted]
    except (BadZipFile, zlib.error, EOFError, RuntimeError, ValueError):
        raise UserError("sheet.damaged") from None


def _contents(archive: ZipFile, member: ZipInfo) -> bytes:
    """No more than the size that it declares: a longer member fails its checksum."""
    with archive.open(member) as file:
        return file.read(member.file_size + 1)
