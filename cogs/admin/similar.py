"""/admin similar: joining names that are nearly alike."""

from discord import app_commands

from bot.league.moderation import similar_names
from bot.league.moderation.bulk_merging import JoinSimilar
from cogs.admin import imports
from cogs.core.call import Call
from cogs.core.declare import button, open_to
from cogs.core.responder import Interaction
from cogs.flows import bulk_merges
from cogs.render import names
from cogs.render.reply import Reply


@app_commands.command()
@open_to("admin")
async def similar(interaction: Interaction) -> None:
    await turn(Call.of(interaction))


@button("similar", "admin")
async def turn(call: Call, page: int | None = None) -> None:
    """Show a page of the similar names. With no page, list them in a new message."""
    show = call.send if page is None else call.update
    await show(await _listing(call, page or 0))


@button("import_similar", "admin")
async def import_and_list(call: Call, import_id: int) -> None:
    """Import a previewed file, then list its nearly alike names for staff to merge."""
    await imports.apply(call, import_id)
    await turn(call)


@button("similar_join", "admin")
async def join(call: Call, *player_ids: int) -> None:
    """Merge a group of players with similar names into the first of them."""
    await bulk_merges.attempt(call, JoinSimilar(list(player_ids)), "names_sure")


async def _listing(call: Call, page: int) -> Reply:
    await call.begin_heavy_task()
    listing = await call.bot.workers.read(similar_names.listing, call.guild.id, page)
    return names.similar(listing, call.server, call.words)
