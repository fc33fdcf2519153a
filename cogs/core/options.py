"""Autocomplete, by option name. Each list draws on the asking server alone."""

from collections.abc import Awaitable, Callable, Coroutine, Iterable
from typing import Any

from discord.app_commands import Choice
from discord.utils import utcnow

from bot.errors import UserError
from bot.league.ladders import ladders, linking, seasons, servers
from bot.league.matches import receipts
from bot.league.players import people
from bot.store.ladders.records import Ladder
from bot.store.players.records import Player
from bot.text import countries, zones
from bot.text.i18n import Words, language_of
from bot.text.names import name_key
from cogs.core import members
from cogs.core.access import allows, of_command
from cogs.core.call import home_channel_id
from cogs.core.responder import Interaction
from cogs.render import text

# Each choice's label, and the value that it sends.
Offers = Iterable[tuple[str, Any]]
Completion = Callable[[Interaction, str], Coroutine[Any, Any, list[Choice[Any]]]]


def _completion(offer: Callable[[Interaction, int, str, Words], Awaitable[Offers]]) -> Completion:
    async def complete(interaction: Interaction, typed: str) -> list[Choice[Any]]:
        words = Words(language_of(interaction.locale))
        server = await servers.find(interaction.client.store, interaction.guild_id or 0)
        command = interaction.command
        if not command or not allows(of_command(command.qualified_name), interaction, server):
            return []
        try:
            offers = list(await offer(interaction, interaction.guild_id or 0, str(typed), words))
        except UserError:
            return []
        return [Choice(name=text.clip(label, 100), value=value) for label, value in offers[:25]]

    return complete


def _offered(found: list[Player], words: Words) -> Offers:
    """A label must name the same player as its value, since Discord may send either."""
    for player in found:
        name = player.shown_name(words)
        label = f"@{name}" if player.user_id else text.marked(name, player, words)
        yield label if len(label) <= 100 else name, people.picked(player)


async def _players(interaction: Interaction, server_id: int, typed: str, words: Words) -> Offers:
    """Those who have played, then the members who have not."""
    bot, name = interaction.client, people.unlabelled(typed)
    found = await people.search(bot.store, server_id, name)
    listed = {player.user_id for player in found}
    others = await members.suggested(bot, server_id, name) if len(found) < 25 else []
    unlisted = ((f"@{m.display_name}", m.mention) for m in others if m.id not in listed)
    return [*_offered(found, words), *unlisted]


async def _unclaimed(interaction: Interaction, server_id: int, typed: str, words: Words) -> Offers:
    found = await people.search(interaction.client.store, server_id, typed, "unclaimed")
    return _offered(found, words)


async def _merged(interaction: Interaction, server_id: int, typed: str, words: Words) -> Offers:
    return _offered(
        await people.search(interaction.client.store, server_id, typed, "merged"), words
    )


async def _matches(interaction: Interaction, server_id: int, typed: str, words: Words) -> Offers:
    digits = typed.strip("# ")[:9]
    number = int(digits) if digits.isdecimal() else None
    listing = await receipts.starting_with(interaction.client.store, server_id, number)
    offers = []
    for match in listing.matches:
        one, two = (listing.people[p].shown_name(words) for p in (match.player1, match.player2))
        label = (
            f"#{match.number} {text.clip(one, 24)} {text.score(match.result)} {text.clip(two, 24)}"
        )
        offers.append((f"{label} · {words(f'state.{match.state}')}", match.number))
    return offers


async def _ladders(interaction: Interaction, server_id: int, typed: str, words: Words) -> Offers:
    known = await ladders.every(interaction.client.store, server_id)
    return _containing(typed, ((ladder.name, ladder.name) for ladder in known))


async def _seasons(interaction: Interaction, server_id: int, typed: str, words: Words) -> Offers:
    known = await seasons.every(interaction.client.store, await _ladder(interaction, server_id))
    return _containing(typed, ((text.season_name(s, words), f"#{s.number}") for s in known[::-1]))


async def _servers(interaction: Interaction, server_id: int, typed: str, words: Words) -> Offers:
    ladder = await _ladder(interaction, server_id)
    members = (await linking.status(interaction.client.store, ladder, utcnow())).members
    return _containing(typed, ((link.server_name, str(link.server_id)) for link in members[1:]))


async def _countries(interaction: Interaction, server_id: int, typed: str, words: Words) -> Offers:
    found = countries.search(typed)[:25]
    return ((countries.label(c, words.language), c) for c in found)


async def _zones(interaction: Interaction, server_id: int, typed: str, words: Words) -> Offers:
    return ((zone, zone) for zone in zones.search_zones(typed))


async def _ladder(interaction: Interaction, server_id: int) -> Ladder:
    db, channel_id = interaction.client.store.reader, home_channel_id(interaction)
    return await ladders.choose(db, server_id, channel_id, interaction.namespace.ladder)


def _containing(typed: str, offers: Offers) -> Offers:
    return (offer for offer in offers if name_key(typed) in name_key(offer[0]))


# An entry for "command.option" comes before one for "option".
COMPLETIONS = {
    option: _completion(offer)
    for option, offer in {
        "player": _players,
        "opponent": _players,
        "into": _players,
        "claim.name": _unclaimed,
        "mod_unmerge.player": _merged,
        "match": _matches,
        "ladder": _ladders,
        "season": _seasons,
        "server": _servers,
        "country": _countries,
        "timezone": _zones,
    }.items()
}
