"""Taking turns at a worker, so that one server's backlog does not delay another."""

import asyncio
from collections import deque
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from enum import Enum, auto

from bot.requester import Requester, requester


class Slot(Enum):
    """Which worker a job's turn is at: the pool's regular one, or an extra one."""

    REGULAR = auto()
    EXTRA = auto()


# Most jobs are over sooner than an extra worker could start.
_PATIENCE_SECONDS = 0.2
# How many users' turns may go ahead of waiting background work.
_MOST_AHEAD = 3


class Turns:
    """A lock that goes to users before background work, and otherwise to each server in turn.

    Once a turn has run long, up to `extras` users go ahead beside it, each from a server that
    has no turn at the time.
    """

    def __init__(self, extras: int = 0, patience: float = _PATIENCE_SECONDS) -> None:
        self.taken = False
        self._extras = extras
        self._patience = patience
        # In the order in which they are to be served.
        self._waiting: dict[Requester, deque[asyncio.Future[Slot]]] = {}
        self._servers_in_extras: set[int] = set()
        # The server whose turn has run long, if one has.
        self._slow_server: int | None = None
        self._timer: asyncio.TimerHandle | None = None
        self._gone_ahead = 0

    @asynccontextmanager
    async def take(self) -> AsyncIterator[Slot]:
        """Wait for the current requester's turn, and hold it for the length of a block."""
        who = requester.get()
        slot = await self._wait(who)
        try:
            yield slot
        finally:
            self._leave(who, slot)

    async def _wait(self, who: Requester) -> Slot:
        turn: asyncio.Future[Slot] = asyncio.get_running_loop().create_future()
        self._waiting.setdefault(who, deque()).append(turn)
        self._fill_slots()
        try:
            return await turn
        except asyncio.CancelledError:
            if not turn.cancelled():  # The turn had just come.
                self._leave(who, turn.result())
            raise

    def _leave(self, who: Requester, slot: Slot) -> None:
        if slot is Slot.EXTRA:
            self._servers_in_extras.remove(who.server_id)
        else:
            self.taken, self._slow_server = False, None
            if self._timer:
                self._timer.cancel()
        if who in self._waiting:
            self._waiting[who] = self._waiting.pop(who)
        self._fill_slots()

    def _fill_slots(self) -> None:
        while self._waiting and not self.taken:
            who = self._next()
            self.taken = self._admit(who, Slot.REGULAR)
            if self.taken and self._extras:
                loop = asyncio.get_running_loop()
                self._timer = loop.call_later(self._patience, self._note_slow, who.server_id)
        while held_up := self._next_for_extra():
            if self._admit(held_up, Slot.EXTRA):
                self._servers_in_extras.add(held_up.server_id)

    def _note_slow(self, server_id: int) -> None:
        self._slow_server = server_id
        self._fill_slots()

    def _next(self) -> Requester:
        user = next((who for who in self._waiting if not who.background), None)
        background = next((who for who in self._waiting if who.background), None)
        if user and background and self._gone_ahead < _MOST_AHEAD:
            self._gone_ahead += 1
            return user
        self._gone_ahead = 0
        return background or next(iter(self._waiting))

    def _next_for_extra(self) -> Requester | None:
        if self._slow_server is None or len(self._servers_in_extras) == self._extras:
            return None
        served = {self._slow_server, *self._servers_in_extras}
        users = (who for who in self._waiting if not who.background)
        return next((who for who in users if who.server_id not in served), None)

    def _admit(self, who: Requester, slot: Slot) -> bool:
        """Let a requester's longest-waiting task use a worker. False if the task was cancelled."""
        turn = self._waiting[who].popleft()
        if not self._waiting[who]:
            del self._waiting[who]
        if not turn.cancelled():
            turn.set_result(slot)
        return not turn.cancelled()
