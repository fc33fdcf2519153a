"""Spacing out the requests that no user awaits, so that they stay within Discord's global limit."""

import asyncio
import time
from collections import defaultdict

from bot.requester import requester

# 25 a second, which is half of the limit.
_SECONDS_APART = 1 / 25
# After a lull, so many requests need not wait.
_BURST = 15


class Pacer:
    """Gives out evenly spaced turns, to each waiting server in rotation."""

    def __init__(self) -> None:
        self._next_turn = 0.0
        # A server books one turn at a time, so its backlog is never ahead of another's request.
        self._booking = defaultdict[int, asyncio.Lock](asyncio.Lock)

    async def wait(self) -> None:
        """Wait for the requesting server's next turn."""
        async with self._booking[requester.get().server_id]:
            now = time.monotonic()
            turn = max(self._next_turn, now - _BURST * _SECONDS_APART)
            self._next_turn = turn + _SECONDS_APART
            await asyncio.sleep(max(turn - now, 0))
