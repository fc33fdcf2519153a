"""/admin season start, and the closed season's final standings."""

from datetime import datetime
from itertools import pairwise

from discord import ButtonStyle, app_commands

from bot.app.client import Bot
from bot.league.ladders import ladders, seasons
from bot.league.standings import boards
from bot.store.jobs.records import Job, Task
from bot.store.ladders.records import Season, Server
from bot.text.i18n import Words
from cogs.core import channels
from cogs.core.call import Call
from cogs.core.declare import button, job, open_to
from cogs.core.descriptions import about_group
from cogs.core.options import LadderOption, Name
from cogs.core.responder import Interaction
from cogs.render import boards as board_view
from cogs.render import text
from cogs.render.reply import Button, Reply, cancel_button, custom_id, embed
from ratings.systems import RUNNING

group = app_commands.Group(name="season", description=about_group("admin_season"))


@group.command(name="start")
@open_to("admin")
async def ask(interaction: Interaction, name: Name, ladder: LadderOption | None = None) -> None:
    call = Call.of(interaction)
    words = call.words
    ladder = ladder or await call.default_ladder()
    name = "".join(filter(str.isprintable, " ".join(name.split())))
    closing = await seasons.check_start(call.store.reader, ladder, name)
    old = text.plain(text.season_name(closing, words))
    unsettled = await seasons.count_unsettled(call.store, ladder)
    late = words("season.unsettled", count=unsettled) if unsettled else None
    question = embed(
        text.titled(words("season.ask_title", new=text.plain(name)), ladder),
        text.lines([words("season.ask", old=old), late]),
        await _standings(call.bot, call.server, closing, call.now, words),
    )
    start = custom_id("season", ladder.id, closing.id, name)
    buttons = [
        Button(words("button.start_season"), start, ButtonStyle.danger),
        cancel_button(words),
    ]
    await call.send(Reply(embed=question, buttons=buttons))


@button("season", "admin")
async def start(call: Call, ladder_id: int, closing_id: int, name: str) -> None:
    """Start the new season, once the admin has agreed."""
    ladder = await call.ladder_by_id(ladder_id)
    await seasons.start(call.store, call.request, ladder, closing_id, name)
    await call.update(Reply(call.words("season.started", name=text.plain(name))))


@job(Task.POST_SEASON)
async def post_final_standings(bot: Bot, job: Job, now: datetime) -> None:
    """Post a closed season's boards in the weekly post's channel, or else where it was closed."""
    _, server, words = await channels.reach(bot, job.server_id)
    ladder = await ladders.get(bot.store, server.id, job.payload["ladder"])
    known = await seasons.every(bot.store, ladder)
    for closed, opened in pairwise(known):
        if closed.id != job.subject:
            continue
        tables = await _standings(bot, server, closed, now, words)
        title = words("season.final", name=text.plain(text.season_name(closed, words)))
        begun = words("season.started", name=text.plain(opened.name))
        reply = Reply(embed=embed(text.titled(title, ladder), begun, tables))
        where = server.post_channel, job.payload["channel"]
        await channels.announce(bot, reply, f"season-{closed.id}", *where)


async def _standings(
    bot: Bot, server: Server, season: Season, now: datetime, words: Words
) -> list[tuple[str, str]]:
    tables = []
    for system in RUNNING:
        view = await boards.view(bot.store, server, season, now, system)
        board = await boards.page(bot.store, view, 0)
        rows = (board_view.place_line(place, system, words) for place in board.places)
        tables.append((words(f"system.{system}"), text.lines(rows)))
    return tables
