"""/mod ban and /mod unban."""

from bot.app.client import Bot
from bot.errors import Doubt, UserError
from bot.league import drafts
from bot.league.moderation import banning
from bot.league.moderation.banning import VoidReports
from bot.text.dates import parse_moment
from bot.text.i18n import Words
from cogs.core import doubts
from cogs.core.call import Call
from cogs.core.cog import Cog, Reason, Text, button, slash
from cogs.render import text
from cogs.render.reply import Reply


class Bans(Cog):
    @slash("mod ban")
    async def ban(
        self,
        call: Call,
        player: Text,
        void_unconfirmed: bool = False,
        reason: Reason | None = None,
        since: Text | None = None,
    ) -> None:
        if since and not void_unconfirmed:
            raise UserError("ban.since_alone")
        start = parse_moment(since, call.server.zone) if since else None
        words, person = call.words, await call.person(player)
        banned = await banning.ban(self.store, call.request, person, reason)
        headline = words(
            "ban.already" if banned.already else "ban.done", name=text.plain(person.name)
        )
        if not void_unconfirmed:
            await call.send(Reply(headline))
            return
        order = VoidReports(banned.player_id, start, reason)
        try:
            await banning.void_reports(self.store, call.request, order)
        except Doubt as doubt:
            await doubts.ask(call, doubt, order, "void_reports", ("void_reports",), headline)
        else:
            await call.send(Reply(text.lines([headline, words("ban.none_to_void")])))

    @button("void_reports", "staff")
    async def void_reports(self, call: Call, draft_id: int, answer: str) -> None:
        order = await drafts.load(self.store, call.guild.id, draft_id, VoidReports)
        voided = await banning.void_reports(self.store, call.agreeing, order)
        await call.update(Reply(_summary(voided, call.words)))

    @slash("mod unban")
    async def unban(self, call: Call, player: Text, reason: Reason | None = None) -> None:
        person = await call.person(player)
        await banning.unban(self.store, call.request, person, reason)
        await call.say("ban.lifted", name=text.plain(person.name))


def _summary(voided: banning.Voided, words: Words) -> str:
    return text.lines([words("ban.voided", count=voided.reports), text.moved(voided.moved, words)])


async def setup(bot: Bot) -> None:
    await bot.add_cog(Bans(bot))
