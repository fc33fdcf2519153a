"""Opening the database: one writer at a time, and readers that never wait for it."""

import asyncio
from collections.abc import AsyncIterator, Callable, Iterator
from contextlib import asynccontextmanager, contextmanager
from datetime import datetime
from pathlib import Path

from filelock import FileLock, Timeout

from bot.errors import UserError
from bot.store.sqlite import schema
from bot.store.sqlite.db import Db, connect


class Store:
    def __init__(self, path: Path, writer: Db, reader: Db, backups_kept: int) -> None:
        self.path = path
        self.reader = reader
        self.backups_kept = backups_kept
        self.on_scheduled: Callable[[str, datetime], None] = lambda lane, due: None
        self._writer = writer
        self._turn = asyncio.Lock()

    @asynccontextmanager
    async def write(self) -> AsyncIterator[Db]:
        """Open a transaction: on disk when the block ends, and as if never begun if it raises."""
        db = self._writer
        async with self._turn:
            db.scheduled.clear()
            try:
                await db.run("BEGIN IMMEDIATE")
                yield db
                await db.run("COMMIT")
            except BaseException:
                await db.connection.rollback()
                raise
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
            async with self._turn:
                busy = await db.value("PRAGMA wal_checkpoint(TRUNCATE)")
        return not busy


@asynccontextmanager
async def open_store(path: Path, now: datetime, backups_kept: int = 14) -> AsyncIterator[Store]:
    """Take the database for this process alone, creating or migrating it as needed."""
    with exclusive(path):
        async with connect(path, writable=True) as writer:
            await schema.migrate(writer, path, now, backups_kept)
            async with connect(path, writable=False) as reader:
                yield Store(path, writer, reader, backups_kept)


@asynccontextmanager
async def snapshot(path: Path, *, any_format: bool = False) -> AsyncIterator[Db]:
    """Open a read-only view of one moment, safe to take beside a running bot."""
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
        held = FileLock(real.with_name(f"{real.name}.lock")).acquire(blocking=False)
    except Timeout:
        raise UserError("operator.in_use", path=path) from None
    except OSError as error:
        raise UserError("operator.cannot_write", path=path, cause=error.strerror) from None
    with held:
        yield
