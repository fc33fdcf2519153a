"""Running the demo in a terminal, from a pipe or on a web page."""

import asyncio
import sys
import tempfile
from collections.abc import AsyncIterator, Iterator
from contextlib import AsyncExitStack, asynccontextmanager, suppress
from datetime import UTC, datetime
from pathlib import Path

import click

from bot.demo.console import Console
from bot.demo.league import populate
from bot.demo.sandbox import open_sandbox
from bot.errors import UserError
from bot.text.i18n import Words

_WEB_MEMBERS = ("alice", "bob", "admin")


def in_terminal(words: Words, empty: bool) -> None:
    """Run the demo on typed or piped lines, until they end."""
    # The loop rests while a line is typed, so Ctrl-C and line editing work as usual.
    with asyncio.Runner() as runner:
        running = AsyncExitStack()
        try:
            console = runner.run(running.enter_async_context(open_demo(words, empty)))
            click.echo(words("demo.welcome"))
            for line in _lines(console):
                try:
                    shown = runner.run(console.run(line))
                except UserError as error:
                    shown = words(error.key, **error.values)
                if shown:
                    click.echo(f"{shown}\n")
        finally:
            runner.run(running.aclose())


async def on_web(words: Words, empty: bool) -> None:
    """Serve the demo as a page on loopback, until it is closed."""
    async with open_demo(words, empty) as console:
        viewers = [console.guild.member(name) for name in _WEB_MEMBERS]
        sandbox = console.sandbox
        page = sandbox.env.preview(
            console.channel, viewers=viewers, layout="channel", locale=sandbox.locale
        )
        async with page as preview:
            click.echo(words("demo.web", url=preview.url))
            await preview.wait_closed()


@asynccontextmanager
async def open_demo(words: Words, empty: bool) -> AsyncIterator[Console]:
    """Set up a temporary server, with the made-up league unless `empty`, and yield its console."""
    click.echo(words("demo.starting"), err=True)
    locale = "ja" if words.language == "ja" else "en-US"
    # Attachments outlive the demo, so that they can be opened afterwards; its database does not.
    downloads = Path(tempfile.mkdtemp(prefix="puyorank-demo-"))
    with tempfile.TemporaryDirectory() as folder:
        async with open_sandbox(Path(folder), datetime.now(UTC), locale) as sandbox:
            guild = await sandbox.add_guild("Simulated server")
            if not empty:
                await populate(sandbox, guild, words.language)
            yield Console(sandbox, guild, words, downloads)


def _lines(console: Console) -> Iterator[str]:
    typed = sys.stdin.isatty()
    with suppress(ImportError):
        import readline  # noqa: F401 (gives input() a history, where the platform has it)
    with suppress(EOFError):
        while True:
            prompt = f"{console.member.name}> "
            line = input(prompt if typed else "").strip()
            if line in ("quit", "exit"):
                return
            if line and not line.startswith("#"):
                if not typed:
                    click.echo(prompt + line)
                yield line
