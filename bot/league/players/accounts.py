"""Telling apart the Discord accounts of a merged player, for actions that apply to only one."""

from bot.errors import UserError
from bot.league.players import people
from bot.store.players import players
from bot.store.players.records import Player
from bot.store.sqlite.db import Db
from bot.store.sqlite.store import Store
from bot.text.names import mentioned_id, name_key


async def holdings(db: Db, root_id: int) -> dict[Player, list[Player]]:
    """Map each account of a merged player to the players that it would keep after an unmerge."""
    parents = await players.family(db, root_id)
    family = await players.by_ids(db, parents)
    held: dict[Player, list[Player]] = {}
    for _, member in sorted(family.items()):
        owner = member
        while not owner.user_id and (parent := parents[owner.id]):
            owner = family[parent]
        names = held.setdefault(owner, [owner])
        if member != owner:
            names.append(member)
    return held


async def named(store: Store, player: Player, typed: str) -> Player | None:
    """Find which of a player's accounts a mention, a choice from the list or a name means."""
    held = await holdings(store.reader, player.id)
    if len(held) == 1:
        return player
    if reference := people.picked_id(typed) or mentioned_id(typed):
        found = [it for it in held if any(reference in (p.id, p.user_id) for p in held[it])]
    else:
        keys = {name_key(typed), name_key(people.unlabelled(typed))}
        found = [it for it in held if name_key(it.name or "") in keys]
        found = found or [it for it in held if keys & {name_key(p.name or "") for p in held[it]}]
    if len(found) > 1:
        raise UserError("player.ambiguous", name=typed)
    return found[0] if found else None
