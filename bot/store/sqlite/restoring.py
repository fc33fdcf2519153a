"""Putting a backup in the database's place, and keeping what was there."""

from datetime import datetime
from pathlib import Path

from bot.errors import UserError
from bot.store.sqlite import backups, integrity
from bot.store.sqlite.store import as_stored, exclusive

# Said of a backup, these would send the operator to mend a database that is fine.
_ABOUT_THE_LIVE_FILE = {"operator.no_database", "operator.foreign_database", "store.damaged"}


async def restore(source: Path, path: Path, now: datetime) -> Path | None:
    """Check a backup and put it at `path`. Return where the old database now is, if any."""
    await _check(source)
    with exclusive(path):
        incoming = path.with_name(f"{path.name}.restoring")
        incoming.unlink(missing_ok=True)
        await backups.copy(source, incoming)
        replaced = _set_aside(path, now)
        incoming.replace(path)
    return replaced


async def _check(source: Path) -> None:
    try:
        async with as_stored(source, any_format=True) as db:
            faults = await integrity.faults(db)
    except UserError as error:
        if error.key not in _ABOUT_THE_LIVE_FILE:
            raise
        raise UserError("operator.not_a_backup", path=source) from error
    if faults:
        raise UserError("operator.bad_backup", path=source, cause=faults[0])


def _set_aside(path: Path, now: datetime) -> Path | None:
    """Move the database and its log among the backups. It may be too damaged to copy."""
    target = backups.folder_of(path) / f"{path.stem}-replaced-{now:%Y%m%dT%H%M%S%f}.db"
    target.parent.mkdir(exist_ok=True)
    for suffix in ("", "-wal", "-shm"):
        if (part := path.with_name(path.name + suffix)).exists():
            part.replace(target.with_name(target.name + suffix))
    return target if target.exists() else None
