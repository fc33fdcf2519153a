"""The leagues that are measured, each as a result file and as a database."""

import asyncio
import csv
import io
import shutil
from collections import Counter
from contextlib import asynccontextmanager, contextmanager
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path
from tempfile import TemporaryDirectory

from bot.files.reader import read_sheet
from bot.league.ladders import servers
from ratings import Match
from tests import leagues
from tests.loopback import seeding
from tests.loopback.launcher import DATABASE, query, running
from tests.loopback.server import Discord
from tests.loopback.waiting import until
from tests.shared_data import SHARED

_PLAYERS = {"300": 20, "14000": 700, "100000": 5000, "1000000": 5000}
_REAL_FILES = {path.stem: path for path in sorted(SHARED.glob("data/*.csv"))}
NAMES = [*_PLAYERS, *_REAL_FILES]
# The league's own server, and others that start empty.
_SERVERS = 3


@dataclass(frozen=True)
class History:
    """`players` are listed from the busiest down, and are members of the first server."""

    label: str
    size: int
    players: list[str]
    file: Path
    database: Path

    def __str__(self):
        return f"{self.size:,} matches, {len(self.players):,} players ({self.label})"

    @contextmanager
    def copied(self):
        with TemporaryDirectory() as folder:
            shutil.copy(self.database, folder)
            yield Path(folder)

    @asynccontextmanager
    async def served(self):
        """A bot on a copy of the database, once it has built its first ranking and forecast."""
        with self.copied() as folder:
            async with Discord(_SERVERS) as discord, running(discord, folder) as bot:
                await until(lambda: query(folder, "SELECT 1 FROM world_tables, forecasts"))
                yield discord, bot, folder


@asynccontextmanager
async def fresh(*histories, settings=""):
    """A ready bot on a new database, in which the first servers have these matches.

    `settings` is the text of its `.env`.
    """
    with TemporaryDirectory() as name:
        folder = Path(name)
        await _seed(folder, histories)
        (folder / ".env").write_text(settings, encoding="utf-8")
        async with Discord(_SERVERS) as discord, running(discord, folder) as bot:
            await bot.ready()
            yield discord, bot, folder


@contextmanager
def prepared(name, seed):
    with TemporaryDirectory() as folder:
        yield _prepare(name, seed, Path(folder))


def _prepare(name, seed, folder):
    if file := _REAL_FILES.get(name):
        label, matches = file.name, _read(file)
    else:
        label, file = f"made up, seed {seed}", folder / "matches.csv"
        matches = leagues.league(int(name), _PLAYERS[name], seed, end=datetime.now(UTC))
        file.write_bytes(as_csv(matches))
    asyncio.run(_seed(folder, [matches]))
    activity = Counter(name for match in matches for name in (match.player1, match.player2))
    players = [name for name, _ in activity.most_common()]
    return History(label, len(matches), players, file, folder / DATABASE)


async def _seed(folder, histories):
    discord = Discord(_SERVERS)
    async with seeding.opened(discord, folder) as store:
        for guild in discord.guilds:
            await servers.arrive(store, servers.ServerDetails(guild.id, guild.name, discord.now()))
        for guild, matches in zip(discord.guilds, histories, strict=False):
            await seeding.add_matches(store, guild, matches)


def _read(file):
    return [
        Match(e.played_at, e.player1.name, e.player2.name, e.score1, e.score2, e.first_to)
        for e in read_sheet(file.read_bytes(), now=datetime.now(UTC)).entries
    ]


def as_csv(matches):
    stream = io.StringIO()
    writer = csv.writer(stream)
    writer.writerow(["date", "player1", "player2", "score1", "score2", "format"])
    writer.writerows(
        (f"{at:%Y-%m-%d %H:%M:%S}", one, two, score1, score2, f"ft{first_to}")
        for at, one, two, score1, score2, first_to, *_ in matches
    )
    return stream.getvalue().encode()
