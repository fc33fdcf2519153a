"""Showing how far long work has got."""

import asyncio
from contextlib import suppress

import aiohttp
import discord

from bot.text.i18n import Words
from cogs.core.responder import Responder

_SECONDS_BETWEEN_PROGRESS = 2
_UNREACHABLE = (discord.HTTPException, discord.RateLimited, aiohttp.ClientError, OSError)


class ProgressNotice:
    """It is shown from a task of its own, so that the work never waits for Discord."""

    def __init__(self, responder: Responder, words: Words) -> None:
        self._responder = responder
        self.words = words
        self._step = self._done = self._total = 0

    def note(self, done: int, total: int) -> None:
        """Set the progress to show at the next update."""
        if total != self._total or done < self._done:
            self._step += 1
        self._done, self._total = done, total

    async def show(self) -> None:
        """Keep a notice current from a few seconds on, and remove it when cancelled."""
        shown = None
        try:
            while True:
                await asyncio.sleep(_SECONDS_BETWEEN_PROGRESS)
                if (text := self._text()) != shown:
                    shown = text
                    await asyncio.shield(self._try_showing(text))
        finally:
            if shown:
                with suppress(*_UNREACHABLE):
                    await self._responder.remove_notice()

    async def _try_showing(self, text: str) -> None:
        with suppress(*_UNREACHABLE):
            await self._responder.show_notice(text)

    def _text(self) -> str:
        if self._done >= self._total:
            return self.words("progress.working")
        return self.words("progress.counted", step=self._step, done=self._done, total=self._total)
