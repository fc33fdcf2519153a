"""Scores that say more than two numbers: lists of sets, and scores with the names in them."""

import re
from collections.abc import Sequence

from bot.text.names import name_key

Score = tuple[int, int]

# A tie-break's points follow in brackets: 7-6(5).
_SET = re.compile(r"[(\[]?(\d{1,3}) ?[-:ー−–] ?(\d{1,3})(?: ?\(\d{1,2}\)|[)\]])?")
_BETWEEN_SETS = re.compile(r"[ ,;/、]*")
_DETAILS_IN_BRACKETS = re.compile(
    r"(?P<one>\d{1,3}) ?[-:ー−–] ?(?P<two>\d{1,3}) ?[(\[](?P<details>[^\[\]]+)[)\]]"
)
_NAMES_AROUND = re.compile(r"(.+) (\d{1,3}) ?- ?(\d{1,3}) (.+)")
_NAME_AND_GAMES = re.compile(r"(.+) (\d{1,3}|[wl])")
_WON_OR_LOST = {"w": "1", "l": "0"}


def listed_sets(text: str) -> list[Score]:
    """Read `2-0,1-2,2-1` or `7-6(5) 6-4`. Empty if the text is anything else."""
    plain = name_key(text)
    if not _BETWEEN_SETS.fullmatch(_SET.sub("", plain)):
        return []
    return [(int(one), int(two)) for one, two in _SET.findall(plain)]


def headline(text: str) -> Score | None:
    """Read a result that its details follow, as in `2-1 (11-5, 5-11, 11-9)`."""
    if found := _DETAILS_IN_BRACKETS.fullmatch(name_key(text)):
        return (int(found["one"]), int(found["two"])) if listed_sets(found["details"]) else None
    if len(sets := listed_sets(text)) < 3:
        return None
    first, *details = sets
    sums_them_up = first == sets_won(details) and all(max(it) > max(first) for it in details)
    return first if sums_them_up else None


def sets_won(sets: Sequence[Score]) -> Score:
    """Count the sets that each side won."""
    return sum(one > two for one, two in sets), sum(two > one for one, two in sets)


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
