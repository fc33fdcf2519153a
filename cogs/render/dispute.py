"""A dispute as staff are shown it."""

from discord import ButtonStyle

from bot.league.matches.disputing import LATELY, DisputeCase
from bot.store.ladders.records import Server
from bot.text.i18n import Words
from cogs.render import text
from cogs.render.reply import AMBER, GREY, Button, Reply, custom_id, embed


def show(case: DisputeCase, server: Server, words: Words) -> Reply:
    """Lay out a dispute: with the buttons that decide it, or with what was decided."""
    receipt, reason = case.receipt, case.dispute.reason
    match = receipt.match
    one, two = text.name(receipt.one, words), text.name(receipt.two, words)
    title = text.titled(words("dispute.title", number=match.number), receipt.ladder, words)
    first = words("dispute.first_reported", score=text.score(case.first_reported, words))
    facts = [
        f"**{one}** {text.score(match.result, words)} **{two}**",
        first if case.first_reported != match.result else None,
        words("dispute.who", one=one, two=two, when=text.minute(match.played_at, server)),
        reason and words("mod.reason", reason=text.plain(reason)),
    ]
    if not case.is_open:
        verdict = words("dispute.counts" if match.counted else f"receipt.state.{match.state}")
        return Reply(embed=embed(title, text.lines(facts), footer=verdict, colour=GREY))
    made, upheld = case.earlier
    past = "dispute.earlier" if made else "dispute.none_earlier"
    facts.append("\n" + words(past, name=two, days=LATELY.days, count=made, upheld=upheld))
    void = Button(
        words("button.void"), custom_id("verdict", match.number, False), ButtonStyle.danger
    )
    buttons = [
        Button(
            words("button.uphold"), custom_id("verdict", match.number, True), ButtonStyle.success
        ),
        void,
        Button(words("button.edit"), custom_id("verdict_form", match.number)),
    ]
    hint = words("dispute.hint")
    if match.player1 == match.player2:
        buttons, hint = [void], words("receipt.state.self")
    return Reply(embed=embed(title, text.lines(facts), footer=hint, colour=AMBER), buttons=buttons)
