"""A ladder's World Ranking now and in the past, for its table, movement and charts."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta

from bot.league.standings import world
from bot.store.jobs import jobs
from bot.store.jobs.records import Task
from bot.store.ladders.records import Ladder
from bot.store.matches import timeline
from bot.store.sqlite.db import Db
from bot.store.standings import publishing, world_tables
from bot.store.standings.records import WorldRow
from bot.store.standings.world_tables import WorldView

# Passes on the instants that need a table, and may show the progress through them.
Work = Callable[[Sequence[datetime]], Iterable[datetime]]

_WEEK = timedelta(weeks=1)


@dataclass(frozen=True, slots=True)
class WorldHistory:
    """A ladder's current and past World Ranking tables, without banned or hidden players.

    `past` is keyed by the time of each table, oldest first.
    """

    as_of: datetime
    current: list[WorldRow]
    past: dict[datetime, list[WorldRow]]

    def compared_with(self, now: datetime) -> datetime | None:
        """Give the time of the table that movement is measured from: the latest of a week's age."""
        return max((moment for moment in self.past if moment <= now - _WEEK), default=None)


async def world_history(
    db: Db, ladder: Ladder, hidden: frozenset[int], now: datetime, computing: Work | None
) -> WorldHistory:
    """Read a ladder's World tables. With `computing`, also work out those missing or stale."""
    view = WorldView(ladder.id)
    as_of = await world_tables.built_at(db, view.owner) or now
    current = await world_tables.page(db, view)
    past = await publishing.world_history(db, ladder.id)
    if computing and await timeline.span(db, ladder.id):
        is_due = await jobs.is_due_by(db, Task.REBUILD, ladder.id, now + world.REBUILD_DELAY)
        if is_due or not current:
            as_of, current = now, await world.current_table(db, ladder.id, now)
        missing = sorted(await world.wanted_moments(db, ladder.id, len(current), now) - past.keys())
        matches = await timeline.results(db, ladder.id) if missing else []
        past |= {moment: world.table(matches, moment) for moment in computing(missing)}
    return WorldHistory(
        as_of,
        list(world.without(hidden, current)),
        {moment: list(world.without(hidden, past[moment])) for moment in sorted(past)},
    )
