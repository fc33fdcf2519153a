"""Linking a reply to its page on the server's site, where there is such a page."""

from bot.app.client import Bot
from bot.league.ladders import ladders, sites
from bot.league.moderation import consent
from bot.site import addresses
from bot.store.events.records import Event
from bot.store.ladders.records import Ladder, Season
from bot.store.players.records import Player
from bot.store.standings.records import RankedBy
from bot.text.i18n import Words
from cogs.core.call import Call
from cogs.render.reply import Reply


async def to_player(call: Call, reply: Reply, ladder: Ladder, player: Player) -> None:
    """Link to a player's page, unless they are anonymous there."""
    if call.bot.publisher.hosts and await consent.has_page(call.store, ladder.server_id, player):
        await _link(call.bot, reply, ladder, addresses.player_page(player.id), call.spoken)


async def to_ranking(
    call: Call, reply: Reply, ladder: Ladder, system: RankedBy, season: Season | None = None
) -> None:
    """Link to a system's ranking. The World Ranking is of all time unless `season` is given."""
    season_id = None
    if season and (season.closed or (system == "world" and not season.is_only)):
        season_id = season.id
    page = addresses.ranking_page(system, season_id)
    await _link(call.bot, reply, ladder, page, call.spoken)


async def to_linked_ranking(call: Call, reply: Reply, ladder: Ladder) -> None:
    """Link to the linked ranking, if every server in it has agreed to publish."""
    if call.bot.publisher.hosts and await sites.pool_is_public(call.store.reader, ladder):
        await _link(call.bot, reply, ladder, addresses.ranking_page("linked"), call.spoken)


async def to_event(call: Call, reply: Reply, ladder: Ladder, event: Event) -> None:
    """Link to an event's page. A cancelled event has none."""
    if event.stage != "cancelled":
        await _link(call.bot, reply, ladder, addresses.event_page(event.id), call.spoken)


async def to_post(bot: Bot, reply: Reply, ladder: Ladder, serial: int, words: Words) -> None:
    """Link a weekly post to its page in the archive."""
    await _link(bot, reply, ladder, addresses.post_page(serial), words)


async def _link(bot: Bot, reply: Reply, ladder: Ladder, page: str, words: Words) -> None:
    if root := await bot.publisher.address(ladder.server_id):
        first = await ladders.first_id(bot.store, ladder.server_id)
        url = root + addresses.section(ladder.id, first, words.language) + page
        reply.link_to(url, words("button.on_the_web"))
