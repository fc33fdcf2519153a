"""The made-up league's events, finished and under way."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from datetime import timedelta
from itertools import count

from bot.league.events import entries, organising, seeding, viewing
from bot.league.events.plans import EventPlan
from bot.league.matches import reporting
from bot.league.matches.reporting import Report
from bot.league.request import Request
from bot.store.events.records import EventStyle, Terms
from bot.store.ladders.records import Ladder, Server
from bot.store.sqlite.store import Store
from bot.text.i18n import Words
from ratings.formats import Format
from ratings.score import Result

_BETWEEN_MATCHES = timedelta(minutes=10)
_FIRST_TO = 5
_LEAGUE = ("alice", "bob", "carol", "ゆうた", "Zoé")
# Without bob, so that the README's first report stays a casual match.
_BRACKET = ("alice", "carol", "あおい", "れんさ王", "ゆうた", "민준", "Zoé", "Mateo")
_SWISS = ("carol", "あおい", "れんさ王", "ゆうた", "민준", "Zoé")
# In no other event, so that their matches leave alice's and bob's ratings as they are.
_FINISHED_BRACKET = ("dave", "みどり", "Jürgen", "GTR_fan", "pipo")
_FIRST_ROUND = len(_BRACKET) // 2


@dataclass(frozen=True)
class Organiser:
    """Runs the demo's made-up events as members would.

    `race` makes up a score, from two names and a race length.
    """

    store: Store
    server: Server
    ladder: Ladder
    request_by: Callable[[str], Request]
    race: Callable[[str, str, int], tuple[int, int]]
    language: str

    async def hold_events(self) -> None:
        """Finish a round robin, and leave a Swiss and a bracket under way."""
        words = Words(self.language)
        usual = Terms(f"ft{_FIRST_TO}")
        await self._hold(words("demo.league_name"), "league", usual, _LEAGUE, timedelta(days=10))
        await self._hold(words("demo.swiss_name"), "swiss", usual, _SWISS, timedelta(days=1), 2)
        bracket = Terms(f"ft{_FIRST_TO}", f"ft{2 * _FIRST_TO}")
        await self._hold(
            words("demo.cup_name"), "double", bracket, _BRACKET, timedelta(hours=2), _FIRST_ROUND
        )

    async def finish_a_bracket(self) -> None:
        """Play a small bracket to its end."""
        title, terms = Words(self.language)("demo.finished_cup_name"), Terms(f"ft{_FIRST_TO}")
        await self._hold(title, "double", terms, _FINISHED_BRACKET, timedelta(hours=5))

    async def _hold(
        self,
        title: str,
        style: EventStyle,
        terms: Terms,
        names: Sequence[str],
        ago: timedelta,
        most_matches: int | None = None,
    ) -> None:
        store, admin = self.store, self._earlier("admin", ago)
        event = await organising.create(
            store, admin, self.ladder, title, EventPlan(style, terms), self.language
        )
        for name in names:
            await entries.join(store, self._earlier(name, ago), event.id, (), check_in=False)
        seeded = await seeding.preview(store, admin, event.id)
        await seeding.start(store, admin, event.id, seeded.stamp)
        for played in count():
            view = await viewing.view(store, self.server.id, event.id)
            if played == most_matches or not view.state.playable:
                return
            meeting = view.state.playable[0]
            one, two = (view.player(seed).name or "" for seed in (meeting.one, meeting.two))
            first_to = (meeting.fixture.format or Format(_FIRST_TO)).first_to
            result = Result(*self.race(one, two, first_to), first_to)
            # Any id will do that no interaction has, and theirs are far larger.
            report = Report(event.id * 1000 + played, self.request_by(two).account, result)
            request = self._earlier(one, ago - (played + 1) * _BETWEEN_MATCHES)
            await reporting.submit(store, request, self.server, self.ladder, report)

    def _earlier(self, name: str, ago: timedelta) -> Request:
        request = self.request_by(name)
        return replace(request, now=request.now - ago)
