"""Databases to start a bot on, filled through the product's own use cases."""

from datetime import timedelta

from bot.files.entries import Entrant, Entry, Sheet
from bot.league.ladders import ladders, servers
from bot.league.request import OPERATOR, Request
from bot.league.transfer import result_files
from bot.store.sqlite.store import open_store
from bot.text.names import name_key
from tests.loopback.guilds import user_id
from tests.loopback.launcher import DATABASE


def opened(discord, folder):
    return open_store(folder / DATABASE, discord.now())


async def add_matches(store, guild, matches):
    """Every player is the member of that name."""
    request = await _arrive(store, guild, guild.discord.now())
    names = {name for match in matches for name in (match.player1, match.player2)}
    who = {name: Entrant(name, name_key(name), user_id(name)) for name in names}
    entries = [
        Entry(line, at, at, who[one], who[two], *result)
        for line, (at, one, two, *result) in enumerate(matches)
    ]
    ladder = await ladders.choose(store.reader, guild.id, 0, None)
    await result_files.import_sheet(
        store, request, ladder, Sheet(entries, [], {}, None, None, None)
    )


async def owe_weekly_post(store, guild):
    """As if set up yesterday, for a post that fell due a minute ago."""
    due = guild.discord.now() - timedelta(minutes=1)
    request = await _arrive(store, guild, due - timedelta(days=1))
    when = {"post_day": due.weekday(), "post_time": f"{due:%H:%M}"}
    await servers.configure(store, request, {"post_channel": guild.channel_id, **when})


async def _arrive(store, guild, now):
    await servers.arrive(store, servers.ServerDetails(guild.id, guild.name, now))
    return Request(guild.id, guild.channel_id, OPERATOR, now)
