"""The /mod commands with which staff correct match results."""

from discord import app_commands

from bot.league import drafts
from bot.league.matches import correcting
from bot.league.matches.correcting import Edit, Enter, Restore, Void
from cogs.core.call import Call
from cogs.core.declare import button, open_to
from cogs.core.options import LadderOption, MatchOption, MomentOption, PersonOption, Reason, Text
from cogs.core.responder import Interaction
from cogs.flows.corrections import correct
from ratings.score import parse_result


@app_commands.command()
@open_to("staff", public=True)
async def report(
    interaction: Interaction,
    player: PersonOption,
    opponent: PersonOption,
    score: Text,
    format: Text | None = None,
    date: MomentOption | None = None,
    ladder: LadderOption | None = None,
    reason: Reason | None = None,
) -> None:
    call = Call.of(interaction)
    result = parse_result(score, format)
    ladder = ladder or await call.default_ladder()
    entry = Enter(call.interaction.id, ladder, player, opponent, result, date, reason)
    await correct(call, call.request, entry)


@app_commands.command()
@open_to("staff")
async def edit(
    interaction: Interaction,
    match: MatchOption,
    score: Text | None = None,
    format: Text | None = None,
    date: MomentOption | None = None,
    reason: Reason | None = None,
) -> None:
    call = Call.of(interaction)
    await correct(call, call.request, Edit(match, score, format, date, reason))


@app_commands.command()
@open_to("staff")
async def void(interaction: Interaction, match: MatchOption, reason: Reason | None = None) -> None:
    call = Call.of(interaction)
    await correct(call, call.request, Void(match, reason))


@app_commands.command()
@open_to("staff")
async def restore(
    interaction: Interaction, match: MatchOption, reason: Reason | None = None
) -> None:
    call = Call.of(interaction)
    await correct(call, call.request, Restore(match, reason))


@button("correct", "staff")
async def go_ahead(call: Call, draft_id: int, answer: str) -> None:
    """Carry out a drafted correction, once staff have read its warnings."""
    change = await drafts.load(call.store, call.guild.id, draft_id, correcting.Change)
    await correct(call, call.agreeing, change)
