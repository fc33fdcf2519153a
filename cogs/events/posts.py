"""What the bot says of an event by itself: calls to play, alerts, the result, and its own post."""

import zlib
from dataclasses import replace
from datetime import datetime

from bot.app.client import Bot
from bot.league.events import challenges, viewing
from bot.league.events.viewing import EventView
from bot.league.standings import forecasting
from bot.store.jobs.records import Job, Task
from bot.store.ladders.records import Server
from bot.text.i18n import Words
from cogs.core import channels, pictures
from cogs.core.declare import job
from cogs.events.showing import pictured
from cogs.render import text
from cogs.render.events import event_notices
from cogs.render.reply import Reply
from ratings.events.progress import Meeting

_FIXTURES_A_MESSAGE = 8


@job(Task.POST_EVENT)
async def post(bot: Bot, job: Job, now: datetime) -> datetime | None:
    guild, server, _ = await channels.reach(bot, job.server_id)
    view = await viewing.view(bot.store, server.id, job.subject)
    event, words = view.event, Words(view.event.language or "en")
    await _ask_staff(bot, view, server, words)
    # One message a run, so that a large first round holds up no other event.
    if due := (await viewing.uncalled(bot.store, view.state))[:_FIXTURES_A_MESSAGE]:
        await _call_players(bot, view, due, words, now)
        return now
    channel = guild.get_channel_or_thread(event.channel_id or 0)
    can_attach = not channel or channel.permissions_for(guild.me).attach_files
    reply = await pictured(bot, view, words, now, can_attach)
    await pictures.tell_staff_if_missing(
        bot, reply, server.id, event.id, "event_picture_stopped", now
    )
    if view.news and view.news != event.announced:
        await _announce(bot, view, view.news, reply, words)
    if event.channel_id and event.message_id:
        await channels.edit(bot, reply, event.channel_id, event.message_id)
    return None


async def _ask_staff(bot: Bot, view: EventView, server: Server, words: Words) -> None:
    for challenge in challenges.standing(view.state):
        if challenge.result.review == "to_ask" and view.event.stage != "cancelled":
            reply = event_notices.question(view, challenge, words)
            if server.staff_role:
                reply.text, reply.ping = f"<@&{server.staff_role}>", [server.staff_role]
            nonce = _nonce(view.event.id, challenge.result)
            await channels.announce(bot, reply, nonce, server.log_channel, view.event.channel_id)
            await challenges.note_asked(bot.store, view.event.id, challenge)


async def _call_players(
    bot: Bot, view: EventView, due: list[Meeting], words: Words, now: datetime
) -> None:
    players = [player for meeting in due for player in view.state.players_of(meeting)]
    field = await forecasting.field(bot.store.reader, view.ladder.id, players, now)
    reply = event_notices.call_to_play(view, due, field, words)
    nonce = _nonce(view.event.id, due, view.state.results)
    await channels.announce(bot, reply, nonce, view.event.channel_id)
    await viewing.note_called(bot.store, view.event, due)


async def _announce(bot: Bot, view: EventView, news: str, shown: Reply, words: Words) -> None:
    """Post a league's start, which nobody is called to, or any event's result."""
    event, reply = view.event, None
    if event.stage == "finished":
        reply = replace(shown, text=words("event.result", name=text.plain(event.name)))
    elif event.style == "league":
        accounts = [player.user_id for player in view.people.values() if player.user_id]
        begun = text.lines([text.mentions(accounts), words("event.league_begun")])
        reply = replace(shown, text=begun, ping=accounts)
    if reply:
        await channels.announce(bot, reply, _nonce(event.id, news), event.channel_id)
    await viewing.note_announced(bot.store, event, news)


def _nonce(event_id: int, *contents: object) -> str:
    """Discord drops a repeat of a recent nonce, such as one sent again after a crash."""
    return f"event-{event_id}-{zlib.crc32(repr(contents).encode()):x}"
