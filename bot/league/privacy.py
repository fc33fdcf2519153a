"""A player's own data: a copy of it, or its removal."""

import json
import re
import secrets
from dataclasses import asdict
from typing import Any

from bot.errors import UserError
from bot.models import Player, Request, StoredMatch
from bot.store import (
    Db,
    Store,
    audit,
    bans,
    erasure,
    imports,
    ladders,
    matches,
    players,
    queue,
    roles,
)


async def export(db: Db, server_id: int, user_id: int) -> bytes:
    player = await players.by_account(db, server_id, user_id)
    if not player:
        raise UserError("privacy.nothing_stored")
    family = await players.by_ids(db, await players.family(db, player.id))
    played = await matches.of_player(db, player.id)
    people = await players.by_ids(db, (p for m in played for p in (m.player1, m.player2)))
    ladder_names = {ladder.id: ladder.name for ladder in await ladders.of_server(db, server_id)}
    data = {
        "profiles": [asdict(member) for member in family.values()],
        "banned": await bans.holds(db, server_id, user_id, player.id),
        "matches": [_match(match, ladder_names[match.ladder_id], people) for match in played],
        "audit": [asdict(entry) for entry in await audit.naming(db, server_id, set(family))],
    }
    return json.dumps(data, ensure_ascii=False, indent=1, default=str).encode()


async def erase(store: Store, request: Request, everywhere: bool) -> list[tuple[int, int]]:
    """Returns the rank roles, by server, that the member held and that nobody now tracks."""
    user_id = request.account.id
    async with store.write() as db:
        known_in = await erasure.servers_of(db, user_id)
        chosen = [server for server in known_in if everywhere or server == request.server_id]
        if not chosen:
            raise UserError("privacy.nothing_stored")
        held = [
            (server, role) for server, role in await roles.held_by(db, user_id) if server in chosen
        ]
        mark = secrets.token_hex(8)
        for server_id in chosen:
            await _erase_in(db, server_id, user_id, mark)
    await store.clear_journal()
    return held


async def _erase_in(db: Db, server_id: int, user_id: int, mark: str) -> None:
    player = await players.by_account(db, server_id, user_id)
    assert player, "the caller found this account in this server"
    family = await players.by_ids(db, await players.family(db, player.id))
    await erasure.erase_players(db, set(family), mark)
    await erasure.erase_reasons_about(db, server_id, set(family))
    traces = _traces(list(family.values()))
    for entry_id, reason in await erasure.reasons(db, server_id):
        if traces.search(reason):
            await erasure.set_reason(db, entry_id, traces.sub("…", reason))
    await imports.drop_previews(db, server_id)
    for player_id in family:
        await queue.leave(db, player_id)
        await roles.forget_player(db, player_id)


def _traces(family: list[Player]) -> re.Pattern[str]:
    """Whole words only in Latin script; Japanese has no spaces to go by."""
    known = {value for p in family for value in (p.user_id, p.name, p.game_name, p.x_handle)}
    texts = sorted((re.escape(str(value)) for value in known if value), key=len, reverse=True)
    return re.compile(rf"(?<![a-z0-9])(?:{'|'.join(texts)})(?![a-z0-9])", re.IGNORECASE)


def _match(match: StoredMatch, ladder: str, people: dict[int, Player]) -> dict[str, Any]:
    facts = ["number", "played_at", "score1", "score2", "first_to", "state"]
    facts += ["park1", "park2", "elo1", "elo2"] if match.counted else []
    names = {"player1": people[match.player1].name, "player2": people[match.player2].name}
    return {"ladder": ladder, **names, **{fact: getattr(match, fact) for fact in facts}}
