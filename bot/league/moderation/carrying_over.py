"""Restoring a backup without bringing back what people have since deleted or withdrawn."""

import sqlite3
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path

from bot.errors import UserError
from bot.league import audit
from bot.league.moderation import privacy
from bot.store.ladders import servers, sites
from bot.store.players import erasure, players, privacy_choices
from bot.store.players.privacy_choices import PrivacyChoices
from bot.store.players.records import Account
from bot.store.sqlite import backups, integrity, restoring
from bot.store.sqlite.db import Db
from bot.store.sqlite.store import as_stored
from bot.store.staff.records import AuditEntry


@dataclass(frozen=True, slots=True)
class Restored:
    """The result of restoring a backup, with where the replaced database was moved to."""

    set_aside: Path | None
    # False if the database that was replaced could not be read.
    carried_over: bool


async def restore(source: Path, path: Path, now: datetime) -> Restored:
    """Put a backup at `path`, with the deletions and choices of the database that was there."""
    async with restoring.preparing(source, path, now) as incoming:
        latest = await _read(path)
        # An earlier restore, of an older backup, had no row on which to keep some of these.
        earlier = [await _read(file) for file in backups.set_aside(path)]
        async with incoming.open() as store, store.write(across_servers=True) as db:
            for each in filter(None, [*earlier, latest]):
                await _erase_and_hide(db, each, now)
            if latest:
                await _copy_answers(db, latest)
            await _switch_sites_off(db, latest, now)
        return Restored(incoming.put_in_place(), carried_over=latest is not None)


async def _read(path: Path) -> PrivacyChoices | None:
    """Read a database's privacy choices. None if it is missing, damaged or too new."""
    try:
        async with as_stored(path, any_format=True) as db:
            return None if await integrity.faults(db) else await privacy_choices.read(db)
    except (UserError, sqlite3.DatabaseError):
        return None


async def _erase_and_hide(db: Db, choices: PrivacyChoices, now: datetime) -> None:
    for row, user_id in await privacy_choices.recognise(db, choices):
        if row.erasure and not user_id:
            # A name that was claimed after the backup.
            await erasure.erase_players(db, {row.id}, row.erasure)
            await erasure.erase_reasons_about(db, row.server_id, {row.id})
        elif row.erasure and user_id and await players.by_account(db, row.server_id, user_id):
            await privacy.erase_account(db, row.server_id, user_id, row.erasure, now)
        elif row.private:
            await privacy_choices.hide(db, row.id)
    for row in choices.rows:
        if row.private and row.user_id:
            await privacy_choices.copy_answer(db, row)


async def _copy_answers(db: Db, choices: PrivacyChoices) -> None:
    for row in choices.rows:
        if not (row.user_id and await servers.find(db, row.server_id)):
            continue
        if not await players.by_account(db, row.server_id, row.user_id):
            await players.enrol(db, row.server_id, Account(row.user_id, row.discord_name))
        await privacy_choices.copy_answer(db, row)


async def _switch_sites_off(db: Db, latest: PrivacyChoices | None, now: datetime) -> None:
    for site in await sites.every_published(db):
        if not latest:
            await sites.withdraw(db, site.server_id)
            await audit.tell(db, site.server_id, AuditEntry(now, "site_off_by_restore"), None)
        elif site.server_id not in latest.servers_with_sites:
            await sites.withdraw(db, site.server_id)
