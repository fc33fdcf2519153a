"""Result files in and out. Libraries load on first use, so importing this costs little."""

from bot.sheets.limits import MAX_BYTES, check_size
from bot.sheets.reader import read_sheet

__all__ = ["MAX_BYTES", "check_size", "read_sheet"]
