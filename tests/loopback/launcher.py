"""Starting puyorank as an operator does, in a folder of its own."""

import asyncio
import os
import signal
import sqlite3
import sys
from contextlib import asynccontextmanager, closing, suppress
from pathlib import Path
from subprocess import DEVNULL, PIPE, STDOUT

import psutil

from tests.loopback.bracket_sites import CHALLONGE_KEY, STARTGG_TOKEN
from tests.loopback.server import TOKEN
from tests.loopback.waiting import until

DATABASE = "puyorank.db"
COMMAND = Path(sys.executable).with_name("puyorank")
PRELUDE = Path(__file__).with_name("prelude.py").read_text(encoding="utf-8")


class BotProcess:
    def __init__(self, process):
        self.process = process
        self.log = ""
        self._reading = asyncio.create_task(self._read_log())

    async def logged(self, text):
        await until(lambda: text in self.log or self._reading.done())
        assert text in self.log, self.log

    async def ready(self):
        """Commands work earlier, but the scheduler starts only now."""
        await self.logged("Ready in")

    def check_log(self):
        assert " ERROR " not in self.log and "Traceback" not in self.log

    def workers(self):
        return psutil.Process(self.process.pid).children(recursive=True)

    def signal_group(self, number):
        """As a terminal sends Ctrl-C, and systemd SIGTERM: to the workers too."""
        os.killpg(self.process.pid, number)

    async def stop(self, number=signal.SIGTERM):
        with suppress(ProcessLookupError):
            self.process.send_signal(number)
        return await self.exit_code()

    async def exit_code(self):
        """Workers share the log, so its end also means that they have gone."""
        await until(self._reading.done)
        return await self.process.wait()

    async def _read_log(self):
        while line := await self.process.stdout.readline():
            self.log += line.decode()


def loopback_settings(discord):
    """The variables that the prelude reads."""
    return {
        "LOOPBACK_PORT": str(discord.port),
        "LOOPBACK_SECONDS_AHEAD": str(discord.ahead.total_seconds()),
    }


def launched(discord, folder, *, token=TOKEN, python=sys.executable):
    environment = _environment(
        DISCORD_TOKEN=token,
        CHALLONGE_API_KEY=CHALLONGE_KEY,
        STARTGG_TOKEN=STARTGG_TOKEN,
        # The benchmark repeats each command as one member. The counting is still done.
        PUYORANK_PICTURES_A_MINUTE="1000000",
        PUYORANK_TASKS_A_MINUTE="1000000",
        **loopback_settings(discord),
    )
    return started(python, "-c", PRELUDE, "run", cwd=folder, env=environment)


@asynccontextmanager
async def started(*command, **options):
    """A bot from any command that runs the prelude."""
    process = await asyncio.create_subprocess_exec(
        *command, stdin=DEVNULL, stdout=PIPE, stderr=STDOUT, start_new_session=True, **options
    )
    bot = BotProcess(process)
    try:
        yield bot
    except BaseException as error:
        error.add_note(f"The bot's log:\n{bot.log}")
        raise
    finally:
        await bot.stop(signal.SIGKILL)


@asynccontextmanager
async def running(discord, folder, **options):
    """A bot that has connected, and must log no error."""
    async with launched(discord, folder, **options) as bot:
        await bot.logged("has connected to Gateway")
        yield bot
        bot.check_log()


async def puyorank(folder, *arguments, command=COMMAND, typed=""):
    """Any verb but `run`. Returns the exit code and the output."""
    process = await asyncio.create_subprocess_exec(
        command, *arguments, cwd=folder, env=_environment(), stdin=PIPE, stdout=PIPE, stderr=STDOUT
    )
    output, _ = await process.communicate(typed.encode())
    return process.returncode, output.decode()


def query(folder, sql):
    with closing(sqlite3.connect(folder / DATABASE)) as connection:
        return connection.execute(sql).fetchall()


def _environment(**settings):
    """Without the developer's own token, database or import path."""
    theirs = ("DISCORD_", "PUYORANK_", "CHALLONGE_", "STARTGG_", "PYTHONPATH")
    kept = {name: value for name, value in os.environ.items() if not name.startswith(theirs)}
    return kept | settings
