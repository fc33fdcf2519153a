"""Assigning imported names to Discord accounts from a spreadsheet."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass

from bot.errors import UserError
from bot.files.limits import excerpt
from bot.files.name_sheet import NameRow, read_names
from bot.league.moderation.regrouping import Regrouping
from bot.league.request import Request
from bot.notes import Note
from bot.store.players import bans, careers, players, ties
from bot.store.players.records import Player
from bot.store.sqlite.db import Db
from bot.store.sqlite.store import Store


@dataclass(frozen=True, slots=True)
class Tie:
    """An imported player, and the Discord account to merge them into."""

    player_id: int
    name: str
    account: int


@dataclass(frozen=True, slots=True)
class TieNames:
    """A request to merge imported players into the accounts that a sheet gives for them."""

    ties: list[Tie]


@dataclass(frozen=True, slots=True)
class NameSheetPreview:
    """What a sheet of names would merge, and which of its rows would be left out and why.

    `matches` holds a count for each of `ties`. `already` counts the rows that need no change.
    """

    ties: list[Tie]
    matches: list[int]
    already: int
    left_out: list[tuple[int, Note]]


async def read(
    db: Db, server_id: int, data: bytes, encoding: str | None
) -> tuple[list[NameRow], list[str]]:
    """Read a sheet's rows, and list the usernames to look up: those of names with no account."""
    rows, usernames = read_names(data, encoding), []
    for row in rows:
        found = await _called(db, server_id, row.name) if row.username else []
        if row.username and found and not found[0].user_id:
            usernames.append(row.username)
    return rows, list(dict.fromkeys(usernames))


async def preview(
    db: Db, server_id: int, rows: list[NameRow], accounts: Mapping[str, list[int]]
) -> NameSheetPreview:
    """Work out which names a sheet would assign to accounts, and which rows it would leave out.

    `accounts` has those that each username could mean, if it was looked up.
    """
    left_out, already = [], 0
    wanted: dict[int, list[tuple[int, Tie]]] = defaultdict(list)
    for row in rows:
        try:
            if tie := await _tie_of(db, server_id, row, accounts):
                wanted[tie.player_id].append((row.line, tie))
            else:
                already += 1
        except UserError as problem:
            left_out.append((row.line, problem.note))
    accepted: list[Tie] = []
    names_of: dict[int, list[int]] = defaultdict(list)
    for given in wanted.values():
        (line, tie), *repeats = given
        if any(other.account != tie.account for _, other in repeats):
            left_out += [(at, Note("names.row.two_ids", name=it.name)) for at, it in given]
            continue
        left_out += [(at, Note("names.row.repeat", name=it.name, line=line)) for at, it in repeats]
        if cause := await obstacle(db, server_id, tie, names_of[tie.account]):
            left_out.append((line, cause))
        else:
            accepted.append(tie)
            names_of[tie.account].append(tie.player_id)
    counts = [(await careers.of_player(db, tie.player_id)).matches for tie in accepted]
    return NameSheetPreview(accepted, counts, already, sorted(left_out, key=lambda row: row[0]))


async def obstacle(db: Db, server_id: int, tie: Tie, also: list[int]) -> Note | None:
    """Say why an imported name cannot be merged into an account. None if it can.

    `also` lists the other players that the same account is about to get.
    """
    player = await players.by_id(db, server_id, tie.player_id)
    if not player or not player.name or player.user_id or player.id != tie.player_id:
        return Note("names.row.taken", name=tie.name)
    member = await players.by_account(db, server_id, tie.account)
    if await bans.holds(db, server_id, None, player.id) or await bans.holds(
        db, server_id, tie.account, member.id if member else None
    ):
        return Note("names.row.banned", name=tie.name)
    if await careers.meetings(db, [player.id, *also, *([member.id] if member else [])]):
        return Note("names.row.met", name=tie.name)
    return None


async def make(db: Db, server_id: int, regrouping: Regrouping, tie: Tie, stale: str) -> None:
    """Merge an imported player into a Discord account, or raise the UserError `stale`.

    A member who is new to the bot goes by that name until they use it.
    """
    if await obstacle(db, server_id, tie, []):
        raise UserError(stale)
    member = await players.by_account(db, server_id, tie.account)
    member_id = member.id if member else await players.add(db, server_id, tie.name, tie.account)
    await regrouping.join(tie.player_id, member_id)


async def apply(db: Db, request: Request, regrouping: Regrouping, wanted: list[Tie]) -> int:
    """Merge a previewed sheet's names into their accounts, and return the id for undoing it."""
    sheet_id = await ties.add_sheet(db, request.server_id, request.now)
    for tie in wanted:
        await make(db, request.server_id, regrouping, tie, "names.expired")
        await ties.add(db, tie.player_id, sheet_id=sheet_id)
    return sheet_id


async def standing(store: Store, server_id: int) -> list[ties.NameSheet]:
    """List a server's last 25 name-to-account spreadsheets whose merges can still be undone."""
    return (await ties.sheets(store.reader, server_id))[:25]


async def _tie_of(
    db: Db, server_id: int, row: NameRow, accounts: Mapping[str, list[int]]
) -> Tie | None:
    """Find the player and account that a row names. None if they are merged already."""
    name = excerpt(row.name)
    if not row.name or not row.written:
        raise UserError("names.row.blank")
    member = await players.by_account(db, server_id, row.account) if row.account else None
    if row.rounded and not member:
        raise UserError("names.row.rounded", text=excerpt(row.written))
    if not row.account and not row.username:
        raise UserError("names.row.bad_id", text=excerpt(row.written))
    found = await _called(db, server_id, row.name)
    if member in found:
        return None
    if not found:
        raise UserError("names.row.unknown", name=name)
    if found[0].user_id:
        raise UserError("names.row.taken" if row.account else "names.row.has_account", name=name)
    account = row.account or _account_of(row.username or "", accounts)
    return Tie(found[0].id, found[0].name or name, account)


async def _called(db: Db, server_id: int, name: str) -> list[Player]:
    imported = await players.by_name(db, server_id, name, members=False)
    return imported or await players.by_name(db, server_id, name, members=True)


def _account_of(username: str, accounts: Mapping[str, list[int]]) -> int:
    if username not in accounts:
        raise UserError("names.row.not_looked_up", text=username)
    if not accounts[username]:
        raise UserError("names.row.no_member", text=username)
    account, *others = accounts[username]
    if others:
        raise UserError("names.row.ambiguous", text=username)
    return account
