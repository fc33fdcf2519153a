"""The matches of linked ladders as one history."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import timedelta

from bot.store import Db, links, timeline
from ratings import Match

SAME_MATCH_WITHIN = timedelta(minutes=30)


@dataclass(slots=True)
class _Counted:
    match: Match[int]
    ladders: set[int]


async def results(db: Db, pool_id: int) -> list[Match[int]]:
    """A person appears as the oldest of their player ids, and a match reported twice once."""
    oldest: dict[int | str, int] = {}
    person: dict[int, int] = {}
    erased = set()
    for player_id, identity, is_erased in await links.people(db, pool_id):
        person[player_id] = oldest.setdefault(identity, player_id)
        if is_erased:
            erased.add(player_id)
    reports = [
        (link.ladder_id, match._replace(player1=person[match[1]], player2=person[match[2]]))
        for link in await links.of_pool(db, pool_id)
        for match in await timeline.results(db, link.ladder_id)
    ]
    reports.sort(key=lambda report: report[1].played_at)
    return list(_once_each(reports, erased))


def _once_each(reports: list[tuple[int, Match[int]]], erased: set[int]) -> Iterator[Match[int]]:
    # Counted matches, under each player's own view of them: who, their score, the other score.
    recent: dict[tuple[int, int, int], list[_Counted]] = defaultdict(list)
    for ladder_id, match in reports:
        _, one, two, score1, score2, _ = match
        views = (one, score1, score2), (two, score2, score1)
        for view in views:
            recent[view] = [
                earlier
                for earlier in recent[view]
                if match.played_at - earlier.match.played_at <= SAME_MATCH_WITHIN
            ]
        twins = (
            earlier
            for view in views
            for earlier in recent[view]
            if ladder_id not in earlier.ladders and _same_pair(earlier.match, match, erased)
        )
        if twin := next(twins, None):
            twin.ladders.add(ladder_id)
        else:
            counted = _Counted(match, {ladder_id})
            for view in views:
                recent[view].append(counted)
            yield match


def _same_pair(first: Match[int], second: Match[int], erased: set[int]) -> bool:
    """Someone erased in one server may be anyone in another."""
    strangers = {first.player1, first.player2} ^ {second.player1, second.player2}
    return not strangers or not strangers.isdisjoint(erased)
