"""Time zones, as an organiser types them."""

import zoneinfo
from functools import cache

from bot.errors import UserError
from bot.text.names import name_key

_EVERYDAY_NAMES = {"Asia/Tokyo": "japan jst 日本 東京", "Asia/Seoul": "korea kst 韓国 ソウル"}


def find_zone(text: str) -> str:
    """Find a zone by its full name in any case, or by any part that fits one zone alone."""
    found = search_zones(text)
    exact = [zone for zone in found if _plain(zone) == _plain(text)]
    if len(exact or found) != 1:
        raise UserError("setup.bad_zone", text=text)
    return (exact or found)[0]


def search_zones(text: str) -> list[str]:
    """List the zones that hold `text`; first, those in which it begins a word."""
    key = _plain(text)
    found = [zone for zone, spellings in zones().items() if key in spellings]
    return sorted(found, key=lambda zone: f" {key}" not in f" {zones()[zone]}".replace("/", " "))


@cache
def zones() -> dict[str, str]:
    """Map each zone to the text by which it is searched for."""
    names = sorted(zone for zone in zoneinfo.available_timezones() if "/" in zone)
    # Etc/GMT+9 is nine hours behind UTC, the opposite of what anyone would mean by it.
    places = ["UTC", *(zone for zone in names if not zone.startswith("Etc/"))]
    return {zone: f"{_plain(zone)} {_EVERYDAY_NAMES.get(zone, '')}" for zone in places}


def _plain(text: str) -> str:
    return name_key(text).replace("_", " ")
