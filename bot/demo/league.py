"""A made-up league for the demo. None of these people exist."""

import random
from collections.abc import Iterator
from datetime import datetime, timedelta
from functools import partial
from typing import NamedTuple

from bot.demo.events import Organiser
from bot.demo.sandbox import Guild, Sandbox
from bot.files.entries import Entrant, Entry, Sheet
from bot.league.ladders import ladders, servers, sites
from bot.league.moderation import consent
from bot.league.players import people
from bot.league.request import Request
from bot.league.standings import archive, weekly
from bot.league.standings.digest import compile_digest
from bot.league.transfer import result_files
from bot.store.ladders import servers as server_store
from bot.store.ladders.records import Ladder, Server
from bot.store.players.records import Account
from bot.text.names import name_key


class _MadeUp(NamedTuple):
    strength: float
    country: str | None


_PLAYERS = {
    "alice": _MadeUp(1.7, "US"),
    "bob": _MadeUp(1.3, "GB"),
    "carol": _MadeUp(1.0, "CA"),
    "dave": _MadeUp(0.6, "AU"),
    "あおい": _MadeUp(3.4, "JP"),
    "れんさ王": _MadeUp(2.7, "JP"),
    "ゆうた": _MadeUp(1.5, "JP"),
    "みどり": _MadeUp(0.8, "JP"),
    "민준": _MadeUp(2.2, "KR"),
    "Zoé": _MadeUp(1.9, "FR"),
    "Mateo": _MadeUp(1.1, "MX"),
    "Jürgen": _MadeUp(0.7, "DE"),
    "GTR_fan": _MadeUp(0.9, None),
    "pipo": _MadeUp(0.4, None),
}
_MATCHES = 360
_DAYS = 150
_FORMATS = (2, 2, 5, 10, 10, 30)


async def populate(
    sandbox: Sandbox, guild: Guild, language: str, with_archive: bool = False
) -> None:
    """Fill a server with made-up players, matches, events and settings.

    `with_archive` adds what only a site shows at once: a finished bracket and a past weekly post.
    """
    store, now = sandbox.bot.store, sandbox.env.now()
    entrants = [Entrant(name, name_key(name), guild.member(name).id) for name in _PLAYERS]

    def request_by(name: str) -> Request:
        account = Account(guild.member(name).id, name)
        return Request(guild.handle.id, guild.channels["general"].id, account, now)

    admin = request_by("admin")
    ladder = await ladders.choose(store.reader, admin.server_id, admin.channel_id, None)
    sheet = Sheet(list(_matches(entrants, now)), [], {}, None, None, None)
    await result_files.import_sheet(store, admin, ladder, sheet)
    for name, (_, country) in _PLAYERS.items():
        request = request_by(name)
        await people.edit_profile(store, request, request.account, {"country": country})
        await consent.answer(store, request, agrees=True)
    *_, post_channel = guild.channels.values()
    settings = {"post_channel": post_channel.id, "language": language}
    await servers.configure(store, admin, settings)
    # Seeds need the forecast, which is learnt a minute after the import.
    await sandbox.wait(timedelta(minutes=2))
    server = await server_store.get(store.reader, admin.server_id)
    race = partial(_race, random.Random(3))
    organiser = Organiser(store, server, ladder, request_by, race, language)
    await organiser.hold_events()
    if with_archive:
        await organiser.finish_a_bracket()
    await sandbox.wait(timedelta(minutes=2))
    if with_archive:
        await _archive_last_post(sandbox, server, ladder, post_channel.id)
    # The events' posts would bury the answer to the first line typed.
    general = sandbox.bot.get_partial_messageable(admin.channel_id)
    for post in [post async for post in general.history()]:
        await post.delete()


async def publish(sandbox: Sandbox, guild: Guild) -> None:
    """Switch the server's site on as its admin, and wait until it is built."""
    admin = Account(guild.member("admin").id, "admin")
    request = Request(guild.handle.id, guild.channels["general"].id, admin, sandbox.env.now())
    await sites.switch_on(sandbox.bot.store, request)
    await sandbox.wait(timedelta(seconds=1))


async def _archive_last_post(
    sandbox: Sandbox, server: Server, ladder: Ladder, channel_id: int
) -> None:
    """Record the weekly post that was last due as sent, so that the next is within a week."""
    bot, now = sandbox.bot, sandbox.env.now()
    week = weekly.week_of(server, now)
    due = weekly.slot(server, week)
    if due > now:
        due = weekly.slot(server, week - weekly.WEEK)
    digest = await compile_digest(bot.store, bot.workers, bot.points, server, ladder, due)
    await archive.keep(bot.store, digest)
    await weekly.begin(bot.store, ladder, channel_id, "", digest.ranks, due)
    await weekly.complete(bot.store, server, ladder)


def _matches(entrants: list[Entrant], now: datetime) -> Iterator[Entry]:
    chance = random.Random(2)
    for line in range(_MATCHES):
        one, two = chance.sample(entrants, 2)
        at = now - timedelta(days=_DAYS * (1 - line / _MATCHES))
        first_to = chance.choice(_FORMATS)
        won, lost = _race(chance, one.name, two.name, first_to)
        yield Entry(line, at, at, one, two, won, lost, first_to)


def _race(chance: random.Random, one: str, two: str, first_to: int) -> tuple[int, int]:
    ours, theirs = _PLAYERS[one].strength, _PLAYERS[two].strength
    share = ours / (ours + theirs)
    won = lost = 0
    while max(won, lost) < first_to:
        if chance.random() > share:
            lost += 1
        else:
            won += 1
    return won, lost
