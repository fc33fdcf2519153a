"""Showing how far long work has got."""

import asyncio
from contextlib import suppress

import discord

from cogs.core.call import Call
from cogs.render.reply import Reply

_SECONDS_BETWEEN_PROGRESS = 2


class ImportProgress:
    """Shows how far an import is, from a task of its own: the import never waits for Discord."""

    def __init__(self, call: Call) -> None:
        self._call = call
        self._text: str | None = None

    def note(self, done: int, total: int) -> None:
        """Set the progress to show at the next update."""
        key = "import.storing" if done < total else "import.rating"
        self._text = self._call.words(key, done=done, total=total)

    async def __aenter__(self) -> None:
        self._task = asyncio.create_task(self._show())

    async def __aexit__(self, *failure: object) -> None:
        self._task.cancel()

    async def _show(self) -> None:
        shown = None
        while True:
            await asyncio.sleep(_SECONDS_BETWEEN_PROGRESS)
            if self._text != shown:
                shown = self._text
                with suppress(discord.HTTPException, OSError):
                    await asyncio.shield(self._call.update(Reply(shown)))
