"""How much a result file may hold."""

from collections.abc import Iterable

from bot.errors import UserError

MAX_BYTES = 100 * 1024 * 1024
MAX_JSON_BYTES = 25 * 1024 * 1024
# Both are more than a real download of the largest size holds.
MAX_JSON_OBJECTS = 1_000_000
MAX_JSON_RECORDS = 100_000
MAX_FILES = 1000
MAX_MATCHES = 1_000_000
# Room for a date or a blank line beside each match.
MAX_LINES = 4 * MAX_MATCHES
MAX_ROW_LENGTH = 1_000_000
MAX_CELLS = 10_000_000
MAX_NAME_LENGTH = 100
MAX_RESULT_LENGTH = 300
MAX_WORKBOOK_MEGABYTES = 512
MAX_WORKBOOK_SECONDS = 60


def check_size(size: int, problem: str = "sheet.too_big") -> None:
    """Raise `problem` as a UserError if `size` bytes are more than a file may hold."""
    if size > MAX_BYTES:
        raise UserError(problem, megabytes=MAX_BYTES // 2**20)


def check_lines(files: Iterable[bytes]) -> None:
    """Refuse more lines than results could need: even blank ones take time to read."""
    if sum(max(data.count(b"\n"), data.count(b"\r")) for data in files) > MAX_LINES:
        raise UserError("file_limit.lines", limit=MAX_LINES)


def excerpt(text: str, length: int = 40) -> str:
    """Make a file's text fit for a message: short, on one line, with no control codes."""
    shown = "".join(c if c.isprintable() else " " for c in text.strip()[: length + 1])
    return shown if len(shown) <= length else shown[: length - 1] + "…"


def listed(cells: Iterable[str]) -> str:
    """Quote some of a file's cells in an error message, shortening each and the list."""
    return excerpt(", ".join(excerpt(cell, 24) for cell in cells if cell.strip()), 200)
