"""How players are named in what people type."""

import re
import unicodedata

_KATAKANA = {code: code + ord("ァ") - ord("ぁ") for code in range(ord("ぁ"), ord("ゖ") + 1)}


def name_key(name: str) -> str:
    """Put a name in the form in which names are compared: NFKC, case folded, spaces collapsed."""
    return " ".join(unicodedata.normalize("NFKC", name).casefold().split())


def likeness_key(name: str) -> str:
    """Reduce a name to what one person's spellings probably share: `ZZ | Aoi.` is `aoi`.

    It drops a team tag, punctuation and spaces, and writes hiragana as katakana.
    """
    key = name_key(name)
    letters = "".join(filter(str.isalnum, key.rpartition("|")[2]))
    return letters.translate(_KATAKANA) or key


def mentioned_id(text: str) -> int | None:
    """Read the account in a Discord mention such as `<@123>`."""
    found = re.fullmatch(r"<@!?(\d+)>", text.strip())
    return account_id(found[1]) if found else None


def account_id(digits: str) -> int | None:
    """Read a bare Discord id."""
    fits = re.fullmatch("[0-9]{1,19}", digits) and 0 < int(digits) < 2**63
    return int(digits) if fits else None
