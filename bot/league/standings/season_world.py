"""A season's World Ranking: the same method, on that season's matches alone.

It ranks as of the season's close, or as of now while the season is open. `world.rebuild` keeps
the tables current. `table` gives a whole one, for the site; `view` chooses one to page through.
"""

from dataclasses import dataclass
from datetime import datetime

from bot.league.standings import boards, world
from bot.store.jobs import jobs
from bot.store.jobs.records import Task
from bot.store.ladders.records import Season, Server
from bot.store.matches import timeline
from bot.store.players import bans
from bot.store.sqlite.db import Db
from bot.store.standings import world_tables
from bot.store.standings.records import WorldRow
from bot.store.standings.world_tables import WorldView


@dataclass(frozen=True, slots=True)
class SeasonTable:
    """A season's World Ranking, and the instant that it ranks as of."""

    as_of: datetime
    rows: list[WorldRow]


async def table(
    db: Db, season: Season, hidden: frozenset[int], now: datetime, *, computing: bool = False
) -> SeasonTable:
    """Read a season's World Ranking without the `hidden`, whose ranks go to those below.

    It has no rows until it is first built. With `computing`, which is not for the bot's own
    process, one that is missing or may be stale is worked out. To leave off the idle, add `idle`
    to `hidden`. A ladder's only season has the same table as the ladder.
    """
    whole = _stored(season)
    as_of = await world_tables.built_at(db, whole.owner)
    soon = now + world.REBUILD_DELAY
    if computing and (not as_of or await jobs.is_due_by(db, Task.REBUILD, season.ladder_id, soon)):
        matches = await timeline.results(db, season.ladder_id, season.started_at, season.ended_at)
        as_of = season.ranked_at(now)
        rows = world.table_of_all(matches, as_of)
    else:
        rows = await world_tables.page(db, whole)
    return SeasonTable(as_of or season.ranked_at(now), list(world.without(hidden, rows)))


async def view(db: Db, server: Server, season: Season) -> WorldView:
    """Choose a season's World Ranking, without those who are off the server's boards."""
    return _stored(season)._replace(hidden=await bans.off_the_boards(db, server.id))


async def idle(db: Db, server: Server, season: Season, now: datetime) -> frozenset[int]:
    """Find who is left off a season's World board as idle: the same as on its other boards."""
    since = boards.active_since(server, season, now)
    return await world_tables.idle_in_season(db, season.id, since)


def _stored(season: Season) -> WorldView:
    return WorldView(season.ladder_id, season_id=None if season.is_only else season.id)
