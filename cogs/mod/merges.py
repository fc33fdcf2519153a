"""/claim, /mod merge and /mod unmerge: who is who."""

from bot.app.client import Bot
from bot.errors import Doubt, UserError
from bot.league import drafts
from bot.league.moderation import merging
from bot.league.moderation.merging import ApproveClaim, Join, Separate
from bot.league.players import people
from bot.text.i18n import Words
from cogs.core import doubts
from cogs.core.call import Call
from cogs.core.cog import Cog, Reason, Text, button, slash
from cogs.render import text
from cogs.render.reply import Reply


class Identities(Cog):
    @slash("claim")
    async def claim(self, call: Call, name: Text) -> None:
        if not (player := await people.find(self.store, call.guild.id, name)):
            raise UserError("claim.unknown", name=name)
        await merging.claim(self.store, call.request, player)
        await call.say("claim.asked", name=text.name(player, call.words))

    @button("claim", "staff")
    async def decide(self, call: Call, player_id: int, claimant: int, approve: bool) -> None:
        if not approve:
            await merging.reject_claim(self.store, call.request, player_id, claimant)
            await call.update(Reply(call.public("claim.rejected")))
        elif done := await self._attempt(call, ApproveClaim(player_id, claimant)):
            await call.update(_summary("merge.done", done, call.public))

    @slash("mod merge")
    async def merge(
        self, call: Call, player: Text, into: Text, reason: Reason | None = None
    ) -> None:
        change = Join(await call.person(player), await call.person(into), reason)
        if done := await self._attempt(call, change):
            await call.send(_summary("merge.done", done, call.words))

    @slash("mod unmerge")
    async def unmerge(self, call: Call, player: Text, reason: Reason | None = None) -> None:
        if done := await self._attempt(call, Separate(player, reason)):
            await call.send(_summary("merge.undone", done, call.words))

    @button("merge", "staff")
    async def go_ahead(self, call: Call, draft_id: int, answer: str) -> None:
        change = await drafts.load(self.store, call.guild.id, draft_id, merging.Change)
        keep_twins = answer == "different_matches"
        done = await merging.carry_out(self.store, call.agreeing, change, keep_twins=keep_twins)
        key = "merge.undone" if isinstance(change, Separate) else "merge.done"
        await call.update(_summary(key, done, call.words))

    async def _attempt(self, call: Call, change: merging.Change) -> merging.Merge | None:
        """None if staff have been asked first."""
        try:
            return await merging.carry_out(self.store, call.request, change)
        except merging.TwinsFound as doubt:
            await doubts.ask(call, doubt, change, "merge", ("count_once", "different_matches"))
        except Doubt as doubt:
            await doubts.ask(call, doubt, change, "merge")
        return None


def _summary(key: str, done: merging.Merge, words: Words) -> Reply:
    absorbed, kept = (text.marked_name(player, words) for player in (done.absorbed, done.kept))
    headline = words(key, absorbed=absorbed, kept=kept)
    once = words("merge.counted_once", count=done.counted_once) if done.counted_once else None
    return Reply(text.lines([headline, once, text.moved(done.moved, words)]))


async def setup(bot: Bot) -> None:
    await bot.add_cog(Identities(bot))
