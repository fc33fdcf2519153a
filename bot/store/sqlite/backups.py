"""Consistent copies of a database that may be in use."""

import asyncio
import os
import sqlite3
from contextlib import closing
from datetime import datetime
from pathlib import Path

from bot.errors import UserError
from bot.store.sqlite.db import explained


def folder_of(path: Path) -> Path:
    """Name the folder that holds a database's backups."""
    return path.parent / "backups"


async def take(path: Path, kind: str, now: datetime, kept: int) -> Path:
    """Add a backup to the folder beside `path`, which keeps the newest few of each kind."""
    folder = folder_of(path)
    target = folder / f"{path.stem}-{kind}-{now:%Y%m%dT%H%M%S}.db"
    target.unlink(missing_ok=True)
    await copy(path, target)
    # One that is dated after this was made by a wrong clock, and must not outlast the others.
    held = sorted(folder.glob(f"{path.stem}-{kind}-*.db"), key=lambda file: (file <= target, file))
    for old in held[:-kept]:
        old.unlink()
    for unfinished in folder.glob(f"{path.stem}-{kind}-*.partial"):
        unfinished.unlink()
    return target


async def copy(source: Path, target: Path) -> None:
    """Copy a database, which may be in use, to a file that does not exist yet."""
    try:
        await asyncio.to_thread(_copy, source, target)
    except OSError as error:
        raise UserError("operator.cannot_write", path=target, cause=error.strerror) from error


def _copy(source: Path, target: Path) -> None:
    if target.exists():
        raise UserError("operator.exists", path=target)
    # The copy gets its name only once it is whole and on disk.
    partial = target.with_name(f"{target.name}.partial")
    target.parent.mkdir(parents=True, exist_ok=True)
    partial.unlink(missing_ok=True)
    try:
        with explained(), closing(sqlite3.connect(source)) as connection:
            connection.execute("VACUUM INTO ?", (str(partial),))
        with partial.open("r+b") as file:
            os.fsync(file.fileno())
        partial.replace(target)
    finally:
        partial.unlink(missing_ok=True)
