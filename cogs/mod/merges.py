"""/mod merge, /mod unmerge, and approving or rejecting a claim to an imported name."""

from discord import app_commands

from bot.errors import ConfirmationNeeded
from bot.league import drafts
from bot.league.moderation import claiming, merging
from bot.league.moderation.merging import ApproveClaim, Join, Separate
from bot.text.i18n import Words
from cogs.core.call import Call
from cogs.core.declare import button, open_to
from cogs.core.options import MergedNameOption, PersonOption, Reason
from cogs.core.responder import Interaction
from cogs.flows import confirmations
from cogs.render import names, text
from cogs.render.reply import Reply


@button("claim", "staff")
async def decide(
    call: Call, player_id: int, claimant: int, approve: bool, page: int | None = None
) -> None:
    """Approve a claim, which merges its two players, or reject it. `page` is of /mod claims."""
    words = call.public if page is None else call.words
    if not approve:
        await claiming.reject(call.store, call.request, player_id, claimant)
        reply = Reply(words("claim.rejected"))
    elif done := await _attempt(call, ApproveClaim(player_id, claimant)):
        reply = _summary("merge.done", done, words)
    else:
        return
    reply.buttons = [] if page is None else [names.claims_button(words, page)]
    await call.update(reply)


@app_commands.command()
@open_to("staff")
async def merge(
    interaction: Interaction, player: PersonOption, into: PersonOption, reason: Reason | None = None
) -> None:
    call = Call.of(interaction)
    change = Join(player, into, reason)
    if done := await _attempt(call, change):
        await call.send(_summary("merge.done", done, call.words))


@app_commands.command()
@open_to("staff")
async def unmerge(
    interaction: Interaction, player: MergedNameOption, reason: Reason | None = None
) -> None:
    call = Call.of(interaction)
    if done := await _attempt(call, Separate(player, reason)):
        await call.send(_summary("merge.undone", done, call.words))


@button("merge", "staff")
async def go_ahead(call: Call, draft_id: int, answer: str) -> None:
    """Carry out a drafted merge or unmerge, once staff have read its warnings."""
    change = await drafts.load(call.store, call.guild.id, draft_id, merging.Change)
    keep_duplicates = answer == "different_matches"
    done = await merging.carry_out(
        call.store, call.agreeing, change, keep_duplicates=keep_duplicates
    )
    key = "merge.undone" if isinstance(change, Separate) else "merge.done"
    await call.update(_summary(key, done, call.words))


async def _attempt(call: Call, change: merging.Change) -> merging.Merge | None:
    """Merge or unmerge players and return the outcome, or ask about warnings and give None."""
    try:
        return await merging.carry_out(call.store, call.request, change)
    except ConfirmationNeeded as needed:
        await confirmations.ask_about_merge(call, needed, change, "merge")
    return None


def _summary(key: str, done: merging.Merge, words: Words) -> Reply:
    absorbed, kept = (text.marked_name(player, words) for player in (done.absorbed, done.kept))
    headline = words(key, absorbed=absorbed, kept=kept)
    once = words("merge.counted_once", count=done.counted_once) if done.counted_once else None
    return Reply(text.lines([headline, once, text.moved(done.moved, words)]))
