"""Players as the public may see them. Every page gets its names from here."""

import re
from collections.abc import Collection, Mapping
from dataclasses import dataclass, replace
from typing import Any

from bot.store.players.records import Player
from bot.text import countries
from bot.text.i18n import LANGUAGES, Words
from bot.text.names import name_key

# A mention, or a bare number as long as a Discord id.
_DISCORD_ID = re.compile(r"<(?:@[!&]?|#|a?:\w+:)\d+>|\d{17,}")
# Left open, one of these would reverse what follows a name in a title or a summary.
_DIRECTION_CONTROL = re.compile("[\u202a-\u202e\u2066-\u2069]")
_NOBODY = Player(
    id=0, user_id=None, name=None, country=None, game_name=None, x_handle=None, comment=None
)


@dataclass(frozen=True, eq=False)
class Who:
    """A player's name in each language. An anonymous one has no page and no country."""

    names: dict[str, str]
    page: str | None = None
    country: str | None = None
    flag: str = ""


def public_text(text: str) -> str:
    """Take Discord ids, and overrides of the writing direction, out of what someone typed."""
    return _DISCORD_ID.sub("…", _DIRECTION_CONTROL.sub("", text))


class Masks:
    """Shows each player as they may be shown. The anonymous get numbers that tell nothing of them.

    `names` has those who can be named: under their own name for None, or else under that one.
    """

    def __init__(self, names: Mapping[int, str | None], hidden: Collection[int]) -> None:
        self._names = {key: name for key, name in names.items() if key not in hidden}
        self._count = 0

    def names(self, player_id: int) -> bool:
        """Tell whether a player is named, under any name."""
        return player_id in self._names

    def gives_own_name(self, player_id: int) -> bool:
        return self.names(player_id) and not self._names[player_id]

    def public(self, player: Player) -> Player:
        """Give a player with only what may be shown. Ask once for each, in a steady order."""
        if not self.names(player.id):
            self._count += 1
            return replace(_NOBODY, id=self._count)
        if given := self._names[player.id]:
            return replace(_NOBODY, id=player.id, name=public_text(given))
        texts: dict[str, Any] = {
            key: public_text(text)
            for key in ("name", "game_name", "x_handle", "comment", "server_name")
            if (text := getattr(player, key))
        }
        return replace(player, **texts)


def without_hidden_namesakes(people: Mapping[int, Player]) -> dict[int, Player]:
    """Keep a namesake's mark only if the other is named too, or it would give their name away."""
    marked = {
        (name_key(player.name), bool(player.user_id))
        for player in people.values()
        if player.name and player.namesake
    }

    def checked(player: Player) -> Player:
        if player.namesake and (name_key(player.name or ""), not player.user_id) not in marked:
            return replace(player, namesake=False)
        return player

    return {player_id: checked(player) for player_id, player in people.items()}


def who(player: Player, page: str | None) -> Who:
    """Put a public player in the form that templates take."""
    names = {language: player.listed_name(Words(language)) for language in LANGUAGES}
    flag = countries.flag(player.country) if player.country else ""
    return Who(names, page, player.country, flag)
