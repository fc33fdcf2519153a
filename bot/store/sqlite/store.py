"""Opening the database: one writer, a reader beside it, and snapshots."""

import asyncio
from collections.abc import AsyncIterator, Callable, Iterator
from contextlib import asynccontextmanager, contextmanager
from datetime import datetime
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout

from bot.errors import UserError
from bot.requester import NO_SERVER, requester
from bot.store.sqlite import backups, permissions, schema, undo_log
from bot.store.sqlite.db import Db, connect
from bot.store.sqlite.writer import Writer

LOOK_AGAIN_SECONDS = 0.1


class Store:
    """The open database: `write` begins a transaction, and `reader` reads beside it."""

    def __init__(self, path: Path, writer: Writer, reader: Db, backups_kept: int) -> None:
        self.path = path
        self.reader: Db = _Reader(reader, writer)
        self.backups_kept = backups_kept
        self.on_scheduled: Callable[[str, datetime], None] = lambda lane, due: None
        self.on_settled: Callable[[], None] = lambda: None
        self._writer = writer
        writer.on_settled = lambda: self.on_settled()

    @property
    def busy(self) -> set[int]:
        """Give the servers whose writes would now wait for a long transaction."""
        return self._writer.busy

    @asynccontextmanager
    async def write(self, *, across_servers: bool = False) -> AsyncIterator[Db]:
        """Open a transaction: on disk when the block ends, and as if never begun if it raises.

        It may change only the requesting server's rows, unless it is `across_servers`.
        """
        server_id = NO_SERVER if across_servers else requester.get().server_id
        async with self._writer.transaction(server_id) as db:
            yield db
        for lane, due in db.scheduled.items():
            self.on_scheduled(lane, due)

    async def clear_journal(self) -> bool:
        """Empty the write-ahead log, which holds old copies of erased rows, and wait for nobody.

        False if a reader's snapshot is in the way.
        """
        async with connect(self.path, writable=True) as db:
            await db.run("PRAGMA busy_timeout = 0")
            # The copying is done first, while writers can still go on.
            await db.run("PRAGMA wal_checkpoint(PASSIVE)")
            async with self._writer.turn():
                busy = await db.value("PRAGMA wal_checkpoint(TRUNCATE)")
        return not busy


class _Reader(Db):
    """The shared read connection. It waits only while the requesting server is half written."""

    def __init__(self, db: Db, writer: Writer) -> None:
        super().__init__(db.connection)
        self._writer = writer

    async def run(self, sql: str, *parameters: object) -> list[Any]:
        server_id = requester.get().server_id
        while True:
            await self._writer.wait_for(server_id)
            steps = self._writer.steps[server_id]
            rows = await super().run(sql, *parameters)
            if steps == self._writer.steps[server_id]:
                return rows


@asynccontextmanager
async def open_store(path: Path, now: datetime, backups_kept: int = 14) -> AsyncIterator[Store]:
    """Take the database for this process alone, creating or migrating it as needed."""
    async with _sole_writer(path) as writer:
        await schema.migrate(writer.db, path, now, backups_kept)
        await undo_log.watch(writer.db)
        async with connect(path, writable=False) as reader:
            yield Store(path, writer, reader, backups_kept)


@asynccontextmanager
async def _sole_writer(path: Path) -> AsyncIterator[Writer]:
    with exclusive(path):
        _create(path)
        async with connect(path, writable=True) as db:
            await schema.version(db)
            _restrict(path)
            writer = Writer(db)
            await writer.recover()
            yield writer


def _create(path: Path) -> None:
    """Make a new database's file, whose mode SQLite then gives to its log too."""
    try:
        if not path.exists():
            path.touch(permissions.OWNER_ONLY)
    except OSError as error:
        raise UserError("operator.cannot_write", path=path, cause=error.strerror) from None


def _restrict(path: Path) -> None:
    """Close to other users the files that an earlier release, or a copy, left open."""
    real = path.resolve()
    beside = [
        real.with_name(real.name + end) for end in ("", "-wal", "-shm", ".heartbeat", ".lock")
    ]
    permissions.restrict([*beside, *backups.every_file(path)])


@asynccontextmanager
async def snapshot(path: Path) -> AsyncIterator[Db]:
    """Open a read-only view of one moment, safe to take beside a running bot.

    It waits for a long transaction on the requesting server's rows, or undoes one whose bot died.
    """
    while True:
        async with as_stored(path) as db:
            if not await undo_log.hides(db, requester.get().server_id):
                yield db
                return
        try:
            async with _sole_writer(path):
                pass
        except UserError as error:
            if error.key != "operator.in_use":
                raise
            await asyncio.sleep(LOOK_AGAIN_SECONDS)


@asynccontextmanager
async def as_stored(path: Path, *, any_format: bool = False) -> AsyncIterator[Db]:
    """Open a read-only view of the file as it is now, unfinished transactions and all."""
    if not await asyncio.to_thread(path.is_file):
        raise UserError("operator.no_database", path=path)
    async with connect(path, writable=False) as db:
        await db.run("BEGIN")
        version = await schema.version(db)
        if not version:
            raise UserError("operator.no_database", path=path)
        if version < len(schema.MIGRATIONS) and not any_format:
            raise UserError("operator.older_database")
        yield db


@contextmanager
def exclusive(path: Path) -> Iterator[None]:
    """Hold the database's lock file, or raise UserError if another process does."""
    real = path.resolve()
    try:
        lock = FileLock(real.with_name(f"{real.name}.lock"), mode=permissions.OWNER_ONLY)
        held = lock.acquire(blocking=False)
    except Timeout:
        raise UserError("operator.in_use", path=path) from None
    except OSError as error:
        raise UserError("operator.cannot_write", path=path, cause=error.strerror) from None
    with held:
        yield
