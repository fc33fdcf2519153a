from datetime import datetime

from bot.models import Season
from bot.store.db import DUSK, Db
from ratings.park import Rules


async def of_ladder(db: Db, ladder_id: int) -> list[Season]:
    """Oldest first. The first reaches back to the dawn of time and the last is still open."""
    rows = await db.run(
        "SELECT id, name, rules, started_at FROM seasons WHERE ladder_id = ? ORDER BY started_at",
        ladder_id,
    )
    ends = [started_at for *_, started_at in rows[1:]] + [DUSK]
    return [
        Season(season_id, ladder_id, name, rules, start, end, number, closed=end < DUSK)
        for number, ((season_id, name, rules, start), end) in enumerate(
            zip(rows, ends, strict=True), 1
        )
    ]


async def current(db: Db, ladder_id: int) -> Season:
    return (await of_ladder(db, ladder_id))[-1]


async def at(db: Db, ladder_id: int, moment: datetime) -> Season:
    return next(season for season in await of_ladder(db, ladder_id) if moment < season.ended_at)


async def add(db: Db, ladder_id: int, name: str | None, rules: Rules, start: datetime) -> None:
    await db.run(
        "INSERT INTO seasons (ladder_id, name, rules, started_at) VALUES (?, ?, ?, ?)",
        ladder_id,
        name,
        rules,
        start,
    )


async def set_rules(db: Db, season_id: int, rules: Rules) -> None:
    await db.run("UPDATE seasons SET rules = ? WHERE id = ?", rules, season_id)


async def remove(db: Db, season_id: int) -> None:
    await db.run("DELETE FROM seasons WHERE id = ?", season_id)
