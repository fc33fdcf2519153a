"""Scores with the players' names in them."""

import re

from bot.text.names import name_key
from ratings.score_forms import Score

_NAMES_AROUND = re.compile(r"(.+) (\d{1,3}) ?- ?(\d{1,3}) (.+)")
_NAME_AND_GAMES = re.compile(r"(.+) (\d{1,3}|[wl])")
_WON_OR_LOST = {"w": "1", "l": "0"}


def named_score(text: str, player1: str, player2: str) -> Score | None:
    """Read `Aoi 3 - Ren 2` or `Aoi 3-2 Ren` from player 1's side, whichever name comes first."""
    plain, players = name_key(text), (untagged(player1), untagged(player2))
    candidates = []
    if found := _NAMES_AROUND.fullmatch(plain):
        left, own, other, right = found.groups()
        candidates.append((left, own, right, other))
    # A name may hold a hyphen too, so each is tried as the middle.
    for middle in re.finditer(" - ", plain):
        first = _NAME_AND_GAMES.fullmatch(plain[: middle.start()])
        second = _NAME_AND_GAMES.fullmatch(plain[middle.end() :])
        if first and second:
            candidates.append((first[1], first[2], second[1], second[2]))
    for left, own, right, other in candidates:
        one, two = (int(_WON_OR_LOST.get(games, games)) for games in (own, other))
        if (untagged(left), untagged(right)) == players:
            return one, two
        if (untagged(right), untagged(left)) == players:
            return two, one
    return None


def untagged(name: str) -> str:
    """Give a name's key without its team tag."""
    return name_key(name[:200]).rpartition("|")[2].strip()
