"""Where files meet the league. These run in the worker, or straight from the command line."""

from dataclasses import dataclass, replace
from datetime import datetime
from zoneinfo import ZoneInfo

from bot.entries import Sheet
from bot.errors import UserError
from bot.i18n import Words
from bot.league import exporting, import_plan, importing
from bot.models import Ladder, Request
from bot.sheets import export, read_sheet
from bot.store import Db, Store, snapshot

_ROWS_SHOWN = 5


@dataclass(frozen=True, slots=True)
class Upload:
    data: bytes
    zone: ZoneInfo
    date_order: str | None
    encoding: str | None


@dataclass(frozen=True, slots=True)
class Preview:
    """`sheet` keeps no entries and only its first few left-out rows; the CSV lists them all."""

    plan: import_plan.Plan
    sheet: Sheet
    left_out: int
    left_out_csv: bytes


async def preview(db: Db, ladder: Ladder, upload: Upload, words: Words, now: datetime) -> Preview:
    sheet = read_sheet(
        upload.data,
        now=now,
        zone=upload.zone,
        date_order=upload.date_order,
        encoding=upload.encoding,
    )
    causes = ((row.line, words(row.cause.key, **row.cause.values)) for row in sheet.left_out)
    if not sheet.entries:
        line, cause = next(causes, (None, None))
        raise UserError("import.no_matches" if line else "sheet.empty", line=line, cause=cause)
    return Preview(
        await import_plan.plan(db, ladder, sheet, now),
        replace(sheet, entries=[], left_out=sheet.left_out[:_ROWS_SHOWN]),
        len(sheet.left_out),
        export.table_csv((words("import.line"), words("import.cause")), causes),
    )


async def import_sheet(
    store: Store, request: Request, ladder: Ladder, sheet: Sheet
) -> import_plan.Plan:
    """Plan and apply in one go, where nobody needs a preview."""
    async with snapshot(store.path) as db:
        plan = await import_plan.plan(db, ladder, sheet, request.now)
    if plan.new_matches:
        await importing.apply(
            store, request, await importing.stage(store, ladder, plan, request.now)
        )
    return plan


async def export_files(
    db: Db, ladder: Ladder, zone: ZoneInfo, words: Words, now: datetime
) -> dict[str, bytes]:
    data = await exporting.export(db, ladder, words, now)
    return {
        "matches.csv": export.matches_csv(data.entries, zone, data.setup),
        "standings.csv": export.table_csv(exporting.STANDINGS_HEADER, data.standings),
    }
