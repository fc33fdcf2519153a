"""The one message that says how to start, when the bot joins a server."""

from datetime import datetime

from bot.app.client import Bot
from bot.store.jobs.records import Job, Task
from bot.text.i18n import LANGUAGES, Words
from cogs.core import channels
from cogs.core.declare import job
from cogs.render.reply import Reply, embed


@job(Task.WELCOME)
async def welcome(bot: Bot, job: Job, now: datetime) -> None:
    """Say how to start. English is only Discord's default, so it comes with every language."""
    guild, server, words = await channels.reach(bot, job.server_id)
    is_known = server.language or words.language != "en"
    spoken = [words] if is_known else map(Words, LANGUAGES)
    card = embed("puyorank", fields=[(say("welcome.title"), say("welcome.text")) for say in spoken])
    await channels.announce(bot, Reply(embed=card), f"hi-{server.id}", channels.for_alerts(guild))
