"""The queue of players who want a ranked match."""

from datetime import datetime, timedelta

from bot.errors import UserError
from bot.league.ladders import ladders
from bot.league.players import eligibility, people
from bot.league.request import Request
from bot.store.jobs import jobs
from bot.store.jobs.records import Task
from bot.store.ladders import ladders as ladder_store
from bot.store.ladders import seasons
from bot.store.ladders.records import Ladder
from bot.store.matches import pairings, queue, sides
from bot.store.players import players
from bot.store.sqlite.db import Db
from bot.store.sqlite.store import Store
from bot.store.standings import standings
from ratings import pairing, park
from ratings.formats import PLAIN, Format

LAPSES_AFTER = timedelta(minutes=30)
_TRY_EVERY = timedelta(seconds=30)
_JUST_PLAYED = timedelta(hours=1)


async def join(
    store: Store, request: Request, ladder: Ladder, format: Format | None
) -> queue.Ticket | None:
    """Put a member in a ladder's queue, and return the earlier entry that this replaces."""
    ladders.require_active(ladder)
    async with store.write() as db:
        player_id = (await people.enrol(db, request.server_id, request.account)).root
        await eligibility.refuse_banned(
            db, request.server_id, request.account, player_id, "ban.you"
        )
        earlier = await queue.of_player(db, player_id)
        await queue.join(db, ladder.id, player_id, format, request.channel_id, request.now)
        await jobs.schedule(db, Task.PAIR_QUEUE, ladder.id, ladder.server_id, request.now)
    return earlier


async def leave(store: Store, request: Request) -> None:
    """Take a member out of the queue."""
    async with store.write() as db:
        player = await players.by_account(db, request.server_id, request.account.id)
        if not player or not await queue.leave(db, player.id):
            raise UserError("queue.not_in_it")


async def pair_up(store: Store, ladder_id: int, now: datetime) -> datetime | None:
    """Pair those in a ladder's queue, and return when to try again if anyone still waits."""
    async with store.write() as db:
        ladder = await ladder_store.get(db, ladder_id)
        await queue.drop_older(db, ladder_id, now if ladder.archived else now - LAPSES_AFTER)
        tickets = {ticket.player_id: ticket for ticket in await queue.waiting(db, ladder_id)}
        seekers = await _seekers(db, ladder_id, list(tickets.values()), now)
        for one, two in pairing.pair(seekers):
            await _announce(db, ladder, tickets.pop(one.player), tickets.pop(two.player), now)
    if not tickets:
        return None
    lapses = min(ticket.joined_at for ticket in tickets.values()) + LAPSES_AFTER
    return min(lapses, now + _TRY_EVERY) if len(tickets) > 1 else lapses


async def _seekers(
    db: Db, ladder_id: int, tickets: list[queue.Ticket], now: datetime
) -> list[pairing.Seeker]:
    season = await seasons.current(db, ladder_id)
    rated = await standings.of_players(db, season.id, (ticket.player_id for ticket in tickets))
    seekers = []
    for ticket in tickets:
        player = ticket.player_id
        last = await sides.latest(db, ladder_id, player)
        just_played = last.opponent if last and now - last.played_at < _JUST_PLAYED else None
        rating = rated[player].park if player in rated else park.START
        waited = (now - ticket.joined_at) / timedelta(minutes=1)
        seekers.append(pairing.Seeker(player, rating, waited, ticket.format, just_played))
    return seekers


async def _announce(
    db: Db, ladder: Ladder, one: queue.Ticket, two: queue.Ticket, now: datetime
) -> None:
    for ticket in (one, two):
        await queue.leave(db, ticket.player_id)
    # Each player hears of it in the channel where they joined.
    channels = {one.channel_id, two.channel_id}
    format = one.format or two.format or PLAIN
    paired = [one.player_id, two.player_id]
    pairing_id = await pairings.add(db, ladder.id, paired, format, channels, now)
    await jobs.schedule(db, Task.POST_PAIRING, pairing_id, ladder.server_id, now)
