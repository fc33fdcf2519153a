"""An admin's choice of how placings become season points, and of which events give any."""

import re
import unicodedata
from dataclasses import dataclass, replace

from bot.errors import UserError
from bot.league import audit
from bot.league.ladders import ladders
from bot.league.request import Request
from bot.store.events.records import Event
from bot.store.ladders import seasons
from bot.store.ladders.records import Ladder, PointsRule
from bot.store.sqlite.db import Db
from bot.store.sqlite.store import Store
from bot.store.standings import points

MOST_PLACES = 64
MOST_POINTS = 99_999
MOST_BEST = 1000
_NO_TABLE = ("default", "デフォルト", "標準")
# No leading zero, so that "1,000" is refused rather than read as 1 and 0.
_FIGURE = re.compile(r"0|[1-9][0-9]*")


@dataclass(frozen=True, slots=True)
class Change:
    """What an admin asks to change about season points. Whatever is None stays."""

    table: tuple[int, ...] | None = None
    best: int | None = None
    leave_out: Event | None = None
    put_back: Event | None = None


def read_table(typed: str) -> tuple[int, ...]:
    """Read the points of each place, such as "100 70 50 40". The default rule has no table."""
    text = unicodedata.normalize("NFKC", typed).strip().lower()
    if text in _NO_TABLE:
        return ()
    figures = re.findall(r"[^\s,、/]+", text)
    if not figures or not all(map(_FIGURE.fullmatch, figures)):
        raise UserError("points.bad_table")
    return tuple(map(int, figures))


def check(rule: PointsRule) -> PointsRule:
    """Return a rule, refusing one that is too large or that pays a worse place more."""
    table = rule.table
    if len(table) > MOST_PLACES or not all(0 <= each <= MOST_POINTS for each in table):
        raise UserError("points.table_too_large", places=MOST_PLACES, points=MOST_POINTS)
    if table and (not table[0] or list(table) != sorted(table, reverse=True)):
        raise UserError("points.table_out_of_order")
    if not 0 <= rule.best <= MOST_BEST:
        raise UserError("points.bad_best", limit=MOST_BEST)
    return rule


async def left_out(store: Store, ladder: Ladder) -> list[str]:
    """Name a ladder's events that give no points, the newest first."""
    return await points.left_out(store.reader, ladder.id)


async def change(store: Store, request: Request, ladder: Ladder, wanted: Change) -> None:
    """Change the open season's rule, which later seasons inherit, or which events count."""
    ladders.require_active(ladder)
    if wanted.leave_out and wanted.leave_out == wanted.put_back:
        raise UserError("points.out_and_back")
    async with store.write() as db:
        season = await seasons.current(db, ladder.id)
        old = new = season.points_rule
        if wanted.table is not None:
            new = replace(new, table=wanted.table)
        if wanted.best is not None:
            new = replace(new, best=wanted.best)
        if new != old:
            await seasons.set_points_rule(db, season.id, check(new))
            before, after = described(old), described(new)
            await audit.record(
                db, request, "rules_points", subject=ladder.name, before=before, after=after
            )
        if wanted.leave_out:
            await _set_left_out(db, request, ladder, wanted.leave_out, is_left_out=True)
        if wanted.put_back:
            await _set_left_out(db, request, ladder, wanted.put_back, is_left_out=False)


def described(rule: PointsRule) -> dict[str, object]:
    """Give a rule as the fields that the log and the list of settings show."""
    return {"points_table": " ".join(map(str, rule.table)), "points_best": rule.best}


async def _set_left_out(
    db: Db, request: Request, ladder: Ladder, event: Event, *, is_left_out: bool
) -> None:
    if event.ladder_id != ladder.id:
        raise UserError("points.other_ladder", name=event.name, ladder=ladder.label)
    if not await points.set_left_out(db, event.id, is_left_out):
        raise UserError("points.already_out" if is_left_out else "points.not_out", name=event.name)
    action = "points_leave_out" if is_left_out else "points_put_back"
    await audit.record(db, request, action, subject=event.name)
