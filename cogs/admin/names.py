"""/admin names: assigning imported names to Discord accounts from a spreadsheet."""

import discord
from discord import ButtonStyle, app_commands

from bot.files import export
from bot.files.limits import check_size
from bot.league import drafts
from bot.league.moderation import bulk_merging, name_sheets
from bot.league.moderation.name_sheets import TieNames
from cogs.core import members
from cogs.core.call import Call
from cogs.core.declare import button, open_to
from cogs.core.options import Text
from cogs.core.responder import Interaction
from cogs.flows import bulk_merges
from cogs.render import names as layout
from cogs.render import text
from cogs.render.reply import Button, Reply, cancel_button, custom_id, embed


@app_commands.command()
@open_to("admin")
async def names(
    interaction: Interaction, file: discord.Attachment | None = None, encoding: Text | None = None
) -> None:
    call = Call.of(interaction)
    if not file:
        await _list_sheets(call)
        return
    check_size(file.size)
    await call.begin_heavy_task()
    words, data = call.words, await file.read()
    sheet, usernames = await call.bot.workers.read(name_sheets.read, call.guild.id, data, encoding)
    accounts = await members.by_usernames(call, usernames)
    preview = await call.bot.workers.read(name_sheets.preview, call.guild.id, sheet, accounts)
    reply, files = layout.sheet(preview, words), {}
    if preview.left_out:
        causes = ((line, cause.worded(words)) for line, cause in preview.left_out)
        header = words("import.line"), words("import.cause")
        files["left-out.csv"] = export.table_csv(header, causes)
    if preview.ties:
        rows = ((tie.name, f"<@{tie.account}>") for tie in preview.ties)
        files["names.csv"] = export.table_csv(("name", "discord_id"), rows)
        draft_id = await drafts.keep(call.store, call.request, TieNames(preview.ties))
        tie = Button(words("button.tie_names"), custom_id("names", draft_id), ButtonStyle.success)
        reply.buttons = [tie, cancel_button(words)]
    reply.files = await call.fit_files(files)
    await call.send(reply)


@button("names", "admin")
async def apply(call: Call, draft_id: int) -> None:
    """Assign the names of a previewed sheet to their accounts."""
    change = await drafts.load(call.store, call.guild.id, draft_id, TieNames)
    await bulk_merges.attempt(call, change, "names_sure")


@button("names_sure", "admin")
async def go_ahead(call: Call, draft_id: int, answer: str) -> None:
    """Apply a sheet, undo one or merge similar names, once the admin has read the warnings."""
    change = await drafts.load(call.store, call.guild.id, draft_id, bulk_merging.Change)
    await bulk_merges.go_ahead(call, change, answer)


@button("names_ask", "admin")
async def ask_to_undo(call: Call, sheet_id: int) -> None:
    """Ask whether to undo the merges made by a spreadsheet of imported names and their accounts."""
    words = call.words
    sure = Button(words("button.untie"), custom_id("names_undo", sheet_id), ButtonStyle.danger)
    await call.send(Reply(words("names.ask_undo"), buttons=[sure, cancel_button(words)]))


@button("names_undo", "admin")
async def undo(call: Call, sheet_id: int) -> None:
    """Undo every merge that a sheet of names made."""
    await bulk_merges.attempt(call, bulk_merging.UndoSheet(sheet_id), "names_sure")


async def _list_sheets(call: Call) -> None:
    words, rows, buttons = call.words, [], []
    for number, sheet in enumerate(await name_sheets.standing(call.store, call.guild.id), 1):
        when = text.minute(sheet.applied_at, call.server)
        rows.append(words("names.listed", number=number, when=when, count=sheet.names))
        label = words("button.undo_numbered", number=number)
        buttons.append(Button(label, custom_id("names_ask", sheet.id)))
    listing = embed(words("names.list"), text.lines(rows) or words("names.none_yet"))
    await call.send(Reply(embed=listing, buttons=buttons))
