"""/mod: staff correct results and ban players."""

from bot.client import Bot
from bot.dates import parse_moment
from bot.league import correcting, receipts
from bot.league.correcting import Correction, Edit
from bot.league.reporting import Report
from cogs.ui import receipt as receipt_view
from cogs.ui import reporting, text
from cogs.ui.call import Call
from cogs.ui.cog import Cog, MatchNumber, Reason, Text, button, slash
from cogs.ui.reply import Reply, embed, page_label, pager
from ratings.score import parse_result


class Moderation(Cog):
    @slash("mod report", private=False)
    async def report(
        self,
        call: Call,
        player: Text,
        opponent: Text,
        score: Text,
        format: Text | None = None,
        date: Text | None = None,
        ladder: Text | None = None,
        reason: Reason | None = None,
    ) -> None:
        report = Report(
            call.interaction.id, await call.person(opponent), parse_result(score, format)
        )
        played_at = parse_moment(date, call.server.zone) if date else call.now
        one, chosen = await call.person(player), await call.ladder(ladder)
        done = await correcting.enter(
            self.store, call.request, chosen, one, report, played_at, reason
        )
        await reporting.post_receipt(call, done.receipt)
        await call.send(Reply(text.moved(done.moved, call.words)), private=True)

    @slash("mod edit")
    async def edit(
        self,
        call: Call,
        match: MatchNumber,
        score: Text | None = None,
        format: Text | None = None,
        date: Text | None = None,
        reason: Reason | None = None,
    ) -> None:
        typed = Edit(score, format, parse_moment(date, call.server.zone) if date else None)
        await _tell(
            call, "edited", await correcting.edit(self.store, call.request, match, typed, reason)
        )

    @slash("mod void")
    async def void(self, call: Call, match: MatchNumber, reason: Reason | None = None) -> None:
        await _tell(call, "voided", await correcting.void(self.store, call.request, match, reason))

    @slash("mod restore")
    async def restore(self, call: Call, match: MatchNumber, reason: Reason | None = None) -> None:
        await _tell(
            call, "restored", await correcting.restore(self.store, call.request, match, reason)
        )

    @slash("mod disputes")
    async def disputes(self, call: Call) -> None:
        await self.turn_disputes(call, 0)

    @button("disputes", "staff")
    async def turn_disputes(self, call: Call, page: int) -> None:
        words, listing = call.words, await receipts.disputed(self.store, call.guild.id, page)
        names = {player.id: text.name(player, words) for player in listing.people.values()}
        rows = text.lines(
            f"`#{m.number}` {names[m.player1]} **{text.score(m.result)}** {names[m.player2]}"
            for m in listing.matches
        )
        if not rows:
            await call.browse(Reply(words("mod.no_disputes")))
            return
        footer = text.lines([page_label(listing.page, words), words("mod.settle_disputes")])
        card = embed(words("mod.disputes"), rows, footer=footer)
        await call.browse(Reply(embed=card, buttons=pager(listing.page, words, "disputes")))

    @slash("mod ban")
    async def ban(
        self, call: Call, player: Text, void_unconfirmed: bool = False, reason: Reason | None = None
    ) -> None:
        words, person = call.words, await call.person(player)
        voided, moved = await correcting.ban(
            self.store, call.request, person, void_unconfirmed, reason
        )
        lines = [words("ban.done", name=text.plain(person.name))]
        if void_unconfirmed:
            lines += [words("ban.voided", count=voided), text.moved(moved, words)]
        await call.send(Reply(text.lines(lines)))

    @slash("mod unban")
    async def unban(self, call: Call, player: Text, reason: Reason | None = None) -> None:
        person = await call.person(player)
        await correcting.unban(self.store, call.request, person, reason)
        await call.say("ban.lifted", name=text.plain(person.name))


async def _tell(call: Call, what: str, done: Correction) -> None:
    words = call.words
    summary = [
        words(f"mod.{what}", number=done.receipt.match.number),
        text.moved(done.moved, words),
    ]
    await call.send(Reply(text.lines(summary), receipt_view.show(done.receipt, words).embed))


async def setup(bot: Bot) -> None:
    await bot.add_cog(Moderation(bot))
