"""Leaderboards, a page at a time."""

from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from typing import Literal

from bot.errors import UserError
from bot.league.paging import PAGE_SIZE, Page
from bot.models import Ladder, Player, Season, Server, Standing, WorldRow
from bot.store import Db, Store, links, players, standings, world_tables
from bot.store.db import DAWN
from bot.store.standings import View
from bot.store.world_tables import Owner


@dataclass(frozen=True, slots=True)
class Place:
    rank: int
    player: Player
    rating: float


@dataclass(frozen=True, slots=True)
class Board:
    """`idle` counts the players who are left out for not having played lately."""

    places: list[Place]
    page: Page
    idle: int


@dataclass(frozen=True, slots=True)
class WorldBoard:
    places: list[tuple[WorldRow, Player]]
    page: Page
    built_at: datetime | None
    own_id: int | None = None


def view(
    server: Server,
    season: Season,
    now: datetime,
    system: Literal["park", "elo"] = "park",
    country: str | None = None,
    with_idle: bool = False,
) -> View:
    """A closed season's board is final, so nobody on it is idle."""
    everyone = with_idle or season.closed or not server.idle_days
    since = DAWN if everyone else now - timedelta(days=server.idle_days)
    return View(season.id, system, since, country)


async def page(store: Store, view: View, number: int) -> Board:
    db = store.reader
    shown = Page.nearest(number, await standings.count(db, view))
    rows = await standings.page(db, view, shown.size, shown.offset)
    people = await players.by_ids(db, (row.player_id for row in rows))
    places: list[Place] = []
    for position, row in enumerate(rows, shown.offset + 1):
        rating = getattr(row, view.system)
        if places and places[-1].rating == rating:
            position = places[-1].rank
        elif view.country or not places:
            position = await rank_of(db, view, row)
        places.append(Place(position, people[row.player_id], rating))
    idle = await standings.count_idle(db, view) if view.active_since > DAWN else 0
    return Board(places, shown, idle)


async def rank_of(db: Db, view: View, standing: Standing) -> int:
    """Equal ratings share a rank, and a country's board keeps the ranks of the whole."""
    return 1 + await standings.count_above(db, replace(view, country=None), standing)


async def own_page(store: Store, view: View, player: Player | None) -> int:
    found = await standings.of_players(store.reader, view.season_id, [player.id] if player else [])
    for standing in found.values():
        if standing.last_played >= view.active_since and _in_country(player, view.country):
            above = await standings.count_above(store.reader, view, standing, with_ties=True)
            return above // PAGE_SIZE
    raise UserError("board.not_on_it")


def owner_of(ladder: Ladder, linked: bool) -> Owner:
    if linked and not ladder.pool_id:
        raise UserError("link.not_linked")
    return Owner(pool_id=ladder.pool_id) if linked else Owner(ladder.id)


async def world_page(
    store: Store,
    owner: Owner,
    number: int,
    country: str | None = None,
    viewer: Player | None = None,
) -> WorldBoard:
    db = store.reader
    shown = Page.nearest(number, await world_tables.count(db, owner, country))
    rows = await world_tables.page(db, owner, shown.size, shown.offset, country)
    people = await players.by_ids(db, (row.player_id for row in rows))
    places = [(row, people[row.player_id]) for row in rows if row.player_id in people]
    own = await world_row(db, owner, viewer)
    built_at = await world_tables.built_at(db, owner)
    return WorldBoard(places, shown, built_at, own.player_id if own else None)


async def own_world_page(
    store: Store, owner: Owner, country: str | None, player: Player | None
) -> int:
    row = await world_row(store.reader, owner, player)
    if not row or not _in_country(player, country):
        raise UserError("board.not_on_it")
    return await world_tables.count_before(store.reader, owner, row.player_id, country) // PAGE_SIZE


async def world_row(db: Db, owner: Owner, player: Player | None) -> WorldRow | None:
    """In a pool's table, a member may be listed under their player id from another server."""
    if not player:
        return None
    ids = [player.id]
    if owner.pool_id and player.user_id:
        ids = await links.players_of_account(db, owner.pool_id, player.user_id)
    for player_id in ids:
        if row := await world_tables.row(db, owner, player_id):
            return row
    return None


def _in_country(player: Player | None, country: str | None) -> bool:
    return country is None or (player is not None and player.country == country)
