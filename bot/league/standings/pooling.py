"""The matches of linked ladders as one history."""

from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime, timedelta

from bot.store.ladders import links
from bot.store.matches import timeline
from bot.store.sqlite.db import Db
from ratings import Match

SAME_MATCH_WITHIN = timedelta(minutes=30)

# A match as one of its players saw it: who, their score, the other score.
_View = tuple[int, int, int]


@dataclass(slots=True)
class _Counted:
    match: Match[int]
    ladders: set[int]


class _Recent:
    """Counted matches that may still be reported again, oldest first."""

    def __init__(self) -> None:
        self._in_order: deque[_Counted] = deque()
        self._by_view: dict[_View, list[_Counted]] = {}

    def add(self, counted: _Counted) -> None:
        self._in_order.append(counted)
        for view in _views(counted.match):
            self._by_view.setdefault(view, []).append(counted)

    def forget_before(self, moment: datetime) -> None:
        while self._in_order and self._in_order[0].match.played_at < moment:
            for view in _views(self._in_order.popleft().match):
                del self._by_view[view][0]
                if not self._by_view[view]:
                    del self._by_view[view]

    def like(self, match: Match[int]) -> Iterator[_Counted]:
        for view in _views(match):
            yield from self._by_view.get(view, ())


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
    recent = _Recent()
    for ladder_id, match in reports:
        recent.forget_before(match.played_at - SAME_MATCH_WITHIN)
        twins = (
            earlier
            for earlier in recent.like(match)
            if ladder_id not in earlier.ladders and _same_pair(earlier.match, match, erased)
        )
        if twin := next(twins, None):
            twin.ladders.add(ladder_id)
        else:
            recent.add(_Counted(match, {ladder_id}))
            yield match


def _views(match: Match[int]) -> tuple[_View, _View]:
    _, one, two, score1, score2, _ = match
    return (one, score1, score2), (two, score2, score1)


def _same_pair(first: Match[int], second: Match[int], erased: set[int]) -> bool:
    """Someone erased in one server may be anyone in another."""
    strangers = {first.player1, first.player2} ^ {second.player1, second.player2}
    return not strangers or not strangers.isdisjoint(erased)
