"""Who may not take part."""

from bot.errors import UserError
from bot.league.players.people import Person
from bot.store.players import bans
from bot.store.players.records import Account
from bot.store.sqlite.db import Db


def user_id_of(person: Person) -> int | None:
    """Give a person's Discord id, or None for a player who has no account."""
    return person.id if isinstance(person, Account) else person.user_id


async def refuse_banned(db: Db, server_id: int, person: Person, player_id: int, key: str) -> None:
    """Raise the UserError `key` if a person is banned, by account or as a player."""
    if await bans.holds(db, server_id, user_id_of(person), player_id):
        raise UserError(key)
