"""Taking turns at a worker, so that one server's backlog does not delay another."""

import asyncio
from collections import deque
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from bot.asker import Asker, asker


class Turns:
    """A lock that goes to users before background work, and otherwise to each server in turn."""

    def __init__(self) -> None:
        self.taken = False
        # In the order in which they are to be served.
        self._waiting: dict[Asker, deque[asyncio.Future[None]]] = {}

    @asynccontextmanager
    async def take(self) -> AsyncIterator[None]:
        """Wait for the current asker's turn, and hold it for the length of a block."""
        who = asker.get()
        if self.taken:
            await self._wait(who)
        self.taken = True
        try:
            yield
        finally:
            self._pass_on(who)

    async def _wait(self, who: Asker) -> None:
        turn = asyncio.get_running_loop().create_future()
        self._waiting.setdefault(who, deque()).append(turn)
        try:
            await turn
        except asyncio.CancelledError:
            if not turn.cancelled():  # The turn had just come.
                self._pass_on(who)
            raise

    def _pass_on(self, served: Asker) -> None:
        if served in self._waiting:
            self._waiting[served] = self._waiting.pop(served)
        while self._waiting:
            who = min(self._waiting, key=lambda each: each.background)
            turn = self._waiting[who].popleft()
            if not self._waiting[who]:
                del self._waiting[who]
            if not turn.cancelled():
                turn.set_result(None)
                return
        self.taken = False
