"""/claim, /mod merge and /mod unmerge: who is who."""

from bot.client import Bot
from bot.i18n import Words
from bot.league import merging, people
from cogs.ui import text
from cogs.ui.call import Call
from cogs.ui.cog import Cog, Reason, Text, button, slash
from cogs.ui.reply import Reply


class Identities(Cog):
    @slash("claim")
    async def claim(self, call: Call, name: Text) -> None:
        player = await people.find(self.store, call.guild.id, name, unknown="claim.unknown")
        await merging.claim(self.store, call.request, player)
        await call.say("claim.asked", name=text.name(player, call.words))

    @button("claim", "staff")
    async def decide(self, call: Call, player_id: int, claimant: int, approve: bool) -> None:
        if approve:
            done = await merging.approve_claim(self.store, call.request, player_id, claimant)
            await call.update(_summary("merge.done", done, call.public))
        else:
            await merging.reject_claim(self.store, call.request, player_id, claimant)
            await call.update(Reply(call.public("claim.rejected")))

    @slash("mod merge")
    async def merge(
        self, call: Call, player: Text, into: Text, reason: Reason | None = None
    ) -> None:
        one, two = await call.person(player), await call.person(into)
        done = await merging.merge(self.store, call.request, one, two, reason)
        await call.send(_summary("merge.done", done, call.words))

    @slash("mod unmerge")
    async def unmerge(self, call: Call, player: Text, reason: Reason | None = None) -> None:
        done = await merging.unmerge(self.store, call.request, player, reason)
        await call.send(_summary("merge.undone", done, call.words))


def _summary(key: str, done: merging.Merge, words: Words) -> Reply:
    absorbed, kept = (text.marked_name(player, words) for player in (done.absorbed, done.kept))
    headline = words(key, absorbed=absorbed, kept=kept)
    return Reply(text.lines([headline, text.moved(done.moved, words)]))


async def setup(bot: Bot) -> None:
    await bot.add_cog(Identities(bot))
