"""Every verb of the command line, as a whole process."""

import time

from bot.cli import main
from bot.league.ladders import servers
from tests.benchmarks.interfaces.meters import print_heading, print_row, watching_memory
from tests.loopback import seeding
from tests.loopback.launcher import puyorank, running
from tests.loopback.server import Discord

# These take minutes beyond this.
_SLOW_VERBS = ("backtest", "site")
_MOST_FOR_SLOW_VERBS = 100_000


async def measure(history):
    print_heading("puyorank", "Seconds", "Peak MB")
    with history.copied() as folder:
        async with Discord(3) as discord:
            home, away, _ = discord.guilds
            lines = [
                ["--help"],
                ["rank", history.file],
                ["rank", history.file, "--system", "park"],
                ["backtest", history.file],
                ["check"],
                ["backup", "copy.db"],
                ["export", "--server", home.id],
                ["site", folder / "www", "--server", home.id],
                ["import", history.file, "--server", away.id],
                ["restore", "copy.db"],
                ["demo"],
            ]
            for line in lines:
                if line[0] in _SLOW_VERBS and history.size > _MOST_FOR_SLOW_VERBS:
                    print_row(line[0], "not run", "")
                else:
                    await _time(_label(line), _run(folder, line))
            await _time("run (until connected)", _connect(discord, folder))
            # It exits with 1, since the bot has stopped.
            await _time("status", puyorank(folder, "status"))
            async with seeding.opened(discord, folder) as store:
                await servers.depart(store, home.id, discord.now())
            await _time("purge", _run(folder, ["purge", home.id, "--yes"]))
    missed = {*main.list_commands(None)} - {"run", "status", "purge", *(line[0] for line in lines)}
    assert not missed, f"The benchmark does not run {sorted(missed)}"


def _label(line):
    return " ".join(word for word in line if isinstance(word, str) and word != "--server")


async def _time(label, work):
    async with watching_memory() as memory:
        start = time.perf_counter()
        await work
        elapsed = time.perf_counter() - start
    print_row(label, f"{elapsed:.2f}", f"{max(memory):.0f}")


async def _run(folder, line):
    code, output = await puyorank(folder, *map(str, line))
    assert code == 0, output


async def _connect(discord, folder):
    async with running(discord, folder):
        assert discord.gateway.identifies
