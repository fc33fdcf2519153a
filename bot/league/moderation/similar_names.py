"""Players whose names are nearly alike, and who may be one person."""

from collections import defaultdict
from dataclasses import dataclass

from bot.league.paging import Page
from bot.store.players import bans, careers, players
from bot.store.players.records import CareerSpan, Player
from bot.store.sqlite.db import Db
from bot.text.names import likeness_key

_PAGE_SIZE = 5
# As many ids as fit a button. The rest of a group is offered once these are joined.
_LARGEST_GROUP = 6


@dataclass(frozen=True, slots=True)
class SimilarNamesPage:
    """One page of groups of players with similar names. A merge keeps the first of each group."""

    groups: list[list[tuple[Player, CareerSpan]]]
    page: Page


async def listing(db: Db, server_id: int, number: int) -> SimilarNamesPage:
    """Fetch a page of similarly named players for staff to merge. Slow: run it in the worker."""
    found = await groups(db, server_id)
    page = Page.nearest(number, len(found), _PAGE_SIZE)
    shown = []
    for group in found[page.offset : page.offset + page.size]:
        people = (await players.by_ids(db, group)).values()
        rows = [(player, await careers.of_player(db, player.id)) for player in people]
        shown.append(sorted(rows, key=lambda it: (not it[0].user_id, -it[1].matches, it[0].id)))
    return SimilarNamesPage(shown, page)


async def groups(db: Db, server_id: int) -> list[list[int]]:
    """Group players with similar names who could be one person.

    No group holds two members, two players who have played each other, or anyone banned.
    """
    spellings = await players.spellings(db, server_id)
    members = {each.root for each in spellings if each.user_id}
    banned = await bans.banned_players(db, server_id)
    by_likeness = defaultdict(set)
    for each in spellings:
        if each.root not in banned:
            by_likeness[likeness_key(each.name)].add(each.root)
    # Of several members with one name, nothing says whose the imported spellings are.
    alike = [
        roots - members if len(roots & members) > 1 else roots
        for _, roots in sorted(by_likeness.items())
        if len(roots) > 1
    ]
    met = await careers.meetings(db, (player for roots in alike for player in roots))
    found = (tuple(group) for roots in alike for group in _strangers(sorted(roots), met))
    return [list(group) for group in dict.fromkeys(found) if len(group) > 1]


def _strangers(player_ids: list[int], met: set[frozenset[int]]) -> list[list[int]]:
    """Split similarly named players into groups that could be one person, having never met."""
    found: list[list[int]] = []
    for player in player_ids:
        # Looking only so far back keeps the work linear when thousands share a name.
        for group in found[-_LARGEST_GROUP:]:
            if len(group) < _LARGEST_GROUP and met.isdisjoint(
                frozenset((player, other)) for other in group
            ):
                group.append(player)
                break
        else:
            found.append([player])
    return found
