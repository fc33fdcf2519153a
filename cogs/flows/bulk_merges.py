"""Carrying out many merges from a button, asking first if there are warnings."""

from bot.errors import ConfirmationNeeded
from bot.league.moderation import bulk_merging
from cogs.core.call import Call
from cogs.flows import confirmations
from cogs.render import names


async def attempt(call: Call, change: bulk_merging.Change, handler: str) -> None:
    """Carry out a bulk merge or, if it has warnings, ask first.

    The question's button goes to `handler`, which should call `go_ahead`.
    """
    await call.defer()
    try:
        done = await bulk_merging.carry_out(call.store, call.request, change)
    except ConfirmationNeeded as needed:
        await confirmations.ask_about_merge(call, needed, change, handler)
    else:
        await call.update(names.outcome(done, call.words))


async def go_ahead(call: Call, change: bulk_merging.Change, answer: str) -> None:
    """Carry out a drafted bulk merge, once its warnings have been read."""
    await call.defer()
    keep_duplicates = answer == "different_matches"
    done = await bulk_merging.carry_out(
        call.store, call.agreeing, change, keep_duplicates=keep_duplicates
    )
    await call.update(names.outcome(done, call.words))
