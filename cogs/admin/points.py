"""/admin points: how placings in events become season points."""

from discord import app_commands
from discord.app_commands import Range

from bot.league.ladders import points_rules, seasons
from bot.league.ladders.points_rules import MOST_BEST, Change
from cogs.core.call import Call
from cogs.core.declare import open_to
from cogs.core.options import EventOption, LadderOption
from cogs.core.responder import Interaction
from cogs.render import fields, text
from cogs.render.limits import FIELD_LENGTH
from cogs.render.reply import Reply, embed


@app_commands.command()
@open_to("admin")
async def points(
    interaction: Interaction,
    table: Range[str, 1, 500] | None = None,
    best: Range[int, 0, MOST_BEST] | None = None,
    leave_out: EventOption | None = None,
    put_back: EventOption | None = None,
    ladder: LadderOption | None = None,
) -> None:
    call = Call.of(interaction)
    words = call.words
    if not ladder:
        event = leave_out or put_back
        ladder = await (call.ladder_by_id(event.ladder_id) if event else call.default_ladder())
    wanted = Change(points_rules.read_table(table) if table else None, best, leave_out, put_back)
    before = (await seasons.current(call.store, ladder)).points_rule
    if wanted != Change():
        await points_rules.change(call.store, call.request, ladder, wanted)
    rule = (await seasons.current(call.store, ladder)).points_rule
    listing = fields.listed(
        points_rules.described(rule), call.server, words, points_rules.described(before)
    )
    names = list(map(text.plain, await points_rules.left_out(call.store, ladder)))
    card = embed(
        text.titled(words("system.points"), ladder, words),
        f"{text.lines(listing)}\n\n{words('points.hint')}",
        [(words("points.left_out"), text.within(names, FIELD_LENGTH, words))],
        words("points.scope"),
    )
    is_changed = rule != before or leave_out or put_back
    await call.send(Reply(words("points.changed") if is_changed else None, embed=card))
