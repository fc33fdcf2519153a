"""Everything about one player: their card and their history."""

from dataclasses import dataclass, replace
from datetime import datetime, timedelta

from bot.league.paging import Page
from bot.league.standings import boards, forecasting, honours
from bot.league.standings.careers import Careers, CareerSummary, Subject
from bot.league.standings.honours import Honour
from bot.league.standings.points import PointsRow, SeasonPoints
from bot.store.events import events
from bot.store.events.records import Event
from bot.store.ladders import seasons
from bot.store.ladders.records import Ladder, Season, Server
from bot.store.matches import matches, sides
from bot.store.matches.records import Side, StoredMatch
from bot.store.matches.sides import Record as Record
from bot.store.players import bans, players
from bot.store.players.records import Player
from bot.store.sqlite.db import Db
from bot.store.sqlite.store import Store
from bot.store.standings import standings, world_tables
from bot.store.standings.records import Standing, WorldRow
from bot.store.standings.standings import View
from bot.store.standings.world_tables import WorldPoint, WorldView
from ratings.forecast import helpful_opponents

_ACTIVE_WITHIN = timedelta(days=90)


@dataclass(frozen=True, slots=True)
class SeasonPlace:
    """A player's ratings and ranks this season. The idle, banned or hidden have no ranks."""

    standing: Standing
    park_rank: int | None
    elo_rank: int | None
    players: int


@dataclass(frozen=True, slots=True)
class WorldPlace:
    """A player's row in a World Ranking, and how many players are ranked in it.

    Someone `idle` is off the board, so their row's rank says only that they are not provisional.
    """

    row: WorldRow
    players: int
    idle: bool


def advice(row: WorldRow, anyone_ranked: bool) -> str:
    """Choose the message that says what would earn a provisional player a World rank."""
    return "card.needs_link" if anyone_ranked and not row.connected else "card.needs_games"


@dataclass(frozen=True, slots=True)
class PointsPlace:
    """A player's row on this season's points board, and how many players are on it."""

    row: PointsRow
    players: int


@dataclass(frozen=True, slots=True)
class Card:
    """Everything that `/rank` shows about one player on one ladder."""

    player: Player
    ladder: Ladder
    season: Season
    career: CareerSummary
    place: SeasonPlace | None
    world: WorldPlace | None
    linked: WorldPlace | None
    world_trail: list[WorldPoint]
    suggested: list[int]
    people: dict[int, Player]
    banned: bool
    # Off the boards, whether for a ban or not.
    hidden: bool
    honours: list[Honour]
    points: PointsPlace | None


@dataclass(frozen=True, slots=True)
class MatchPage:
    """A page of a player's match history. Disputed matches are uncounted, so listed apart."""

    matches: list[Side]
    disputed: list[StoredMatch]
    people: dict[int, Player]
    page: Page
    record: Record | None
    events: dict[int, Event]


async def card(
    store: Store,
    careers: Careers,
    points: SeasonPoints,
    server: Server,
    ladder: Ladder,
    player: Player,
    now: datetime,
) -> Card | None:
    """Gather a player's card. None for a player with no counted match."""
    db = store.reader
    season = await seasons.current(db, ladder.id)
    local = await boards.world_view(db, ladder)
    world, linked = await world_place(db, server, local, player, now), None
    if ladder.pool_id:
        pooled = await boards.world_view(db, ladder, linked=True)
        linked = await world_place(db, server, pooled, player, now)
    nearby = await _nearby(db, server, local, world.row, now) if world else []
    subject = Subject(ladder.id, player.id, season.started_at, frozenset(nearby))
    career = await careers.read(server.id, subject, now)
    if not career:
        return None
    suggested = await _suggested(db, ladder, player, nearby, career, now)
    best_win, hidden = career.best_win, player.id in local.hidden
    named = [career.rival, *suggested, *([best_win.opponent] if best_win else [])]
    return Card(
        player,
        ladder,
        season,
        career,
        await _season_place(db, await boards.view(store.reader, server, season, now), player),
        world,
        linked,
        await world_tables.trail(db, ladder.id, player.id),
        suggested,
        await players.by_ids(db, named),
        banned=hidden and player.id in await bans.banned_players(db, server.id),
        hidden=hidden,
        honours=await honours.of_player(db, ladder, player.id),
        points=_points_place(await points.rows(server.id, season), player),
    )


async def history(
    store: Store,
    ladder: Ladder,
    player_id: int,
    opponent_id: int | None,
    event_id: int | None,
    number: int,
) -> MatchPage:
    """List a page of a player's matches. Those with one player, or of one event, are added up."""
    db = store.reader
    if opponent_id or event_id:
        record = await sides.record(db, ladder.id, player_id, opponent_id, event_id)
        total = record.wins + record.losses + record.draws
    else:
        record, total = None, await sides.count(db, ladder.id, player_id)
    page = Page.nearest(number, total)
    found = await sides.newest(
        db, ladder.id, player_id, opponent_id, page.size, page.offset, event_id
    )
    disputed = [] if page.number else await _disputed(db, ladder, player_id, opponent_id, event_id)
    opponents = [match.opponent for match in found] + [m.opponent_of(player_id) for m in disputed]
    people = await players.by_ids(db, opponents)
    held = await events.by_ids(db, {match.event_id for match in found if match.event_id})
    return MatchPage(found, disputed, people, page, record, held)


async def _disputed(
    db: Db, ladder: Ladder, player_id: int, opponent_id: int | None, event_id: int | None
) -> list[StoredMatch]:
    return [
        match
        for match in await matches.disputed(db, ladder.server_id)
        if match.ladder_id == ladder.id
        and match.player1 != match.player2
        and player_id in (match.player1, match.player2)
        and opponent_id in (None, match.opponent_of(player_id))
        and event_id in (None, match.event_id)
    ]


async def _season_place(db: Db, park: View, player: Player) -> SeasonPlace | None:
    standing = (await standings.of_players(db, park.season_id, [player.id])).get(player.id)
    if not standing:
        return None
    if not park.lists(standing):
        return SeasonPlace(standing, None, None, 0)
    elo = replace(park, system="elo")
    ranks = await boards.rank_of(db, park, standing), await boards.rank_of(db, elo, standing)
    return SeasonPlace(standing, *ranks, await standings.count(db, park))


def _points_place(rows: list[PointsRow], player: Player) -> PointsPlace | None:
    return next((PointsPlace(row, len(rows)) for row in rows if row.player_id == player.id), None)


async def world_place(
    db: Db, server: Server, view: WorldView, player: Player, now: datetime
) -> WorldPlace | None:
    """Find a player's place among the active in a World Ranking. None if they are not in it."""
    active = await boards.without_idle(db, server, view, now)
    listed = await boards.world_row(db, active, player)
    if not (row := listed or await boards.world_row(db, view, player)):
        return None
    return WorldPlace(row, await world_tables.count_ranked(db, active), idle=not listed)


async def _nearby(
    db: Db, server: Server, view: WorldView, row: WorldRow, now: datetime
) -> list[int]:
    since = now - (timedelta(days=server.idle_days) or _ACTIVE_WITHIN)
    return [other.player_id for other in await world_tables.active_near(db, view, row, since)]


async def _suggested(
    db: Db, ladder: Ladder, player: Player, nearby: list[int], career: CareerSummary, now: datetime
) -> list[int]:
    known = await forecasting.field(db, ladder.id, [player.id, *nearby], now, together=False)
    return helpful_opponents(known.strengths.pop(player.id), known.strengths, career.pair_points)
