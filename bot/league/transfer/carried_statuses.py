"""Exporting and importing players' bans, and their choices about the public site."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass, field
from typing import NamedTuple

from bot.files.entries import Entrant, PlayerStatus, Sheet
from bot.league import audit
from bot.league.events import entries, posts
from bot.league.request import Request
from bot.league.standings import roles
from bot.league.transfer.exact_copies import identity
from bot.store.matches import imports, queue
from bot.store.players import bans, players, statuses
from bot.store.players.records import Enrolled
from bot.store.sqlite.db import Db, from_micros, to_micros

Known = dict[int | str, Enrolled]


class StatusChange(NamedTuple):
    """A ban, name or public-site consent that an imported file carries, kept until Import.

    `agreed_at` is in microseconds.
    """

    player: int | str
    private: bool = False
    agreed_at: int | None = None
    banned: bool = False
    file_name: str | None = None


@dataclass
class StatusChanges:
    """All of a file's status changes, with whom it newly bans and how many newly opt out."""

    changes: list[StatusChange] = field(default_factory=list)
    banned: list[Entrant] = field(default_factory=list)
    refusals: int = 0


async def of_players(db: Db, server_id: int, root_ids: Iterable[int]) -> dict[int, PlayerStatus]:
    """Fetch these players' bans and site choices, for an export."""
    private = await statuses.private_roots(db, server_id)
    agreed = await statuses.agreements(db, server_id)
    banned = await bans.banned_players(db, server_id)
    return {it: PlayerStatus(it in private, agreed.get(it), it in banned) for it in root_ids}


async def find(
    db: Db, server_id: int, sheet: Sheet, known: Known, arriving: Collection[Entrant]
) -> StatusChanges:
    """Work out which bans and site choices a file changes, for present or `arriving` players."""
    private = await statuses.private_roots(db, server_id)
    named = {each for entry in sheet.entries for each in (entry.player1, entry.player2)}
    named.update(placed.player for placed in sheet.placings)
    present = {identity(it): it for it in named if identity(it) in known or it in arriving}
    carried = StatusChanges()
    for who, entrant in present.items():
        status, player = sheet.statuses.get(who), known.get(who)
        if status is None:
            if entrant.account:
                carried.changes.append(StatusChange(who, file_name=entrant.name))
            continue
        refuses = status.private and not (player and player.root in private)
        banned = status.banned and await _can_be_banned(db, server_id, entrant.account, player)
        agreed_at = to_micros(status.agreed_at) if status.agreed_at and entrant.account else None
        carried.changes.append(StatusChange(who, status.private, agreed_at, banned))
        carried.refusals += refuses
        if banned:
            carried.banned.append(entrant)
    carried.banned.sort(key=lambda entrant: entrant.key)
    return carried


async def apply(db: Db, request: Request, import_id: int, before: Known) -> int:
    """Store a previewed import's bans and site choices, and count the new opt-outs.

    Consent to be named is taken only for a player who was not here `before`: the others answer for
    themselves.
    """
    server_id = request.server_id
    known = await players.identities(db, server_id)
    private = await statuses.private_roots(db, server_id)
    async for batch in imports.staged(db, import_id, "statuses"):
        file_names = {}
        for change in map(StatusChange._make, batch):
            if not (player := known.get(change.player)):
                continue
            account = change.player if isinstance(change.player, int) else None
            if change.file_name:
                file_names[player.id] = change.file_name
            if change.private:
                await players.update(db, player.id, {"private": True, "agreed_at": None})
            elif change.agreed_at and account not in before:
                agreed_at = min(from_micros(change.agreed_at), request.now)
                await players.update(db, player.id, {"agreed_at": agreed_at})
            if change.banned and await _can_be_banned(db, server_id, account, player):
                await bans.add(db, server_id, account, player.id)
                await statuses.mark_ban_imported(db, server_id, player.id, import_id)
                await queue.leave(db, player.root)
            await db.give_way()
        await statuses.name_from_file(db, import_id, file_names)
    await _follow(db, request, "ban", await statuses.banned_by(db, server_id, import_id))
    return len(await statuses.private_roots(db, server_id) - private)


async def count_bans(db: Db, server_id: int, import_id: int) -> int:
    """Count an import's bans that still stand."""
    return len(await statuses.banned_by(db, server_id, import_id))


async def undo(db: Db, request: Request, import_id: int) -> int:
    """Take back an import's names and bans, and count the bans. Members' own answers stay."""
    banned = await statuses.banned_by(db, request.server_id, import_id)
    await statuses.lift_bans(db, request.server_id, import_id)
    await statuses.drop_file_names(db, request.server_id, import_id)
    await _follow(db, request, "unban", banned)
    return len(banned)


async def _can_be_banned(
    db: Db, server_id: int, account: int | None, player: Enrolled | None
) -> bool:
    # A name alone does not show that the member who claimed it here is the one who was banned.
    if not account and player and player.root != player.id:
        return False
    return not await bans.holds(db, server_id, account, player.root if player else None)


async def _follow(db: Db, request: Request, action: str, player_ids: list[int]) -> None:
    """Log bans or their lifting, and bring events and roles into line."""
    if not player_ids:
        return
    await entries.review_fields(db, request.server_id, request.now)
    await roles.mark_server_changed(db, request.server_id, request.now)
    for player_id in player_ids:
        await posts.mark_player_outdated(db, request.server_id, player_id, request.now)
        await audit.record_quietly(db, request, action, player_id=player_id)
