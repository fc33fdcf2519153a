"""Zip files, which are either a workbook or a bundle of result files."""

import io
import zlib
from pathlib import PurePosixPath
from zipfile import BadZipFile, ZipFile, ZipInfo

from bot.errors import UserError
from bot.files.limits import MAX_FILES, check_lines, check_size

# A zip, as .xlsx and .ods are, or the older container of .xls.
WORKBOOK_SIGNATURES = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
_WORKBOOK_PARTS = {"[content_types].xml", "xl/workbook.xml", "mimetype"}


def unpack(data: bytes) -> dict[str, bytes]:
    """Give the files in a zip, by name. A workbook or any other file is given as it is."""
    if not data.startswith(b"PK\x03\x04"):
        return {"": data}
    try:
        with ZipFile(io.BytesIO(data)) as archive:
            check_size(sum(member.file_size for member in archive.infolist()), "sheet.expands")
            if not _WORKBOOK_PARTS.isdisjoint(name.lower() for name in archive.namelist()):
                return {"": data}
            wanted = _results_among(archive.infolist())
            if len(wanted) > MAX_FILES:
                raise UserError("sheet.too_many_files", limit=MAX_FILES)
            if not wanted:
                raise UserError("sheet.damaged")
            files = {member.filename: _contents(archive, member) for member in wanted}
    except (BadZipFile, zlib.error, EOFError, RuntimeError, ValueError, OSError):
        raise UserError("sheet.damaged") from None
    check_lines(files.values())
    return files


def _results_among(members: list[ZipInfo]) -> list[ZipInfo]:
    """Leave out what operating systems add, and the standings of an export."""
    named = [(PurePosixPath(it.filename), it) for it in members if not it.is_dir()]
    spare = {"thumbs.db", "desktop.ini"}
    if any(path.name == "matches.csv" for path, _ in named):
        spare.add("standings.csv")
    return [it for path, it in named if path.name.lower() not in spare and path.name[:1] != "."]


def _contents(archive: ZipFile, member: ZipInfo) -> bytes:
    """Read a file from a zip, up to its declared size. A longer one fails its checksum."""
    with archive.open(member) as file:
        return file.read(member.file_size + 1)
