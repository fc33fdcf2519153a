"""Joining two players who are one person, reversibly."""

from dataclasses import dataclass
from datetime import datetime

from bot.errors import Doubt, UserError
from bot.league import audit
from bot.league.events import entries
from bot.league.ladders import season_dates
from bot.league.matches import receipts, twins
from bot.league.matches.twins import Twins
from bot.league.moderation import claiming
from bot.league.players import people
from bot.league.players.people import Person
from bot.league.request import Request
from bot.league.standings import roles
from bot.league.standings.replay import Moved, earliest_of, replay_each
from bot.notes import Note
from bot.store.ladders import seasons, servers
from bot.store.ladders.records import Server
from bot.store.matches import imports, matches, queue
from bot.store.matches.records import StoredMatch
from bot.store.players import claims, players
from bot.store.players.records import Player
from bot.store.sqlite.db import Db
from bot.store.sqlite.store import Store
from bot.store.standings import standings
from bot.text.names import mentioned_id

_TWINS_SHOWN = 8


class TwinsFound(Doubt):
    """A merge would bring two records of what may be one match together."""


@dataclass(frozen=True, slots=True)
class Join:
    player: Person
    into: Person
    reason: str | None


@dataclass(frozen=True, slots=True)
class Separate:
    """Take a merged player, and all merged into them, out again."""

    typed_name: str
    reason: str | None


@dataclass(frozen=True, slots=True)
class ApproveClaim:
    player_id: int
    claimant: int


Change = Join | Separate | ApproveClaim


@dataclass(frozen=True, slots=True)
class Merge:
    absorbed: Player
    kept: Player
    moved: Moved
    counted_once: int = 0


async def carry_out(
    store: Store, request: Request, change: Change, *, keep_twins: bool = False
) -> Merge:
    """Merge two players, approve a claim or undo a merge.

    With `keep_twins`, matches that look like one match are taken to be different ones.
    """
    async with store.write() as db:
        await imports.drop_previews(db, request.server_id)
        await roles.mark_server_changed(db, request.server_id, request.now)
        match change:
            case Join(player, into, reason):
                one, two = await people.enrol_pair(db, request.server_id, player, into)
                return await _merge(db, request, one.root, two.root, reason, keep_twins)
            case ApproveClaim(player_id, claimant):
                name, member = await claiming.pending(db, request.server_id, player_id, claimant)
                if name.user_id or not name.name or not member.user_id:
                    raise UserError("claim.taken")
                return await _merge(db, request, name.id, member.id, None, keep_twins)
            case Separate(typed_name, reason):
                return await _unmerge(db, request, typed_name, reason)


async def _merge(
    db: Db, request: Request, one: int, two: int, reason: str | None, keep_twins: bool
) -> Merge:
    found = await players.by_ids(db, (one, two))
    absorbed, kept = found[one], found[two]
    if not (absorbed.name and kept.name):
        raise UserError("merge.erased")
    if absorbed.user_id and not kept.user_id:
        absorbed, kept = kept, absorbed
    server = await servers.get(db, request.server_id)
    doubled = [] if keep_twins else await twins.joined_by_merge(db, server, one, two)
    for member in await players.family(db, absorbed.id):
        await players.update(db, member, {"counts_as": kept.id})
    await players.update(db, absorbed.id, {"merged_into": kept.id})
    await claims.settle(db, absorbed.id, kept.id, "approved")
    await queue.leave(db, absorbed.id)
    earliest = await matches.reassign(db, absorbed.id)
    warnings = await _closed_season_warnings(db, absorbed.id, earliest)
    if doubled and not request.agreed:
        raise TwinsFound(*await _describe(db, doubled, server), *warnings)
    if warnings and not request.agreed:
        raise Doubt(*warnings)
    await twins.count_once(db, doubled, request.now)
    await entries.review_fields(db, request.server_id, request.now)
    for match in await matches.posted_against_self(db, kept.id):
        await receipts.note_changed(db, match, request.now, by_staff=True)
    moved = await _replay(db, request, earliest, [copy for _, copy in doubled])
    after = {"duplicates": len(doubled)} if doubled else {}
    await audit.record(
        db, request, "merge", player_id=absorbed.id, other_id=kept.id, after=after, reason=reason
    )
    return Merge(absorbed, kept, moved, len(doubled))


async def _unmerge(db: Db, request: Request, text: str, reason: str | None) -> Merge:
    player = await _merged_player(db, request.server_id, text)
    root_id = (await people.enrol(db, request.server_id, player)).root
    parents = await players.family(db, root_id)
    for member in _descendants(parents, player.id):
        await players.update(db, member, {"counts_as": player.id})
    await players.update(db, player.id, {"merged_into": None, "counts_as": None})
    for match in await matches.posted_against_self(db, root_id):
        await receipts.note_changed(db, match, request.now)
    earliest = await matches.reassign(db, root_id)
    if not request.agreed and (warnings := await _closed_season_warnings(db, root_id, earliest)):
        raise Doubt(*warnings)
    await entries.review_fields(db, request.server_id, request.now)
    released = await twins.release(db, request.server_id, request.now)
    moved = await _replay(db, request, earliest, released)
    await audit.record(db, request, "unmerge", player_id=player.id, other_id=root_id, reason=reason)
    return Merge(player, (await players.by_ids(db, [root_id]))[root_id], moved)


async def _closed_season_warnings(
    db: Db, player_id: int, earliest: dict[int, datetime]
) -> list[Note]:
    """Warn of each closed season that a player had a part in, since their matches began to move."""
    return season_dates.warnings(
        [
            season
            for ladder_id, since in earliest.items()
            for season in await seasons.of_ladder(db, ladder_id)
            if season.closed
            and since < season.ended_at
            and await standings.of_players(db, season.id, [player_id])
        ]
    )


async def _describe(db: Db, doubled: list[Twins], server: Server) -> list[Note]:
    notes = [Note("merge.twins", count=len(doubled))]
    for original, copy in doubled[:_TWINS_SHOWN]:
        match = await receipts.summary(db, original, server)
        notes.append(Note("merge.twin", match=match, number=copy.number))
    return notes


async def _replay(
    db: Db, request: Request, earliest: dict[int, datetime], also: list[StoredMatch]
) -> Moved:
    for ladder_id, since in earliest_of(also).items():
        earliest[ladder_id] = min(since, earliest.get(ladder_id, since))
    return await replay_each(db, earliest, request.now)


async def _merged_player(db: Db, server_id: int, text: str) -> Player:
    reference = people.picked_id(text) or mentioned_id(text)
    found = await players.merged(db, server_id, reference, text)
    if not found:
        namesakes = await players.merged(db, server_id, None, people.unlabelled(text))
        found = [player for player in namesakes if bool(player.user_id) == text.startswith("@")]
    if len(found) != 1:
        raise UserError("player.ambiguous" if found else "merge.not_merged", name=text)
    return found[0]


def _descendants(parents: dict[int, int | None], ancestor: int) -> list[int]:
    found = [ancestor]
    for member in found:
        found += [child for child, parent in parents.items() if parent == member]
    return found[1:]
