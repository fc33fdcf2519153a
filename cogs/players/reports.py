"""/report, and the buttons on its receipt."""

from datetime import datetime

import discord
from discord import app_commands

from bot.app.client import Bot
from bot.errors import UserError
from bot.league import audit
from bot.league.matches import confirmation, receipts
from bot.league.matches.reporting import SAME_MATCH_WITHIN, Report
from bot.league.players import people
from bot.store.jobs.records import Job, Task
from bot.text.i18n import Words
from cogs.core import channels, reporting
from cogs.core.call import Call
from cogs.core.cog import Cog
from cogs.core.declare import button, job, open_to
from cogs.core.members import account_of
from cogs.core.options import LadderOption, Text
from cogs.core.responder import Interaction
from cogs.render import receipt as receipt_view
from cogs.render.reply import Reply
from ratings.score import Result, parse_result


class Reports(Cog):
    @app_commands.command()
    @open_to("anyone", public=True)
    async def report(
        self,
        interaction: Interaction,
        opponent: discord.User,
        score: Text,
        format: Text | None = None,
        ladder: LadderOption | None = None,
    ) -> None:
        call = Call.of(interaction)
        if opponent.id == call.member.id:
            raise UserError("report.yourself")
        report = Report(call.interaction.id, account_of(opponent), parse_result(score, format))
        await reporting.submit(call, ladder or await call.default_ladder(), report)

    @button("rematch")
    async def rematch(self, call: Call, number: int, report_id: int, *result: int) -> None:
        """Enter the held-back report under its own id, so that a second click adds nothing."""
        if call.now - discord.utils.snowflake_time(report_id) > SAME_MATCH_WITHIN:
            raise UserError("report.rematch_expired")
        match = await receipts.find(self.store.reader, call.guild.id, number)
        me = await call.player(call.request.account)
        others = {match.player1, match.player2} - {me.id if me else None}
        if len(others) != 1:
            raise UserError("error.stale_button")
        opponent = await people.by_id(self.store, call.guild.id, others.pop())
        report = Report(report_id, opponent, Result(*result), is_rematch=True)
        await reporting.submit(call, await call.ladder_by_id(match.ladder_id), report)

    @button("answer")
    async def answer(self, call: Call, number: int, verb: confirmation.Answer) -> None:
        """Confirm, dispute or undo a report, and update its receipt."""
        receipt = await confirmation.answer(self.store, call.request, number, verb)
        posted = await receipts.where_posted(self.store, receipt.match.id)
        await call.update(
            receipt_view.show(receipt, Words(posted.language) if posted else call.public)
        )

    @job(Task.EDIT_RECEIPT)
    async def edit_receipt(self, bot: Bot, job: Job, now: datetime) -> None:
        """Bring a posted receipt up to date. Staff hear if their change cannot be shown."""
        if not (posted := await receipts.where_posted(self.store, job.subject)):
            return
        receipt = await receipts.by_id(self.store, job.subject)
        reply = receipt_view.show(receipt, Words(posted.language))
        token = await receipts.live_token(self.store, job.subject, now)
        if token and await self._edit_as_reply(reply, posted.message_id, token):
            return
        guild, server, _ = await channels.reach(self.bot, job.server_id)
        trouble = server.id, posted.channel_id, "stale_receipt"
        if await channels.edit(self.bot, reply, posted.channel_id, posted.message_id):
            await audit.clear_trouble(self.store, *trouble)
        elif job.payload.get("by_staff"):
            where = channels.for_alerts(guild)
            await audit.report_trouble(self.store, *trouble, where, now, receipt.match.number)

    async def _edit_as_reply(self, reply: Reply, message_id: int, token: str) -> bool:
        """Edit a receipt through its interaction's token. False if Discord refused.

        This works where the bot cannot see the channel, but only while the token lasts.
        """
        webhook = discord.Webhook.partial(self.bot.application_id or 0, token, client=self.bot)
        with channels.refusal_logged(f"edit reply {message_id}"):
            await webhook.edit_message(message_id, **reply.as_edit())
            return True
        return False


async def setup(bot: Bot) -> None:
    await bot.add_cog(Reports(bot))
