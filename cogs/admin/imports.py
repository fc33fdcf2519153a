"""Applying, listing and undoing imports, and /admin export."""

import discord
from discord import app_commands

from bot.league.transfer import importing, result_files
from bot.league.transfer.import_plan import Reading
from bot.text.i18n import Words
from cogs.core.call import Call
from cogs.core.declare import button, open_to
from cogs.core.options import LadderOption
from cogs.core.responder import Interaction
from cogs.render import names, text
from cogs.render.reply import Button, Reply, cancel_button, custom_id, embed

_NAMES_LENGTH = 60
_DESCRIPTION_LENGTH = 4096


@button("import", "admin")
async def apply(call: Call, import_id: int, reading: Reading = "shown") -> None:
    """Carry out a previewed import, and offer to undo it."""
    await call.defer()
    done = await importing.apply(call.store, call.request, import_id, reading)
    undo = Button(call.words("button.undo_import"), custom_id("import_undo_ask", import_id))
    await call.update(
        Reply(
            _summary("import.done", done, call.words),
            buttons=[undo, names.similar_button(call.words)],
        )
    )


@button("import_cancel", "admin")
async def cancel(call: Call, import_id: int) -> None:
    """Drop a previewed import."""
    await importing.cancel(call.store, call.guild.id, import_id)
    await call.update(Reply(call.words("cancelled")))


@app_commands.command()
@open_to("admin")
async def imports(interaction: Interaction) -> None:
    call = Call.of(interaction)
    words, rows, buttons = call.words, [], []
    for each in await importing.recent(call.store, call.guild.id):
        day = text.day(each.applied_at or call.now, call.server)
        row = words("import.listed", number=each.number, day=day, count=each.matches)
        if each.corrected:
            row += " · " + words("import.corrections", count=each.corrected)
        names = text.plain(text.clip(words("list_separator").join(each.file_names), _NAMES_LENGTH))
        rows.append(text.titled(row, await call.ladder_by_id(each.ladder_id), words, names))
        label = words("button.undo_numbered", number=each.number)
        buttons.append(Button(label, custom_id("import_undo_ask", each.id)))
    listed = text.within(rows, _DESCRIPTION_LENGTH, words)
    listing = embed(words("import.list"), listed or words("import.none_yet"))
    await call.send(Reply(embed=listing, buttons=buttons))


@button("import_undo_ask", "admin")
async def ask_to_undo(call: Call, import_id: int) -> None:
    """Say what undoing an import would change, and ask whether to go ahead."""
    words = call.words
    applied = await importing.applied(call.store.reader, call.guild.id, import_id)
    label = "button.undo_corrections" if applied.corrected else "button.remove_placings"
    sure = Button(
        words("button.remove_matches" if applied.matches else label),
        custom_id("import_undo", import_id),
        discord.ButtonStyle.danger,
    )
    warnings = await importing.undo_warnings(call.store.reader, applied)
    question = text.lines(
        [
            words("import.ask_undo", count=applied.matches) if applied.matches else None,
            words("import.ask_revert", count=applied.corrected) if applied.corrected else None,
            None if applied.matches or applied.corrected else words("import.ask_undo_placings"),
            *(text.explain(warning, words) for warning in warnings),
        ]
    )
    await call.send(Reply(question, buttons=[sure, cancel_button(words)]))


@button("import_undo", "admin")
async def undo(call: Call, import_id: int) -> None:
    """Take an import back, once the admin has agreed."""
    await call.defer()
    done = await importing.undo(call.store, call.request, import_id)
    await call.update(Reply(_summary("import.undone", done, call.words)))


@app_commands.command()
@open_to("admin")
async def export(interaction: Interaction, ladder: LadderOption | None = None) -> None:
    call = Call.of(interaction)
    ladder = ladder or await call.default_ladder()
    await call.begin_heavy_task()
    exported = await call.bot.workers.read(
        result_files.export_files, ladder, call.server.zone, call.words, call.now
    )
    await call.send_files(call.words("export.done"), exported)


def _summary(key: str, done: importing.Done, words: Words) -> str:
    headline = words(key, count=done.matches) if done.matches else None
    counts = {f"{key}_ties": done.tied, f"{key}_bans": done.bans, "import.refusals": done.refusals}
    if of_players := [words(each, count=count) for each, count in counts.items() if count]:
        headline = text.lines([headline, *of_players])
    elif not done.matches and not done.corrected:
        return words(f"{key}_placings")
    corrections = words(f"{key}_corrections", count=done.corrected) if done.corrected else None
    return text.lines([headline, corrections, text.moved(done.moved, words)])
