"""Text files: CSV with any of the usual separators, or Hiku's format."""

import codecs
import csv
import re
from collections.abc import Iterator
from functools import partial

from bot.errors import UserError
from bot.files.entries import Placed
from bot.files.formats import placings
from bot.files.formats.hiku import hiku_source, is_hiku
from bot.files.formats.tables import Header, Row, likeliest_header, likeness, table_source
from bot.files.limits import excerpt
from bot.files.records import Source

_EXCEL_ENCODINGS = ["utf_8", "utf_16", "cp932", "cp1252"]
_SEPARATORS = ",;\t"
_TOP = 20_000
_LINE = re.compile(r"[^\r\n]*(?:\r\n?|\n)|[^\r\n]+")


def decode(data: bytes, encoding: str | None) -> tuple[str, str]:
    """Decode a file and name its encoding: the one given, else marked, else the likeliest."""
    from charset_normalizer import from_bytes
    from charset_normalizer.utils import identify_sig_or_bom

    if encoding:
        return _decode_as(data, encoding)
    marked, _ = identify_sig_or_bom(data)
    if marked:
        return _decode_as(data, codecs.lookup(marked).name)
    # A list of names is in no language, and judging it as prose takes CP932 for CP1252.
    best = from_bytes(data, cp_isolation=_EXCEL_ENCODINGS, language_threshold=1.0).best()
    if best is None:
        raise UserError("sheet.not_text")
    return str(best), codecs.lookup(best.encoding).name


def text_source(text: str) -> Source:
    """Open text as Hiku's format, or as CSV with the separator that gives the best header."""
    text = text.replace("\n\ufeff", "\n")  # Left over where files were joined end to end.
    headers = {separator: _header(text[:_TOP], separator) for separator in _SEPARATORS}
    separator = max(headers, key=lambda each: likeness(headers[each]))
    header = headers[separator]
    if header.known < 3 and is_hiku(_lines(text[:_TOP])):
        return hiku_source(partial(_lines, text))
    return table_source(partial(_rows, text, separator, strict=True), header.row)


def text_placings(text: str) -> list[Placed] | None:
    """Read `text` as a list of placings. None if it is some other kind of file."""
    for separator in _SEPARATORS:
        header = _header(text[:_TOP], separator).row
        if placings.is_header(header):
            return placings.read_placings(header, _rows(text, separator, strict=True))
    return None


def _decode_as(data: bytes, encoding: str) -> tuple[str, str]:
    try:
        return data.decode(encoding).removeprefix("\ufeff"), codecs.lookup(encoding).name
    except UnicodeError:
        raise UserError("sheet.wrong_encoding", encoding=excerpt(encoding)) from None
    except (LookupError, ValueError):
        raise UserError("sheet.unknown_encoding", encoding=excerpt(encoding)) from None


def _header(top: str, separator: str) -> Header:
    return likeliest_header(_rows(top, separator, strict=False))


def _rows(text: str, separator: str, *, strict: bool) -> Iterator[Row]:
    """Split CSV into rows. Unless `strict`, an unclosed quote silently swallows those after it."""
    reader = csv.reader(_lines(text), delimiter=separator, skipinitialspace=True, strict=strict)
    line = 1
    try:
        for cells in reader:
            yield Row(line, cells)
            line = reader.line_num + 1
    except csv.Error:
        raise UserError("sheet.bad_quotes", line=line) from None


def _lines(text: str) -> Iterator[str]:
    return map(re.Match.group, _LINE.finditer(text))
