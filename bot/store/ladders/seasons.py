"""A ladder's seasons. Each ends where the next begins."""

from datetime import datetime

from bot.store.ladders.records import PointsRule, Season
from bot.store.sqlite.db import DUSK, Db
from ratings.park import Rules


async def of_ladder(db: Db, ladder_id: int) -> list[Season]:
    """List a ladder's seasons, oldest first.

    The first reaches back to the dawn of time and the last is still open.
    """
    return await db.all(
        Season,
        """
        SELECT id, ladder_id, name, rules, started_at,
            lead(started_at, 1, ?2) OVER in_order AS "ended_at [INSTANT]",
            row_number() OVER in_order,
            lead(id) OVER in_order IS NOT NULL AS "closed [FLAG]",
            idle_days, by_staff, points_rule
        FROM seasons WHERE ladder_id = ?1 WINDOW in_order AS (ORDER BY started_at)
        ORDER BY started_at
        """,
        ladder_id,
        DUSK,
    )


async def current(db: Db, ladder_id: int) -> Season:
    """Fetch a ladder's open season."""
    return (await of_ladder(db, ladder_id))[-1]


async def at(db: Db, ladder_id: int, moment: datetime) -> Season:
    """Fetch the season that holds `moment`."""
    return next(season for season in await of_ladder(db, ladder_id) if moment < season.ended_at)


async def add(
    db: Db,
    ladder_id: int,
    name: str | None,
    rules: Rules,
    start: datetime,
    *,
    by_staff: bool = False,
) -> None:
    """Begin a season at `start`, which ends the one before it and takes on its points rule."""
    await db.run(
        """
        INSERT INTO seasons (ladder_id, name, rules, started_at, by_staff, points_rule)
        VALUES (?1, ?2, ?3, ?4, ?5, coalesce((
            SELECT points_rule FROM seasons WHERE ladder_id = ?1 AND started_at < ?4
            ORDER BY started_at DESC LIMIT 1), '{}'))
        """,
        ladder_id,
        name,
        rules,
        start,
        by_staff,
    )


async def set_rules(db: Db, season_id: int, rules: Rules) -> None:
    """Change a season's Puyo Park rules. The caller replays its matches."""
    await db.run("UPDATE seasons SET rules = ? WHERE id = ?", rules, season_id)


async def set_points_rule(db: Db, season_id: int, rule: PointsRule) -> None:
    """Change how a season's placings become points."""
    await db.run("UPDATE seasons SET points_rule = ? WHERE id = ?", rule, season_id)


async def remove(db: Db, season_id: int) -> None:
    """Delete a season, so that the one before it takes over its time."""
    await db.run("DELETE FROM seasons WHERE id = ?", season_id)


async def set_idle_days(db: Db, season_id: int, days: int | None) -> None:
    """Fix the idle limit of a season's boards, or with None let it follow the server's."""
    await db.run("UPDATE seasons SET idle_days = ? WHERE id = ?", days, season_id)


async def rename(db: Db, season_id: int, name: str | None, *, by_staff: bool = False) -> None:
    """Change a season's name, noting whether it is staff's choice or a file's."""
    sql = "UPDATE seasons SET name = ?, by_staff = ? WHERE id = ?"
    await db.run(sql, name, by_staff, season_id)


async def count_matches(db: Db, ladder_id: int, start: datetime, end: datetime) -> int:
    """Count a ladder's counted matches from `start` up to `end`."""
    total: int = await db.value(
        "SELECT count(*) FROM matches"
        " WHERE ladder_id = ? AND counted = 1 AND played_at >= ? AND played_at < ?",
        ladder_id,
        start,
        end,
    )
    return total
