"""Countries by their two-letter code, named in each language."""

from functools import cache

from babel import Locale

from bot.errors import UserError
from bot.text.i18n import LANGUAGES
from bot.text.names import search_key

_NOT_COUNTRIES = {"EU", "EZ", "QO", "UN", "XA", "XB", "ZZ"}
_EVERYDAY_NAMES = {
    "CN": ("ちゅうごく",),
    "GB": ("uk", "英国", "えいこく"),
    "HK": ("香港", "ほんこん"),
    "JP": ("にほん", "にっぽん"),
    "KP": ("きたちょうせん",),
    "KR": ("korea", "かんこく"),
    "MK": ("きたマケドニア",),
    "SS": ("みなみスーダン",),
    "TL": ("ひがしティモール",),
    "TW": ("たいわん",),
    "US": ("usa", "アメリカ", "米国", "べいこく"),
    "ZA": ("みなみアフリカ",),
}
_LETTER_TO_FLAG = ord("🇦") - ord("A")


def flag(code: str) -> str:
    """Write a country's code as its flag emoji."""
    return "".join(chr(ord(letter) + _LETTER_TO_FLAG) for letter in code)


def name(code: str, language: str) -> str:
    """Name a country in `language`, or in English where Babel has no translation yet."""
    return _names(language).get(code) or _names("en")[code]


def label(code: str, language: str) -> str:
    """Write a country as autocomplete offers it: its flag, then its name."""
    return f"{flag(code)} {name(code, language)}"


def find(text: str) -> str:
    """Find the code of the country that `text` gives by its code, flag, name or label."""
    key = search_key(text)
    for code, spellings in _spellings().items():
        if key in spellings:
            return code
    raise UserError("profile.unknown_country", name=text)


def search(text: str) -> list[str]:
    """List codes of countries with `text` in a name; exact ones first, then those it begins."""
    key = search_key(text)
    found = {code: names for code, names in _spellings().items() if any(key in n for n in names)}
    return sorted(
        found, key=lambda code: min((n != key, not n.startswith(key)) for n in found[code])
    )


@cache
def _names(language: str) -> dict[str, str]:
    territories = Locale(language).territories.items()
    return {
        code: name for code, name in territories if code.isalpha() and code not in _NOT_COUNTRIES
    }


@cache
def _spellings() -> dict[str, set[str]]:
    return {
        code: {code.lower(), flag(code), *map(search_key, _EVERYDAY_NAMES.get(code, ()))}
        | {search_key(spell(code, language)) for spell in (name, label) for language in LANGUAGES}
        for code in _names("en")
    }
