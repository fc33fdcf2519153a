"""The ways in which people write two numbers of games. Every text here is already `plain`."""

import re
import unicodedata
from collections.abc import Sequence

Score = tuple[int, int]

# NFKC leaves these dashes alone, and Japanese keyboards produce all of them.
_PAIR = re.compile(r"(\d{1,30})本?\s*(?:[-:対ー−–—―‐‑]|vs?\.?|to)\s*(\d{1,30})本?", re.ASCII)
_WON_AND_LOST = re.compile(r"(?P<won>\d{1,30})\s*勝[\s,、-]*(?P<lost>\d{1,30})\s*敗", re.ASCII)
_LOST_AND_WON = re.compile(r"(?P<lost>\d{1,30})\s*敗[\s,、-]*(?P<won>\d{1,30})\s*勝", re.ASCII)
# A tie-break's points follow in brackets: 7-6(5).
_SET = re.compile(r"[(\[]?(\d{1,3}) ?[-:ー−–] ?(\d{1,3})(?: ?\(\d{1,2}\)|[)\]])?")
_BETWEEN_SETS = re.compile(r"[ ,;/、]*")
_DETAILS_IN_BRACKETS = re.compile(
    r"(?P<one>\d{1,3}) ?[-:ー−–] ?(?P<two>\d{1,3}) ?[(\[](?P<details>[^\[\]]+)[)\]]"
)

_KANJI_DIGITS = str.maketrans("〇一二三四五六七八九", "0123456789")
# Beside a digit, 一 is more likely to be a mistyped dash.
_KANJI_NUMBER = re.compile(r"(?<![0-9])[〇一二三四五六七八九十百]++(?![0-9])")
_BY_UNITS = re.compile(r"(?:([1-9]?)百)?(?:([1-9]?)十)?([1-9])?")


def plain(text: str) -> str:
    """Put typed text in half-width lower case, with single spaces and `三十` as `30`."""
    folded = " ".join(unicodedata.normalize("NFKC", text).lower().split())
    return _KANJI_NUMBER.sub(_in_digits, folded)


def read_score(text: str) -> Score | None:
    """Read `2-1`, `5本-3本`, `2勝1敗`, or a list of games such as `11-7 9-11 11-5`."""
    if found := _PAIR.fullmatch(text):
        return int(found[1]), int(found[2])
    if found := _WON_AND_LOST.fullmatch(text) or _LOST_AND_WON.fullmatch(text):
        return int(found["won"]), int(found["lost"])
    sets = listed_sets(text)
    are_finished = len(sets) > 1 and all(one != two for one, two in sets)
    return headline(text) or (sets_won(sets) if are_finished else None)


def listed_sets(text: str) -> list[Score]:
    """Read `2-0,1-2,2-1` or `7-6(5) 6-4`. Empty if the text is anything else."""
    if not _BETWEEN_SETS.fullmatch(_SET.sub("", text)):
        return []
    return [(int(one), int(two)) for one, two in _SET.findall(text)]


def headline(text: str) -> Score | None:
    """Read the overall score from one that is followed by its games: `2-1 (11-5, 5-11, 11-9)`."""
    if found := _DETAILS_IN_BRACKETS.fullmatch(text):
        return (int(found["one"]), int(found["two"])) if listed_sets(found["details"]) else None
    if len(sets := listed_sets(text)) < 3:
        return None
    first, *details = sets
    sums_them_up = first == sets_won(details) and all(max(it) > max(first) for it in details)
    return first if sums_them_up else None


def sets_behind(text: str, score: Score) -> list[Score]:
    """List the sets that make up a score, which `text` gives instead of it or after it."""
    in_brackets = _DETAILS_IN_BRACKETS.fullmatch(text)
    sets = listed_sets(in_brackets["details"] if in_brackets else text)
    if not in_brackets and headline(text):
        del sets[0]
    return sets if len(sets) == sum(score) > 1 and sets_won(sets) == score else []


def sets_won(sets: Sequence[Score]) -> Score:
    """Count the sets that each side won."""
    return sum(one > two for one, two in sets), sum(two > one for one, two in sets)


def _in_digits(number: re.Match[str]) -> str:
    digits = number[0].translate(_KANJI_DIGITS)
    if not (units := _BY_UNITS.fullmatch(digits)):
        return digits
    # 十 alone is one ten.
    return str(int("".join("0" if count is None else count or "1" for count in units.groups())))
