"""Normalising players' names for comparison and search, and reading Discord mentions and ids."""

import re
import unicodedata

_KATAKANA = {code: code + ord("ァ") - ord("ぁ") for code in range(ord("ぁ"), ord("ゖ") + 1)}
_OTHER_KANA = _KATAKANA | {katakana: hiragana for hiragana, katakana in _KATAKANA.items()}


def name_key(name: str) -> str:
    """Put a name in the form in which names are compared: NFKC, case folded, spaces collapsed."""
    return " ".join(unicodedata.normalize("NFKC", name).casefold().split())


def search_key(text: str) -> str:
    """Put text in the form in which autocomplete compares it: a name key, in katakana."""
    return name_key(text).translate(_KATAKANA)


def other_kana(text: str) -> str:
    """Write hiragana as katakana, and katakana as hiragana."""
    return text.translate(_OTHER_KANA)


def search_glob(text: str) -> str:
    """Write the SQL GLOB pattern for the name keys that have the same `search_key` as `text`."""
    pattern = ""
    for letter in name_key(text):
        if letter in "*?[" or ord(letter) in _OTHER_KANA:
            pattern += f"[{letter}{other_kana(letter)}]"
        else:
            pattern += letter
    return pattern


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
