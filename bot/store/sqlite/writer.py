"""Sharing the one writer, so that a server's long transaction does not hold up the others.

Such a transaction commits in steps, and others write between them. Until the last step its server
is unfinished: nothing else reads or writes that server's rows, and a failure or a kill takes the
steps back through the undo log.
"""

import asyncio
import time
from collections import defaultdict
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager, suppress

from bot.errors import UserError
from bot.requester import NO_SERVER
from bot.store.sqlite import undo_log
from bot.store.sqlite.db import Db

# With nobody waiting a step still ends, or the next to come would wait for a huge commit.
_LONGEST_STEP_SECONDS = 0.5


class Writer:
    """The one connection that writes, and the queue of transactions that take turns at it."""

    def __init__(self, db: Db) -> None:
        self.db = db
        self.unfinished: set[int] = set()
        self.on_settled: Callable[[], None] = lambda: None
        # By server, so that a reader can tell whether one was committed while it read.
        self.steps: defaultdict[int, int] = defaultdict(int)
        self.waiting = 0
        self._turn = asyncio.Lock()
        self._holder: asyncio.Task[object] | None = None
        # A server has one place in the line for the turn, and keeps it between steps.
        self._places: defaultdict[int, asyncio.Lock] = defaultdict(asyncio.Lock)

    @property
    def busy(self) -> set[int]:
        """Give the servers whose writes would now wait for a long transaction."""
        servers = {server for server in self.unfinished if self._places[server].locked()}
        return servers | {NO_SERVER} if servers else servers

    @asynccontextmanager
    async def transaction(self, server_id: int) -> AsyncIterator[Db]:
        """Open a transaction on one server's rows or, with NO_SERVER, on anyone's."""
        async with self._places[server_id]:
            await self._settle(server_id)
            db = _Transaction(self, server_id)
            try:
                await db.begin()
                yield db
                if server_id in self.unfinished:
                    await undo_log.finish(db, server_id)
                await db.run("COMMIT")
            except BaseException as error:
                await self._roll_back()
                if isinstance(error, Exception):
                    await self._try_to_settle(server_id)
                raise
            self.pass_turn()
            await self._try_to_settle(server_id)

    async def wait_for(self, server_id: int) -> None:
        """Wait until a server's rows are not half written. In a transaction, return at once."""
        if server_id in self.unfinished and self._holder is not asyncio.current_task():
            async with self._places[server_id]:
                await self._settle(server_id)

    async def recover(self) -> None:
        """Take back whatever a process that was killed left unfinished."""
        self.unfinished.update(await undo_log.servers(self.db))
        await self.wait_for_all()

    async def wait_for_all(self) -> None:
        """Wait until no server has a half-done transaction."""
        while self.unfinished:
            await self.wait_for(min(self.unfinished))

    async def take_turn(self) -> None:
        """Wait until the connection is this task's alone."""
        self.waiting += 1
        try:
            await self._turn.acquire()
        finally:
            self.waiting -= 1
        self._holder = asyncio.current_task()

    def pass_turn(self) -> None:
        """Hand the connection to whoever has waited longest."""
        self._holder = None
        self._turn.release()

    @asynccontextmanager
    async def turn(self) -> AsyncIterator[None]:
        """Have the connection for the length of a block, and roll back what it leaves open."""
        await self.take_turn()
        try:
            yield
        finally:
            await self._roll_back()

    async def _roll_back(self) -> None:
        # A task that is cancelled between two steps does not have the connection.
        if self._holder is asyncio.current_task():
            try:
                await self.db.connection.rollback()
            finally:
                self.pass_turn()

    async def _try_to_settle(self, server_id: int) -> None:
        # If the disk is at fault, the server's next read or write tries again and says so.
        with suppress(UserError):
            await self._settle(server_id)

    async def _settle(self, server_id: int) -> None:
        """Undo a server's steps unless the last one was committed, and drop their log."""
        while server_id in self.unfinished:
            async with self.turn():
                await self.db.run("PRAGMA foreign_keys = OFF")
                try:
                    await self.db.run("BEGIN IMMEDIATE")
                    more = await undo_log.settle_some(self.db, server_id)
                    await self.db.run("COMMIT")
                finally:
                    await self.db.connection.rollback()
                    await self.db.run("PRAGMA foreign_keys = ON")
            if not more:
                self.unfinished.remove(server_id)
                self.on_settled()


class _Transaction(Db):
    """One server's transaction, which commits in steps when it is long and others are waiting."""

    def __init__(self, writer: Writer, server_id: int) -> None:
        super().__init__(writer.db.connection)
        self._writer, self.server_id = writer, server_id
        self._step_ends = 0.0

    async def begin(self) -> None:
        writer = self._writer
        await writer.take_turn()
        while self.server_id == NO_SERVER and writer.unfinished:
            writer.pass_turn()
            await writer.wait_for_all()
            await writer.take_turn()
        await self.run("BEGIN IMMEDIATE")
        await undo_log.begin_step(self)
        self._step_ends = time.monotonic() + _LONGEST_STEP_SECONDS

    async def give_way(self) -> None:
        writer, server_id = self._writer, self.server_id
        if server_id != NO_SERVER and (writer.waiting or time.monotonic() > self._step_ends):
            await undo_log.keep_step(self, server_id)
            writer.unfinished.add(server_id)
            writer.steps[server_id] += 1
            await self.run("COMMIT")
            writer.pass_turn()
            await self.begin()
