"""Deletions and choices about the public site, read from one database to be kept in another.

What is read may be of any format. An erased row has no account left, and after a restore an id is
given out again, so a row is recognised by its id together with what the player did.
"""

from dataclasses import dataclass
from datetime import datetime
from typing import NamedTuple

from bot.store.players import visibility
from bot.store.sqlite import meta, schema
from bot.store.sqlite.db import Db

_FORMAT_WITH_SITES = 2
_FORMAT_WITH_CONSENT = 3
_GIVEN = "IN (SELECT value FROM json_each(?1))"


class StoredPlayer(NamedTuple):
    """A player's erasure and site consent, read from the database that a restore replaces."""

    id: int
    server_id: int
    user_id: int | None
    discord_name: str
    erasure: str | None
    private: bool
    agreed_at: datetime | None
    consent_asked: bool


@dataclass(frozen=True, slots=True)
class PrivacyChoices:
    """The erasures and site consents in a database, which restoring a backup must not undo."""

    salt: str | None
    rows: list[StoredPlayer]
    traces: dict[int, set[str]]
    undone_imports: set[int]
    servers_with_sites: set[int]


async def read(db: Db) -> PrivacyChoices:
    """Read the players who were erased, have answered or were asked, and the sites that are on."""
    version = await schema.version(db)
    name, private, agreed_at, asked = "name", "0", "NULL", "0"
    with_sites = []
    if version >= _FORMAT_WITH_SITES:
        name, private = "coalesce(discord_name, name)", "private"
        with_sites = await db.values("SELECT server_id FROM sites WHERE published")
    if version >= _FORMAT_WITH_CONSENT:
        agreed_at, asked = "agreed_at", "consent_asked"
    rows = await db.all(
        StoredPlayer,
        f"SELECT id, server_id, user_id, {name}, erasure, {private}, {agreed_at}, {asked}"
        f" FROM players WHERE erasure IS NOT NULL OR {private} OR {agreed_at} NOT NULL OR {asked}",
    )
    return PrivacyChoices(
        await meta.get(db, "ban_salt"),
        rows,
        await _traces(db, {row.id for row in rows if not row.user_id}, set()),
        set(await db.values("SELECT id FROM imports WHERE state = 'undone'")),
        set(with_sites),
    )


async def recognise(db: Db, choices: PrivacyChoices) -> list[tuple[StoredPlayer, int | None]]:
    """Pair the live database's accountless players with a backup's, to carry over their privacy."""
    if choices.salt != await meta.get(db, "ban_salt"):
        return []  # The two databases never were one.
    rows = {row.id: row for row in choices.rows if not row.user_id}
    traces = await _traces(db, set(rows), choices.undone_imports)
    sql = f"SELECT id, server_id, user_id FROM players WHERE id {_GIVEN} AND erasure IS NULL"
    found = []
    for player_id, server_id, user_id in await db.run(sql, set(rows)):
        here, there = traces[player_id], choices.traces[player_id]
        someone_else = here and here.isdisjoint(there)
        if server_id == rows[player_id].server_id and not someone_else:
            found.append((rows[player_id], user_id))
    return found


async def hide(db: Db, player_id: int) -> None:
    """Make a player anonymous on the public site, withdrawing any consent to be named."""
    await db.run("UPDATE players SET private = 1, agreed_at = NULL WHERE id = ?", player_id)


async def copy_answer(db: Db, row: StoredPlayer) -> None:
    """Copy into a restored backup whether a member was asked, and agreed, to be named publicly."""
    account = "server_id = ?1 AND user_id = ?2"
    key = row.server_id, row.user_id
    if row.consent_asked:
        await db.run(f"UPDATE players SET consent_asked = 1 WHERE {account}", *key)
    if row.user_id and (row.private or row.agreed_at):
        root_id = await db.value(
            f"SELECT coalesce(counts_as, id) FROM players WHERE {account}", *key
        )
        agreed_at = None if row.private else row.agreed_at
        await visibility.set_answer(db, root_id, row.user_id, agreed_at)


async def _traces(db: Db, player_ids: set[int], but_imports: set[int]) -> dict[int, set[str]]:
    """Fingerprint each player by their actions' times, which no correction or merge changes."""
    lasting = "coalesce(import_id, 0) NOT IN (SELECT value FROM json_each(?2))"
    sql = f"""
        SELECT entered1, 'first ' || reported_at FROM matches WHERE entered1 {_GIVEN} AND {lasting}
        UNION SELECT entered2, 'second ' || reported_at FROM matches
            WHERE entered2 {_GIVEN} AND {lasting}
        UNION SELECT actor_id, action || ' ' || at FROM audit WHERE actor_id {_GIVEN}
    """
    traces: dict[int, set[str]] = {player_id: set() for player_id in player_ids}
    for player_id, trace in await db.run(sql, player_ids, but_imports):
        traces[player_id].add(trace)
    return traces
