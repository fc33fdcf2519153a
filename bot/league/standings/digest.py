"""The contents of a weekly post."""

from dataclasses import dataclass, replace
from datetime import datetime, timedelta

from bot.league.standings import boards, honours, weekly, world
from bot.league.standings.honours import Honour
from bot.league.standings.points import SeasonPoints
from bot.runtime.workers import Workers
from bot.store.ladders import seasons
from bot.store.ladders.records import Ladder, Server
from bot.store.matches import sides
from bot.store.matches.records import Side
from bot.store.players import careers, players
from bot.store.players.records import Player
from bot.store.sqlite.db import Db
from bot.store.sqlite.store import Store
from bot.store.standings import posts, world_tables
from bot.store.standings.posts import Ranks
from bot.store.standings.records import WorldRow

_TOP = 10
_FEW = 3


@dataclass(frozen=True, slots=True)
class Leader:
    """A top World Ranking row in a weekly post, with the places gained since the last post.

    `climb` is None for someone who was not ranked then.
    """

    row: WorldRow
    climb: int | None


@dataclass(frozen=True, slots=True)
class Digest:
    """The contents of one weekly post, covering `start` to `end`."""

    ladder: Ladder
    serial: int
    start: datetime
    end: datetime
    matches: int
    players: int
    world: list[Leader]
    linked: list[Leader]
    park: list[boards.BoardRow]
    # Empty unless Elo is the server's main rating.
    elo: list[boards.BoardRow]
    points: list[boards.BoardRow]
    climbers: list[sides.Climber]
    newcomers: list[int]
    upset: Side | None
    titles: list[Honour]
    people: dict[int, Player]
    ranks: Ranks


async def compile_digest(
    store: Store,
    workers: Workers,
    points: SeasonPoints,
    server: Server,
    ladder: Ladder,
    now: datetime,
) -> Digest:
    """Gather a weekly post, rebuilding the World Ranking first so that it holds every match."""
    db = store.reader
    await world.rebuild(store, workers, ladder.id, now)
    tables = {"local": await boards.world_view(db, ladder)}
    if ladder.pool_id:
        await world.rebuild_pool(store, workers, ladder.pool_id, now)
        tables["linked"] = await boards.world_view(db, ladder, linked=True)
    tables = {
        scope: await boards.without_idle(db, server, table, now) for scope, table in tables.items()
    }
    post, before = await posts.get(db, ladder.id), await posts.posted_ranks(db, ladder.id)
    leaders = {
        scope: await _leaders(db, await world_tables.page(db, table, _TOP), before.get(scope))
        for scope, table in tables.items()
    }
    start = _period_start(post.posted_at, now)
    season = await seasons.current(db, ladder.id)
    view = await boards.view(store.reader, server, season, now)
    climbers = await sides.climbers(db, ladder.id, start, now, view.hidden, _FEW)
    newcomers = await sides.newcomers(db, ladder.id, start, now, view.hidden)
    upset = await sides.upset(db, ladder.id, start, now, view.hidden)
    named = [leader.row.player_id for top in leaders.values() for leader in top]
    named += [climber.player_id for climber in climbers] + newcomers[:_TOP]
    named += [upset.player_id, upset.opponent] if upset else []
    titles = await honours.titles_between(db, ladder, start, now)
    titles = [title for title in titles if title.finish.player_id not in view.hidden]
    named += [title.finish.player_id for title in titles]
    park = (await boards.page(store, view, 0)).places
    elo = []
    if server.rating == "elo":
        elo = (await boards.page(store, replace(view, system="elo"), 0)).places
    return Digest(
        ladder,
        post.serial + 1,
        start,
        now,
        *await sides.totals(db, ladder.id, start, now),
        world=leaders["local"],
        linked=leaders.get("linked", []),
        park=park[: _TOP if server.rating == "park" else _FEW],
        elo=elo[:_TOP],
        points=(await points.page(server.id, season)).places[:_FEW],
        climbers=climbers,
        newcomers=newcomers,
        upset=upset,
        titles=titles,
        people=await players.by_ids(db, named),
        ranks={scope: await world_tables.ranks(db, table) for scope, table in tables.items()},
    )


def _period_start(last_post: datetime | None, now: datetime) -> datetime:
    """Start the period at the last post, or seven days back if that was under about a week ago."""
    if last_post and now - last_post > timedelta(days=6):
        return last_post
    return now - weekly.WEEK


async def _leaders(db: Db, rows: list[WorldRow], before: dict[str, int] | None) -> list[Leader]:
    """Give the weekly post's World Ranking leaders, with places gained since any last post."""
    ranks = {int(player_id): rank for player_id, rank in (before or {}).items()}
    who = await _identities(db, [*ranks, *(row.player_id for row in rows)])
    # Someone who has since been merged, as by a claim, passes their rank on.
    best = {who.get(player): ranks[player] for player in sorted(ranks, key=lambda p: -ranks[p])}
    leaders = []
    for row in rows:
        if row.rank:
            earlier = row.rank if before is None else best.get(who.get(row.player_id, (0, 0)))
            leaders.append(Leader(row, earlier - row.rank if earlier else None))
    return leaders


async def _identities(db: Db, player_ids: list[int]) -> dict[int, tuple[int, int]]:
    """Map players to who they now are: an account, which linked servers share, or else a player."""
    roots = await careers.roots(db, player_ids)
    people = await players.by_ids(db, roots.values())
    return {
        player_id: (account, 0) if (account := people[root].user_id) else (0, root)
        for player_id, root in roots.items()
    }
