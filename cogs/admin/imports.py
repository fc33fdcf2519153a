"""/admin import, /admin imports and /admin export."""

import asyncio
from contextlib import suppress
from typing import Literal

import discord

from bot.app.client import Bot
from bot.files.limits import check_size
from bot.league.ladders import ladders
from bot.league.transfer import importing, result_files
from bot.league.transfer.import_findings import Finding
from bot.league.transfer.import_plan import Plan, Reading
from bot.store.ladders.records import Ladder, Server
from bot.text.i18n import Words
from cogs.core import attachments
from cogs.core.call import Call
from cogs.core.cog import Cog, Text, button, slash
from cogs.render import text
from cogs.render.reply import AMBER, GREEN, Button, Reply, cancel_button, custom_id, embed

_SECONDS_BETWEEN_PROGRESS = 2


class Imports(Cog):
    @slash("admin import")
    async def preview(
        self,
        call: Call,
        file: discord.Attachment,
        date_order: Literal["dmy", "mdy", "ymd"] | None = None,
        encoding: Text | None = None,
        ladder: Text | None = None,
    ) -> None:
        check_size(file.size)
        words, chosen = call.words, await call.ladder(ladder)
        ladders.require_active(chosen)
        await call.defer()
        upload = result_files.Upload(await file.read(), call.server.zone, date_order, encoding)
        preview = await self.bot.workers.read(result_files.preview, chosen, upload, words, call.now)
        reply = Reply(embed=_describe(preview, chosen, call.server, words))
        attached = {"left-out.csv": preview.left_out_csv} if preview.left_out else {}
        attached |= {"details.csv": preview.findings_csv} if preview.findings_csv else {}
        reply.files = await attachments.fitted(call, attached)
        if readings := _readings(preview.plan):
            import_id = await importing.stage(self.store, chosen, preview.plan, call.now)
            reply.buttons = [
                *(
                    Button(
                        words(f"button.import_{each}"), custom_id("import", import_id, each), style
                    )
                    for each, style in readings.items()
                ),
                Button(words("button.cancel"), custom_id("import_cancel", import_id)),
            ]
        await call.send(reply)

    @button("import", "admin")
    async def apply(self, call: Call, import_id: int, reading: Reading = "shown") -> None:
        await call.defer()
        progress = _Progress(call)
        async with progress:
            done = await importing.apply(
                self.store, call.request, import_id, reading, progress.note
            )
        undo = Button(call.words("button.undo_import"), custom_id("import_undo_ask", import_id))
        await call.update(Reply(_summary("import.done", done, call.words), buttons=[undo]))

    @button("import_cancel", "admin")
    async def cancel(self, call: Call, import_id: int) -> None:
        await importing.cancel(self.store, call.guild.id, import_id)
        await call.update(Reply(call.words("cancelled")))

    @slash("admin imports")
    async def imports(self, call: Call) -> None:
        words, rows, buttons = call.words, [], []
        for number, each in enumerate(await importing.recent(self.store, call.guild.id), 1):
            day = text.day(each.applied_at or call.now, call.server)
            row = words("import.listed", number=number, day=day, count=each.matches)
            if each.corrected:
                row += " · " + words("import.corrections", count=each.corrected)
            rows.append(text.titled(row, await call.ladder_by_id(each.ladder_id)))
            label = words("button.undo_numbered", number=number)
            buttons.append(Button(label, custom_id("import_undo_ask", each.id)))
        listing = embed(words("import.list"), text.lines(rows) or words("import.none_yet"))
        await call.send(Reply(embed=listing, buttons=buttons))

    @button("import_undo_ask", "admin")
    async def ask_to_undo(self, call: Call, import_id: int) -> None:
        words = call.words
        applied = await importing.applied(self.store.reader, call.guild.id, import_id)
        sure = Button(
            words("button.remove_matches"),
            custom_id("import_undo", import_id),
            discord.ButtonStyle.danger,
        )
        warnings = await importing.undo_warnings(self.store.reader, applied)
        question = text.lines(
            [
                words("import.ask_undo", count=applied.matches) if applied.matches else None,
                words("import.ask_revert", count=applied.corrected) if applied.corrected else None,
                *(text.explain(warning, words) for warning in warnings),
            ]
        )
        await call.send(Reply(question, buttons=[sure, cancel_button(words)]))

    @button("import_undo", "admin")
    async def undo(self, call: Call, import_id: int) -> None:
        await call.defer()
        done = await importing.undo(self.store, call.request, import_id)
        await call.update(Reply(_summary("import.undone", done, call.words)))

    @slash("admin export")
    async def export(self, call: Call, ladder: Text | None = None) -> None:
        chosen = await call.ladder(ladder)
        await call.defer()
        exported = await self.bot.workers.read(
            result_files.export_files, chosen, call.server.zone, call.words, call.now
        )
        await attachments.send(call, call.words("export.done"), exported)


class _Progress:
    """Shows how far an import is, from a task of its own: the import never waits for Discord."""

    def __init__(self, call: Call) -> None:
        self._call = call
        self._text: str | None = None

    def note(self, done: int, total: int) -> None:
        key = "import.storing" if done < total else "import.rating"
        self._text = self._call.words(key, done=done, total=total)

    async def __aenter__(self) -> None:
        self._task = asyncio.create_task(self._show())

    async def __aexit__(self, *failure: object) -> None:
        self._task.cancel()

    async def _show(self) -> None:
        shown = None
        while True:
            await asyncio.sleep(_SECONDS_BETWEEN_PROGRESS)
            if self._text != shown:
                shown = self._text
                with suppress(discord.HTTPException, OSError):
                    await asyncio.shield(self._call.update(Reply(shown)))


def _readings(plan: Plan) -> dict[Reading, discord.ButtonStyle]:
    """The ways of taking a file that would each do something different."""
    offered: dict[Reading, discord.ButtonStyle] = {}
    if plan.changes_anything("shown"):
        offered["shown"] = discord.ButtonStyle.success
    for reading in ("new", "corrections"):
        if plan.added(reading) != plan.added("shown"):
            offered[reading] = discord.ButtonStyle.secondary
    return offered


def _finding(finding: Finding, words: Words) -> tuple[str, str]:
    lines = [text.explain(line, words) for line in finding.lines]
    if more := finding.total - len(lines):
        lines.append(words("import.more", count=more))
    separator = words("list_separator") if finding.kind == "newcomers" else "\n"
    return words(f"import.found.{finding.kind}", count=finding.total), separator.join(lines)


def _describe(
    preview: result_files.Preview, ladder: Ladder, server: Server, words: Words
) -> discord.Embed:
    plan, sheet = preview.plan, preview.sheet
    summary = [
        words("import.new_matches", count=plan.new_matches),
        words("import.known_matches", count=plan.known_matches) if plan.known_matches else None,
        words("import.to_correct", count=plan.corrections) if plan.corrections else None,
        words("import.dates", first=text.day(plan.first, server), last=text.day(plan.last, server)),
        words("import.players", new=plan.new_players, known=plan.known_players),
        words("import.accounts", count=plan.accounts) if plan.accounts else None,
        words("import.seasons", count=len(plan.seasons)) if plan.seasons else None,
    ]
    read_as = [
        *(
            words(
                "labelled",
                label=words(f"sheet.role.{role}"),
                value=text.plain(text.clip(header, 30)),
            )
            for role, header in sheet.columns.items()
        ),
        None if sheet.columns else words("import.hiku"),
        sheet.date_order and words("import.order", order=words(f"sheet.order.{sheet.date_order}")),
        words("import.zone", zone=text.plain(server.timezone)),
        sheet.encoding and words("import.encoding", encoding=text.plain(sheet.encoding)),
    ]
    left_out = [
        words(
            "sheet.bad_line",
            line=row.line,
            cause=text.clip(text.explain(row.cause.note, words), 180),
        )
        for row in sheet.left_out
    ]
    return embed(
        text.titled(words("import.title"), ladder),
        text.lines(summary),
        [
            *(_finding(finding, words) for finding in plan.findings),
            (words("import.read_as"), text.lines(read_as)),
            (words("import.left_out", count=preview.left_out), text.lines(left_out)),
        ],
        words("import.nothing_yet" if plan.changes_anything("shown") else "import.nothing_new"),
        AMBER if preview.left_out or any(f.kind != "newcomers" for f in plan.findings) else GREEN,
    )


def _summary(key: str, done: importing.Done, words: Words) -> str:
    headline = words(key, count=done.matches) if done.matches else None
    corrections = words(f"{key}_corrections", count=done.corrected) if done.corrected else None
    return text.lines([headline, corrections, text.moved(done.moved, words)])


async def setup(bot: Bot) -> None:
    await bot.add_cog(Imports(bot))
