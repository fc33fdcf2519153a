"""Finding players on a linked board, with only what the link shares about them."""

from dataclasses import dataclass

from bot.errors import UserError
from bot.league.players import people
from bot.league.players.people import Person
from bot.league.standings import boards
from bot.store.ladders import links
from bot.store.ladders.records import Ladder
from bot.store.players.records import Player
from bot.store.sqlite.db import Db
from bot.store.sqlite.store import Store
from bot.store.standings import pool_rows, world_tables
from bot.store.standings.world_tables import WorldView
from bot.text.i18n import LANGUAGES, Words
from bot.text.names import account_id, name_key


@dataclass(frozen=True, slots=True)
class LinkedCard:
    """A player of a linked server who is in the shared World Ranking."""

    player: Player


def label(player: Player, words: Words) -> str:
    """Name a linked server's player for an autocomplete list that also holds local players."""
    name = player.listed_name(words)
    return name if player.server_name else words("linked.offer", name=name)


async def search(store: Store, ladder: Ladder, text: str, limit: int) -> list[Player]:
    """List other servers' players whose name holds `text`, the best first."""
    if not ladder.pool_id:
        return []
    db = store.reader
    view = await boards.world_view(db, ladder, linked=True)
    ids = await pool_rows.search(db, view, ladder.server_id, text, limit)
    found = await boards.linked_people(db, view, ids)
    return [found[player_id] for player_id in ids if player_id in found]


async def find(store: Store, ladder: Ladder, text: str) -> LinkedCard | None:
    """Find a linked board's player from typed text: an autocomplete choice, label or name."""
    if not ladder.pool_id:
        return None
    db, key = store.reader, name_key(text)
    view = await boards.world_view(db, ladder, linked=True)
    if picked := people.picked_id(text):
        return await _card(db, view, picked)
    ids = await pool_rows.beginning(db, view, key)
    if anonymous := account_id(key.rpartition(" ")[2]):
        ids.append(anonymous)
    named = (await boards.linked_people(db, view, ids)).values()
    found = [await _card(db, view, player.id) for player in named if key in _keys(player)]
    shown = [card for card in found if card]
    if len(shown) > 1:
        raise UserError("player.ambiguous", name=text)
    return shown[0] if shown else None


async def of_person(store: Store, ladder: Ladder, person: Person) -> LinkedCard | None:
    """Find the linked board's card for a member who has played only in the other servers."""
    user_id = person.user_id if isinstance(person, Player) else person.id
    if not ladder.pool_id or not user_id:
        return None
    db = store.reader
    view = await boards.world_view(db, ladder, linked=True)
    for player_id in await links.players_of_account(db, ladder.pool_id, user_id):
        if card := await _card(db, view, player_id):
            return card
    return None


def _keys(player: Player) -> set[str]:
    return {
        name_key(name)
        for words in map(Words, LANGUAGES)
        for name in (player.shown_name(words), player.listed_name(words), label(player, words))
    }


async def _card(db: Db, view: WorldView, player_id: int) -> LinkedCard | None:
    if not await world_tables.row(db, view, player_id):
        return None
    player = (await boards.linked_people(db, view, [player_id])).get(player_id)
    return LinkedCard(player) if player else None
