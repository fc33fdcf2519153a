"""Ordering pasted names by strength, for a bracket that is run somewhere else."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from datetime import datetime

from bot.errors import UserError
from bot.league.events import seeding
from bot.store.ladders.records import Ladder
from bot.store.players import players
from bot.store.players.records import Player
from bot.store.sqlite.store import Store
from bot.text.names import likeness_key, mentioned_id, name_key

MOST_NAMES = 1000
LONGEST_NAME_IN_WORDS = 6
SEPARATOR = re.compile(r"[\n,;、，；\t]")

_MENTION = re.compile(r"(<@!?\d+>)")


@dataclass(frozen=True, slots=True)
class Listed:
    """A name as it was pasted, and the player whom it means."""

    typed: str
    player: Player | None


@dataclass(frozen=True, slots=True)
class SeedList:
    """Pasted names in seeding order, apart from those that have no rating."""

    rated: list[Listed]
    unknown: list[Listed]


async def order(store: Store, ladder: Ladder, pasted: str, now: datetime) -> SeedList:
    """Sort the names in `pasted`, strongest first. Each player is listed once."""
    db = store.reader
    directory = _Directory(await players.spellings(db, ladder.server_id))
    names = list(dict.fromkeys(_names(pasted, directory)))
    if not 0 < len(names) <= MOST_NAMES:
        raise UserError("seed.how_many", limit=MOST_NAMES)
    typed_for: dict[int, str] = {}
    strangers = []
    for name in names:
        if player_id := directory.find(name):
            typed_for.setdefault(player_id, name)
        else:
            strangers.append(Listed(name, None))
    best_first, unrated = await seeding.by_strength(db, ladder.id, list(typed_for), now)
    stored = await players.by_ids(db, best_first)
    listed = {
        player_id: Listed(typed_for[player_id], stored[player_id]) for player_id in best_first
    }
    return SeedList(
        [each for player_id, each in listed.items() if player_id not in unrated],
        [each for player_id, each in listed.items() if player_id in unrated] + strangers,
    )


def chunks(pasted: str) -> list[str]:
    """Divide a list of names at its commas and line breaks, and around each mention."""
    parts = SEPARATOR.split(_MENTION.sub(r",\1,", pasted))
    return [" ".join(part.split()) for part in parts if part.strip()]


class _Directory:
    """Finds a player by mention, by name, or by a spelling that only they resemble."""

    def __init__(self, spellings: list[players.Spelling]) -> None:
        self._by_account = {each.user_id: each.root for each in spellings if each.user_id}
        self._by_name: dict[str, set[int]] = {}
        self._by_likeness: dict[str, set[int]] = {}
        # Of a member and an unclaimed namesake, the name alone means the imported one.
        imported = {name_key(each.name) for each in spellings if not each.user_id}
        for each in spellings:
            key = name_key(each.name)
            if not each.user_id or key not in imported:
                self._by_name.setdefault(key, set()).add(each.root)
            if each.user_id:
                self._by_name.setdefault(f"@{key}", set()).add(each.root)
            self._by_likeness.setdefault(likeness_key(each.name), set()).add(each.root)

    def find(self, name: str) -> int | None:
        if user_id := mentioned_id(name):
            return self._by_account.get(user_id)
        return _sole(self._by_name, name_key(name)) or _sole(self._by_likeness, likeness_key(name))


def _sole(index: Mapping[str, set[int]], key: str) -> int | None:
    found = index.get(key, ())
    return next(iter(found)) if len(found) == 1 else None


def _names(pasted: str, directory: _Directory) -> Iterator[str]:
    """Discord turns pasted line breaks into spaces, which must serve if nothing else does."""
    separated = SEPARATOR.search(pasted)
    for chunk in chunks(pasted):
        if separated:
            yield chunk
        else:
            yield from _split_at_spaces(chunk.replace(" | ", "|").split(), directory)


def _split_at_spaces(words: list[str], directory: _Directory) -> Iterator[str]:
    while words:
        lengths = range(min(len(words), LONGEST_NAME_IN_WORDS), 1, -1)
        known = (
            n
            for n in lengths
            if "|" not in "".join(words[1:n]) and directory.find(" ".join(words[:n]))
        )
        length = next(known, 1)
        yield " ".join(words[:length]).replace("|", " | ")
        words = words[length:]
