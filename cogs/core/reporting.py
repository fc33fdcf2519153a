"""Answering a player's report, whether it came from /report, a button or the score form."""

import logging

from discord import ButtonStyle

from bot.errors import UserError
from bot.league.matches import receipts, reporting
from bot.league.matches.receipts import Receipt
from bot.store.ladders.records import Ladder
from bot.text.i18n import Words
from cogs.core import forms
from cogs.core.call import Call
from cogs.render import receipt as receipt_view
from cogs.render import text
from cogs.render.reply import Button, Reply, custom_id

log = logging.getLogger(__name__)


async def ask_for_score(call: Call, handler: str, title: str, first_to: int) -> None:
    """Open the score form. `handler` is the id of the button whose function takes the answer."""
    example = f"{first_to}-{first_to * 2 // 3}" if first_to > 2 else "2-1"
    label = call.words("queue.your_sets" if first_to == 2 else "queue.your_games")
    await forms.show(call, handler, title, label, example)


async def submit(call: Call, ladder: Ladder, report: reporting.Report) -> None:
    """Submit a report, and reply with its receipt or with the earlier match that it resembles."""
    outcome = await reporting.submit(call.store, call.request, call.server, ladder, report)
    number = outcome.receipt.match.number
    if outcome.kind == "recorded":
        await post_receipt(call, outcome.receipt)
        if missed := outcome.missed:
            key = "event.missed" if missed.first_to else "event.missed_draw"
            await call.say(key, name=text.plain(missed.state.event.name), first_to=missed.first_to)
    elif outcome.kind == "redelivered":
        raise UserError("report.already_recorded", number=number)
    else:
        again = custom_id("rematch", number, report.id, *report.result)
        rematch = Button(call.words("button.rematch"), again, ButtonStyle.primary)
        notice, buttons = _notice(outcome, call.words), [rematch]
        receipt = outcome.receipt
        is_theirs = receipt.two == await call.player(call.request.account)
        if outcome.kind == "conflict" and is_theirs and receipt.match.state.awaits_answer:
            dispute = custom_id("answer", number, "dispute")
            buttons.append(Button(call.words("button.dispute"), dispute, ButtonStyle.danger))
        await call.send(Reply(notice, buttons=buttons), private=True)
    if outcome.left_queue:
        await call.say("queue.ended_by_report")


def _notice(outcome: reporting.Outcome, words: Words) -> str:
    receipt = outcome.receipt
    held = receipt_view.headline(receipt, words)
    return words(f"report.{outcome.kind}", number=receipt.match.number, result=held)


async def post_receipt(call: Call, receipt: Receipt) -> None:
    """Post a receipt for all to see, and remember where, so that it can be kept current."""
    words = call.public
    if message_id := await call.send(receipt_view.show(receipt, words), private=False):
        posted = receipts.Posted(call.request.channel_id, message_id, words.language)
        try:
            await receipts.note_posted(
                call.store, receipt.match, posted, call.interaction.token, call.now
            )
        except UserError as error:
            # The match is stored and its receipt is out, so the player must not hear of a failure.
            log.warning("Match %d's receipt will not be kept current: %r", receipt.match.id, error)
