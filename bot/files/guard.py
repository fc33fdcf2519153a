"""Keeping a name as text in a spreadsheet, which would run `=1+1` and turn `007` into 7."""

import re
import unicodedata

from bot.files.unplayed import BYE

_MONTH = (
    r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)"
    r"(?:[a-z]{0,3}(?:ary|ber)|ch|il|e|y|ust|t)?"
)
_FORMULA = r"\s*[-=+@].*"
# The group is atomic, or each further "mary" would double the ways to split a name into months.
_NUMBER_OR_DATE = rf"(?=.*\d)(?>[-+\d\s.,/:%$¥€£()年月日時分]|(?<=\d)e(?=[-+\d])|[ap]m|{_MONTH})+"
_CONSTANT = r"true|false|#n/a|#[a-z/0]+[!?]"
# A short whole number, such as 428, looks and saves the same whether or not it is text.
_UNHARMED = r"(?:0|[1-9]\d{0,10})$"
_AT_RISK = re.compile(rf"'*+(?:{_FORMULA}|{_NUMBER_OR_DATE}|{_CONSTANT}|{BYE})", re.I | re.S)


def guard(text: str) -> str:
    """Prefix an exported cell with `'` if a spreadsheet would alter it, or it reads as a bye."""
    return f"'{text}" if _at_risk(text) else text


def unguard(text: str) -> str:
    """Restore an exported cell's text on import, removing the apostrophe that protected it."""
    return text[1:] if text.startswith("'") and _at_risk(text[1:]) else text


def _at_risk(text: str) -> bool:
    if re.match(f"'*{_UNHARMED}", text, re.ASCII):
        return False
    return _AT_RISK.fullmatch(unicodedata.normalize("NFKC", text)) is not None
