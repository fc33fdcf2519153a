"""/mod claims, and telling a claimant the verdict."""

from datetime import datetime
from hashlib import sha256

from discord import app_commands

from bot.app.client import Bot
from bot.league import drafts
from bot.league.moderation import claim_review, claiming
from bot.league.moderation.bulk_merging import ApproveUncontested
from bot.store.jobs.records import Job, Task
from cogs.core import channels
from cogs.core.call import Call
from cogs.core.declare import button, job, open_to
from cogs.core.responder import Interaction
from cogs.flows import bulk_merges
from cogs.render import names, text
from cogs.render.reply import Reply


@app_commands.command()
@open_to("staff")
async def claims(interaction: Interaction) -> None:
    await turn(Call.of(interaction), 0)


@button("claims", "staff")
async def turn(call: Call, page: int) -> None:
    """Show a page of the pending claims."""
    pending = await claim_review.listing(call.store.reader, call.guild.id, page)
    await call.browse(names.claims(pending, call.server, call.words))


@button("claims_all", "staff")
async def approve_uncontested(call: Call, latest: int) -> None:
    """Approve each listed claim to an imported name that has no warning."""
    await bulk_merges.attempt(call, ApproveUncontested(latest), "claims_sure")


@button("claims_sure", "staff")
async def go_ahead(call: Call, draft_id: int, answer: str) -> None:
    """Approve the uncontested claims, once staff have read what that changes."""
    change = await drafts.load(call.store, call.guild.id, draft_id, ApproveUncontested)
    await bulk_merges.go_ahead(call, change, answer)


@job(Task.TELL_VERDICT)
async def tell_verdicts(bot: Bot, job: Job, now: datetime) -> None:
    """Tell a member what became of their claims, each where they made it."""
    _, _, words = await channels.reach(bot, job.server_id)
    for claim, name, account, matches in await claiming.untold(bot.store, job.subject):
        verdict = words(f"claims.told_{claim.state}", name=text.name(name, words), count=matches)
        nonce = sha256(repr(claim).encode()).hexdigest()[:25]
        reply = Reply(f"<@{account}> {verdict}", ping=[account])
        await channels.announce(bot, reply, nonce, claim.channel_id)
        await claiming.mark_told(bot.store, claim)
