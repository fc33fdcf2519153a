"""Keeping e-mail addresses out of the names that a file gives."""

import re

from bot.files.limits import MAX_NAME_LENGTH

# The domain is ASCII, since Japanese players often put a remark after an @.
_ADDRESS = r"([\w.+'-]{1,64})[@＠](?:[a-zA-Z0-9-]{1,63}\.){1,8}[a-zA-Z]{2,24}"
_WRAPPED = re.compile(rf"[<(\[（]?(?:mailto:)?{_ADDRESS}[>)\]）]?")
_SEPARATORS = " \t\r\n\u3000-–—:：,、;/|"
_SEARCHED = 4 * MAX_NAME_LENGTH


def address_in(text: str) -> str | None:
    """Find the first e-mail address in a cell, in lower case."""
    found = re.search(_ADDRESS, text[:_SEARCHED])
    return found[0].lower() if found else None


def without_address(text: str) -> str:
    """Take e-mail addresses out of a cell. One that stands alone leaves the part before its @."""
    head, tail = text[:_SEARCHED], text[_SEARCHED:]
    if not (found := _WRAPPED.search(head)):
        return text
    return (_WRAPPED.sub("", head).strip(_SEPARATORS) or found[1]) + tail
