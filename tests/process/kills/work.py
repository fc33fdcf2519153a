"""The kinds of work to kill. Each is taken up to its last click or command, and gives a Work."""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field
from datetime import timedelta
from functools import partial
from itertools import count

from tests import leagues
from tests.loopback import seeding
from tests.loopback.guilds import Guild

ROWS = 20_000
_PLAYERS = 50
_DAYS = 1000


def is_last(reply):
    return "Importing:" not in reply.text


@dataclass
class Work:
    """`begin` sends it, its last reply has `says`, and it adds and removes those facts."""

    guild: Guild
    begin: Callable
    says: str
    adds: list
    removes: list = field(default_factory=list)

    @property
    def change(self):
        return Counter(self.adds), Counter(self.removes)

    def answer(self, exchange):
        """Its last reply, if that has come. A refusal must not pass for work that was cut off."""
        reply = next(filter(is_last, exchange.replies), None)
        assert reply is None or self.says in reply.text, reply.text
        return reply

    async def finish(self):
        """Returns the seconds that it took."""
        exchange = await self.begin()
        await exchange.reply(is_last)
        return self.answer(exchange).arrived - exchange.sent


class Staff:
    """Seasons change in a server of their own, since they would cut the other's replays short."""

    def __init__(self, home, seasonal):
        self._home, self._seasonal = home, seasonal
        self._admin = home.member("admin")
        self._serial = count(1)
        self._end = home.discord.now() - timedelta(days=1)
        self._history = leagues.league(ROWS, _PLAYERS, 1, days=_DAYS, end=self._end)
        self._file = [
            match._replace(player1=f"guest {match.player1}", player2=f"guest {match.player2}")
            for match in leagues.league(ROWS, _PLAYERS, 2, days=_DAYS, end=self._end)
        ]
        self.kinds = [
            self.importing,
            self.undoing_an_import,
            self.correcting_the_oldest_match,
            self.starting_a_season,
            self.adding_a_past_season,
            self.reporting_a_final,
        ]

    async def seed(self, store):
        for guild in (self._home, self._seasonal):
            await seeding.add_matches(store, guild, self._history)

    async def importing(self, db):
        if await self._file_is_in(db):
            await (await self._undoing()).finish()
        return await self._importing()

    async def undoing_an_import(self, db):
        if not await self._file_is_in(db):
            await (await self._importing()).finish()
        return await self._undoing()

    async def correcting_the_oldest_match(self, db):
        [(one, two)] = await db.run(
            "SELECT score1, score2 FROM matches WHERE server_id = ? AND number = 1", self._home.id
        )
        oldest = ("match", self._history[0].player1, self._history[0].player2)
        begin = partial(self._admin.slash, "mod edit", match=1, score=f"{two}-{one}")
        adds = [(*oldest, two, one), ("audit", "edit")]
        return Work(self._home, begin, "is corrected", adds, [(*oldest, one, two)])

    async def starting_a_season(self, db):
        admin, name = self._seasonal.member("admin"), f"New {next(self._serial)}"
        question = await _answer(admin.slash("admin season start", name=name))
        begin = partial(admin.click, question, "Start season")
        return Work(admin.guild, begin, "has begun", [("season", name), ("audit", "season_start")])

    async def adding_a_past_season(self, db):
        """Each begins just after the last, so nearly the whole history moves into it."""
        admin, serial = self._seasonal.member("admin"), next(self._serial)
        name, start = f"Past {serial}", self._end - timedelta(days=_DAYS - serial)
        question = await _answer(admin.slash("admin season add", name=name, start=f"{start:%F}"))
        begin = partial(admin.click, question, "Add season")
        return Work(admin.guild, begin, "is added", [("season", name), ("audit", "season_add")])

    async def reporting_a_final(self, db):
        admin, name = self._admin, f"Cup {next(self._serial)}"
        if await db.value("SELECT 1 FROM events WHERE stage = 'running'"):
            await _answer(admin.slash("event cancel"))
        one, two = (self._home.member(f"{name} {side}") for side in ("winner", "loser"))
        post = await _answer(admin.slash("event create", name=name, style="single"))
        for player in (one, two):
            await _answer(player.click(post, "Join"))
        await _answer(admin.click(await _answer(admin.slash("event start")), "Start"))
        adds = [
            ("match", one.name, two.name, 2, 1),
            ("event match", one.name, two.name),
            ("event result", name, 2, 1, 2, 1),
            ("finished event", name),
            ("placing", one.name, 1),
            ("placing", two.name, 2),
        ]
        begin = partial(one.slash, "report", opponent=two, score="2-1")
        return Work(self._home, begin, f"**{one.name}** 2-1", adds)

    async def _importing(self):
        rows = (
            f"{at:%F %T},{one},{two},{score1},{score2},ft{first_to}\n"
            for at, one, two, score1, score2, first_to, *_ in self._file
        )
        data = "".join(["date,player1,player2,score1,score2,format\n", *rows]).encode()
        preview = await _answer(self._admin.slash("admin import", file=data))
        begin = partial(self._admin.click, preview, "Import")
        adds = [*self._imported(), ("audit", "import")]
        return Work(self._home, begin, f"Imported {ROWS:,} matches", adds)

    async def _undoing(self):
        listing = await _answer(self._admin.slash("admin imports"))
        newest, *_ = listing.buttons
        question = await _answer(self._admin.click(listing, newest))
        begin = partial(self._admin.click, question, "Remove matches")
        adds = [("audit", "import_undo")]
        return Work(self._home, begin, f"Removed {ROWS:,}", adds, self._imported())

    def _imported(self):
        names = {name for match in self._file for name in (match.player1, match.player2)}
        return [
            ("import", ROWS),
            *(("guest", name) for name in names),
            *(("match", m.player1, m.player2, m.score1, m.score2) for m in self._file),
        ]

    async def _file_is_in(self, db):
        return await db.value("SELECT 1 FROM players WHERE user_id IS NULL")


async def _answer(action):
    return await (await action).reply()
