"""/mod: staff correct results."""

from bot.app.client import Bot
from bot.errors import Doubt
from bot.league import drafts
from bot.league.matches import correcting, receipts
from bot.league.matches.correcting import Edit, Enter, Restore, Void
from bot.league.request import Request
from bot.text.dates import parse_moment
from cogs.core import doubts, reporting
from cogs.core.call import Call
from cogs.core.cog import Cog, MatchNumber, Reason, Text, button, slash
from cogs.render import receipt as receipt_view
from cogs.render import text
from cogs.render.reply import Reply, embed, page_label, pager
from ratings.score import parse_result

_DONE = {Edit: "mod.edited", Void: "mod.voided", Restore: "mod.restored"}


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
        result = parse_result(score, format)
        played_at = parse_moment(date, call.server.zone) if date else None
        one, two = await call.person(player), await call.person(opponent)
        entry = Enter(
            call.interaction.id, await call.ladder(ladder), one, two, result, played_at, reason
        )
        await self._correct(call, call.request, entry)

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
        played_at = parse_moment(date, call.server.zone) if date else None
        await self._correct(call, call.request, Edit(match, score, format, played_at, reason))

    @slash("mod void")
    async def void(self, call: Call, match: MatchNumber, reason: Reason | None = None) -> None:
        await self._correct(call, call.request, Void(match, reason))

    @slash("mod restore")
    async def restore(self, call: Call, match: MatchNumber, reason: Reason | None = None) -> None:
        await self._correct(call, call.request, Restore(match, reason))

    @button("correct", "staff")
    async def go_ahead(self, call: Call, draft_id: int, answer: str) -> None:
        change = await drafts.load(self.store, call.guild.id, draft_id, correcting.Change)
        await self._correct(call, call.agreeing, change)

    async def _correct(self, call: Call, request: Request, change: correcting.Change) -> None:
        words = call.words
        try:
            done = await correcting.carry_out(self.store, request, change)
        except Doubt as doubt:
            await doubts.ask(call, doubt, change, "correct")
            return
        moved = text.moved(done.moved, words)
        if not isinstance(change, Enter):
            headline = words(_DONE[type(change)], number=change.number)
            card = receipt_view.show(done.receipt, words).embed
            await call.browse(Reply(text.lines([headline, moved]), card))
        elif request.agreed:
            await call.update(Reply(moved))
            await reporting.post_receipt(call, done.receipt)
        else:
            await reporting.post_receipt(call, done.receipt)
            await call.send(Reply(moved), private=True)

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


async def setup(bot: Bot) -> None:
    await bot.add_cog(Moderation(bot))
