"""Redrawing a ladder's seasons after the fact: adding one by date, removing one, renaming one."""

from dataclasses import dataclass
from datetime import datetime, timedelta

from bot.errors import UserError
from bot.league import audit
from bot.league.ladders import capacity, ladders
from bot.league.ladders.seasons import check_name
from bot.league.request import Request
from bot.league.standings.replay import Moved, replay
from bot.store.ladders import seasons, servers
from bot.store.ladders.records import Ladder, Season
from bot.store.matches import imports
from bot.store.sqlite.db import Db
from bot.store.sqlite.store import Store


@dataclass(frozen=True, slots=True)
class Split:
    """A preview of dividing a season in two: how many matches stay, and how many move."""

    season: Season
    staying: int
    moving: int


@dataclass(frozen=True, slots=True)
class Removal:
    """A preview of removing a season: its match count, and the earlier season that takes them."""

    season: Season
    heir: Season
    matches: int


async def plan_split(db: Db, ladder: Ladder, name: str, start: datetime, now: datetime) -> Split:
    """Check that a season can be added at `start`, and say what that would do."""
    ladders.require_active(ladder)
    check_name(await seasons.of_ladder(db, ladder.id), name)
    if start > now:
        raise UserError("season.not_past")
    held = await seasons.at(db, ladder.id, start)
    if held.started_at == start:
        raise UserError("season.same_start", name=held.label)
    return Split(
        held,
        await seasons.count_matches(db, ladder.id, held.started_at, start),
        await seasons.count_matches(db, ladder.id, start, held.ended_at),
    )


async def add(store: Store, request: Request, ladder: Ladder, name: str, start: datetime) -> Moved:
    """Begin a season in the past, with the rules of the one that it splits. Nothing is posted."""
    async with store.write() as db:
        held = (await plan_split(db, ladder, name, start, request.now)).season
        await capacity.require_room(db, request, "seasons")
        await seasons.add(db, ladder.id, name, held.rules, start, by_staff=True)
        added = await seasons.at(db, ladder.id, start)
        await seasons.set_idle_days(db, added.id, held.idle_days)
        if not held.closed:
            server = await servers.get(db, ladder.server_id)
            await seasons.set_idle_days(db, held.id, server.idle_days)
        await imports.drop_previews(db, ladder.server_id)
        await audit.record(db, request, "season_add", subject=name)
        # From just before, so that the shortened season's standings are redone too.
        return await replay(db, ladder, start - timedelta(microseconds=1), request.now)


async def plan_removal(db: Db, ladder: Ladder, season_id: int) -> Removal:
    """Check that a season can be removed, and say what that would do."""
    ladders.require_active(ladder)
    known = await seasons.of_ladder(db, ladder.id)
    season = _among(known, season_id)
    if season.number == 1:
        raise UserError("season.first_stays")
    matches = await seasons.count_matches(db, ladder.id, season.started_at, season.ended_at)
    return Removal(season, known[season.number - 2], matches)


async def remove(store: Store, request: Request, ladder: Ladder, season_id: int) -> Moved:
    """Remove a season, and rate its matches as part of the one before."""
    async with store.write() as db:
        plan = await plan_removal(db, ladder, season_id)
        await seasons.remove(db, season_id)
        await seasons.set_idle_days(db, plan.heir.id, plan.season.idle_days)
        await imports.drop_previews(db, ladder.server_id)
        await audit.record(db, request, "season_remove", subject=plan.season.name)
        return await replay(db, ladder, plan.season.started_at, request.now)


async def rename(store: Store, request: Request, ladder: Ladder, season_id: int, name: str) -> None:
    """Give any season, open or closed, a new name."""
    async with store.write() as db:
        known = await seasons.of_ladder(db, ladder.id)
        season = _among(known, season_id)
        check_name([other for other in known if other is not season], name)
        await seasons.rename(db, season.id, name, by_staff=True)
        old = season.name or f"#{season.number}"
        await audit.record(db, request, "season_rename", subject=f"{old} → {name}")


def _among(known: list[Season], season_id: int) -> Season:
    for season in known:
        if season.id == season_id:
            return season
    raise UserError("error.stale_button")
