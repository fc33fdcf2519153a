"""A player's own data: a copy of it, or its removal."""

import json
import re
import secrets
from dataclasses import asdict, dataclass
from datetime import datetime
from typing import Any

from bot.errors import UserError
from bot.league.audit import tell
from bot.league.events import entries, posts
from bot.league.moderation.regrouping import Regrouping
from bot.league.players import accounts
from bot.league.request import OPERATOR, Request
from bot.store.events import events, participants
from bot.store.jobs import jobs
from bot.store.jobs.records import Task
from bot.store.ladders import ladders
from bot.store.matches import disputes, imports, matches, queue
from bot.store.matches.records import StoredMatch
from bot.store.players import bans, claims, erasure, kept_names, players, visibility
from bot.store.players.records import STORED_FIELDS, Player
from bot.store.sqlite.db import Db
from bot.store.sqlite.store import Store
from bot.store.staff import audit, drafts
from bot.store.staff.records import AuditEntry
from bot.store.standings import roles
from bot.store.standings.roles import Grant
from bot.text.names import name_key


@dataclass(frozen=True, slots=True)
class Scope:
    """The names that a deletion would erase, and the merged accounts that it would leave."""

    names: list[str]
    spared: list[Player]


async def scope(store: Store, server_id: int, user_id: int) -> Scope:
    """Find what deleting an account would cover in one server."""
    db = store.reader
    if not (player := await players.by_account(db, server_id, user_id)):
        return Scope([], [])
    own, others = await _own_and_others(db, player, user_id)
    names = [await kept_names.discord_name(db, own[0].id), *(each.name for each in own)]
    names.append(await erasure.file_name(db, own[0].id))
    return Scope(list(dict.fromkeys(filter(None, names))), others)


async def export(db: Db, server_id: int, user_id: int) -> bytes:
    """Write a member's profiles, ban, matches and log entries in one server as JSON."""
    player = await players.by_account(db, server_id, user_id)
    if not player:
        raise UserError("privacy.nothing_stored")
    own, _ = await _own_and_others(db, player, user_id)
    account, own_ids = own[0], {each.id for each in own}
    agreed_at = await erasure.agreed_at(db, account.id)
    played = await matches.of_player(db, player.id)
    people = await players.by_ids(db, (p for m in played for p in (m.player1, m.player2)))
    ladder_names = {ladder.id: ladder.name for ladder in await ladders.of_server(db, server_id)}
    data = {
        "profiles": [{key: getattr(member, key) for key in STORED_FIELDS} for member in own],
        "discord_name": await kept_names.discord_name(db, account.id) or account.name,
        "name_in_a_file": await erasure.file_name(db, account.id),
        "claims": [asdict(claim) for claim in await claims.made_by(db, own_ids)],
        "agreed_to_be_named_at": agreed_at,
        "public": bool(agreed_at) and not await visibility.is_private(db, player.id),
        "banned": await bans.holds(db, server_id, user_id, player.id),
        "hidden_from_boards": await visibility.is_hidden(db, player.id),
        "may_dispute": not await bans.holds(db, server_id, user_id, player.id, "dispute_bans"),
        "matches": [_match(match, ladder_names[match.ladder_id], people) for match in played],
        "events": [event.name for event in await events.entered_by(db, player.id)],
        "placings": await _placings(db, server_id, player.id),
        "audit": [asdict(entry) for entry in await audit.naming(db, server_id, own_ids)],
    }
    return json.dumps(data, ensure_ascii=False, indent=1, default=str).encode()


async def erase(store: Store, request: Request, everywhere: bool) -> list[Grant]:
    """Erase a member's personal data. Returns the rank roles to take back from them."""
    user_id = request.account.id
    async with store.write(across_servers=everywhere) as db:
        known_in = await erasure.servers_of(db, user_id)
        chosen = [server for server in known_in if everywhere or server == request.server_id]
        if not chosen:
            raise UserError("privacy.nothing_stored")
        mark = secrets.token_hex(8)
        held = []
        for server_id in chosen:
            held += await erase_account(db, server_id, user_id, mark, request.now)
        await jobs.schedule(db, Task.SCRUB, 0, jobs.NO_SERVER, request.now)
    return held


async def erase_account(
    db: Db, server_id: int, user_id: int, mark: str, now: datetime
) -> list[Grant]:
    """Erase an account's personal data in one server, and return the rank roles that it held.

    Any other account merged with it is separated first, and keeps all that is its own. Players
    erased with the same `mark` stay one player in a pool.
    """
    player = await players.by_account(db, server_id, user_id)
    assert player, "the caller found this account in this server"
    player = await _set_apart(db, server_id, player, user_id, now)
    kin = await players.family(db, player.id)
    # So that the log's reasons are searched for their names in Discord too.
    for player_id in kin:
        await kept_names.give_up(db, player_id)
    family = await players.by_ids(db, kin)
    held = await roles.held_by(db, set(family))
    if await visibility.is_private(db, player.id):
        await bans.lift(db, server_id, user_id, player.id, "refusals")
        await bans.add(db, server_id, user_id, player.id, "refusals")
    await erasure.erase_players(db, set(family), mark)
    await erasure.erase_reasons_about(db, server_id, set(family))
    await disputes.erase_reasons_by(db, server_id, set(family))
    await disputes.refresh_alerts(db, server_id, player.id, now)
    await imports.drop_previews(db, server_id)
    await drafts.drop_all(db, server_id)
    await posts.mark_player_outdated(db, server_id, player.id, now)
    await entries.review_fields(db, server_id, now)
    for player_id in family:
        await queue.leave(db, player_id)
        await roles.forget_player(db, player_id)
    to_review = await _redact_reasons(db, server_id, list(family.values()))
    action = "erase_review" if to_review else "erase"
    await tell(db, server_id, AuditEntry(now, action, player_id=player.id), None)
    return held


async def _own_and_others(
    db: Db, player: Player, user_id: int
) -> tuple[list[Player], list[Player]]:
    """List an account followed by its names, and the other accounts of the same player."""
    held = await accounts.holdings(db, player.id)
    [own] = (names for account, names in held.items() if account.user_id == user_id)
    return own, [account for account in held if account.user_id != user_id]


async def _set_apart(db: Db, server_id: int, player: Player, user_id: int, now: datetime) -> Player:
    """Undo the merges between an account and other accounts, and return its own player."""
    own, others = await _own_and_others(db, player, user_id)
    if others:
        parents, own_ids = await players.family(db, player.id), {each.id for each in own}
        regrouping = Regrouping(db, Request(server_id, 0, OPERATOR, now, agreed=True))
        for member, parent in parents.items():
            if parent and (member in own_ids) != (parent in own_ids):
                await regrouping.separate(member)
        await regrouping.finish()
    return own[0]


async def _redact_reasons(db: Db, server_id: int, family: list[Player]) -> bool:
    """Cut a person's ids out of the log's reasons, and return whether any may still name them.

    A member chooses their own names, so those are never cut: staff decide about such reasons.
    """
    user_ids = "|".join(str(player.user_id) for player in family if player.user_id)
    ids = re.compile(rf"<@!?(?:{user_ids})>|(?<![0-9])(?:{user_ids})(?![0-9])")
    names = {name_key(name) for p in family for name in (p.name, p.game_name, p.x_handle) if name}
    player_ids = {player.id for player in family}
    found = False
    for reason in await erasure.reasons(db, server_id):
        cut = ids.sub("…", reason.text)
        involved = not player_ids.isdisjoint((reason.player_id, reason.other_id))
        if involved or cut != reason.text or any(name in name_key(cut) for name in names):
            await erasure.put_up_for_review(db, reason.entry_id, cut)
            found = True
    return found


async def _placings(db: Db, server_id: int, player_id: int) -> list[dict[str, Any]]:
    finishes = await participants.finishes_of_player(db, server_id, player_id)
    held = await events.by_ids(db, {finish.event_id for finish in finishes})
    return [
        {"event": held[it.event_id].name, "place": it.place, "wins": it.wins, "losses": it.losses}
        for it in finishes
    ]


def _match(match: StoredMatch, ladder: str, people: dict[int, Player]) -> dict[str, Any]:
    facts = ["number", "played_at", "score1", "score2", "first_to", "state"]
    facts += [it for it in ("set_length", "games1", "games2") if getattr(match, it)]
    facts += ["park1", "park2", "elo1", "elo2"] if match.counted else []
    names = {"player1": people[match.player1].name, "player2": people[match.player2].name}
    return {"ladder": ladder, **names, **{fact: getattr(match, fact) for fact in facts}}
