"""Where files meet the league. These run in the worker, or straight from the command line."""

from dataclasses import dataclass, replace
from datetime import datetime
from zoneinfo import ZoneInfo

from bot.errors import UserError
from bot.files import export
from bot.files.entries import Sheet
from bot.files.reader import read_sheet
from bot.league.request import Request
from bot.league.standings.replay import Moved
from bot.league.transfer import exporting, import_plan, importing
from bot.league.transfer.import_findings import Finding
from bot.store.ladders.records import Ladder
from bot.store.sqlite.db import Db
from bot.store.sqlite.store import Store, snapshot
from bot.text.i18n import Words

_ROWS_SHOWN = 5
_NEWCOMERS_SHOWN = 20


@dataclass(frozen=True, slots=True)
class Upload:
    data: bytes
    zone: ZoneInfo
    date_order: str | None
    encoding: str | None


@dataclass(frozen=True, slots=True)
class Preview:
    """`sheet` keeps no entries and only its first few left-out rows; the CSV lists them all.

    Likewise the plan keeps the first few lines of each finding, and `findings_csv` has the rest.
    """

    plan: import_plan.Plan
    sheet: Sheet
    left_out: int
    left_out_csv: bytes
    findings_csv: bytes | None


async def preview(db: Db, ladder: Ladder, upload: Upload, words: Words, now: datetime) -> Preview:
    """Read an uploaded file and plan its import, cut down to what a message can show."""
    sheet = read_sheet(
        upload.data,
        now=now,
        zone=upload.zone,
        date_order=upload.date_order,
        encoding=upload.encoding,
    )
    causes = ((row.line, words(row.cause.key, **row.cause.values)) for row in sheet.left_out)
    if not sheet.entries and not sheet.placings:
        line, cause = next(causes, (None, None))
        raise UserError("import.no_matches" if line else "sheet.empty", line=line, cause=cause)
    plan = await import_plan.plan(db, ladder, sheet, now)
    shown = [_shortened(finding) for finding in plan.findings]
    return Preview(
        replace(plan, findings=shown),
        replace(sheet, entries=[], placings=(), left_out=sheet.left_out[:_ROWS_SHOWN]),
        len(sheet.left_out),
        export.table_csv((words("import.line"), words("import.cause")), causes),
        None if shown == plan.findings else _findings_csv(plan.findings, words),
    )


def _shortened(finding: Finding) -> Finding:
    most = _NEWCOMERS_SHOWN if finding.kind == "newcomers" else _ROWS_SHOWN
    return finding._replace(lines=finding.lines[:most])


def _findings_csv(findings: list[Finding], words: Words) -> bytes:
    rows = (
        (words(f"import.found.{finding.kind}", count=finding.total), line.worded(words))
        for finding in findings
        for line in finding.lines
    )
    return export.table_csv((words("import.finding"), words("import.detail")), rows)


async def plan_import(
    store: Store, ladder: Ladder, sheet: Sheet, now: datetime
) -> import_plan.Plan:
    """Plan an import in this process, on a snapshot of the database."""
    async with snapshot(store.path) as db:
        return await import_plan.plan(db, ladder, sheet, now)


async def import_plan_at_once(
    store: Store,
    request: Request,
    ladder: Ladder,
    plan: import_plan.Plan,
    reading: import_plan.Reading,
) -> importing.Done:
    """Carry a plan out where there is no button to wait for."""
    if not plan.changes_anything(reading):
        return importing.Done(0, 0, Moved())
    import_id = await importing.stage(store, ladder, plan, request.now)
    return await importing.apply(store, request, import_id, reading)


async def import_sheet(store: Store, request: Request, ladder: Ladder, sheet: Sheet) -> None:
    """Import a sheet as its preview would show it, without asking."""
    plan = await plan_import(store, ladder, sheet, request.now)
    await import_plan_at_once(store, request, ladder, plan, "shown")


async def export_files(
    db: Db, ladder: Ladder, zone: ZoneInfo, words: Words, now: datetime
) -> dict[str, bytes]:
    """Write a ladder's matches and standings as CSV, keyed by file name."""
    data = await exporting.export(db, ladder, words, now)
    return {
        "matches.csv": export.matches_csv(data.entries, zone, data.setup),
        "standings.csv": export.table_csv(exporting.STANDINGS_HEADER, data.standings),
        "placings.csv": export.placings_csv(data.placings),
    }
