"""Noting each row's former state, so that steps already committed can be taken back.

Triggers on the writer's connection fill a temporary table. Only a transaction that commits a step
copies it into the file.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby
from operator import itemgetter

from bot.requester import NO_SERVER
from bot.store.sqlite.db import BATCH, Db

_OWN_TABLES = {"undo_log", "unfinished"}
# Any server may book these meanwhile. Left standing, they only find nothing to do.
_ONLY_WHEN = {"jobs": f"{{row}}.server_id != {NO_SERVER}"}
_OF_SERVER = "FROM undo_log WHERE server_id = ?"
# An import's matches would be most of the log, so new ones are not noted. Once all else is undone,
# they are those numbered past their server's count.
_NEW_MATCHES = """
    SELECT id FROM matches WHERE server_id = ?1
        AND number > coalesce((SELECT last_match_number FROM servers WHERE id = ?1), 0)
"""


@dataclass(frozen=True, slots=True)
class _Table:
    name: str
    columns: list[str]
    key: list[str]

    def triggers(self) -> list[str]:
        rekeyed = f"({_of('old', self.key)}) IS NOT ({_of('new', self.key)})"
        triggers = [
            self._trigger("DELETE", "old", self._note(existed=True)),
            self._trigger("UPDATE", "old", self._note(existed=True)),
            self._trigger(f"UPDATE OF {', '.join(self.key)}", "new", self._note(False, rekeyed)),
        ]
        if self.name != "matches":  # See _NEW_MATCHES.
            triggers.append(self._trigger("INSERT", "new", self._note(existed=False)))
        return triggers

    def undo(self, existed: bool) -> str:
        """Write the statement that takes back the entry whose id is its parameter."""
        columns = self.columns if existed else self.key
        noted = f"SELECT {_slots(columns)} FROM undo_log WHERE id = ?"
        if existed:
            return f"REPLACE INTO {self.name} ({', '.join(columns)}) {noted}"
        return f"DELETE FROM {self.name} WHERE ({', '.join(columns)}) = ({noted})"

    def _trigger(self, event: str, row: str, action: str) -> str:
        when = _ONLY_WHEN.get(self.name, "true").format(row=row)
        return (
            f'CREATE TEMP TRIGGER "{self.name} {event}" AFTER {event} ON {self.name}'
            f" WHEN {when} BEGIN {action}; END"
        )

    def _note(self, existed: bool, condition: str = "true") -> str:
        row, columns = ("old", self.columns) if existed else ("new", self.key)
        return (
            f"INSERT INTO this_step (table_name, existed, {_slots(columns)})"
            f" SELECT '{self.name}', {existed}, {_of(row, columns)} WHERE {condition}"
        )


async def watch(db: Db) -> None:
    """Add the triggers that record, for undoing, this connection's every change but new matches."""
    slots = ", ".join(await _all_slots(db))
    statements = [
        "PRAGMA recursive_triggers = ON",  # or REPLACE deletes rows unnoticed
        f"CREATE TEMP TABLE this_step (table_name, existed, {slots})",
        *(trigger for table in (await _tables(db)).values() for trigger in table.triggers()),
    ]
    await db.connection.executescript(";".join(statements))


async def begin_step(db: Db) -> None:
    """Begin a step of a transaction, by clearing the changes recorded for the one before."""
    await db.run("DELETE FROM this_step")


async def keep_step(db: Db, server_id: int) -> None:
    """Save how to undo the part of a long transaction being committed, in case the rest fails."""
    await db.run("INSERT OR IGNORE INTO unfinished VALUES (?)", server_id)
    await db.run("INSERT INTO undo_log SELECT NULL, ?, * FROM this_step ORDER BY rowid", server_id)


async def finish(db: Db, server_id: int) -> None:
    """Mark a server's long transaction as complete, so that its steps will not be undone."""
    await db.run("DELETE FROM unfinished WHERE server_id = ?", server_id)


async def hides(db: Db, server_id: int) -> bool:
    """Tell whether a long transaction is midway in a server's rows; with NO_SERVER, in anyone's."""
    sql = f"SELECT count(*) FROM unfinished WHERE ? IN (server_id, {NO_SERVER})"
    return bool(await db.value(sql, server_id))


async def servers(db: Db) -> list[int]:
    """List the servers that still have entries in the undo log. A file of format 1 has none."""
    if not await _all_slots(db):
        return []
    return await db.values("SELECT server_id FROM unfinished UNION SELECT server_id FROM undo_log")


async def settle_some(db: Db, server_id: int) -> bool:
    """Drop the newest entries of a log, first undoing them if unfinished. False when none is left.

    Foreign keys must be off: the log holds each row that a cascade deleted.
    """
    undoing = await hides(db, server_id)
    newest = f"SELECT id {_OF_SERVER} ORDER BY id DESC LIMIT {BATCH if undoing else 10 * BATCH}"
    if first_id := await db.value(f"SELECT min(id) FROM ({newest})", server_id):
        if undoing:
            await _undo_from(db, server_id, first_id)
        await db.run(f"DELETE {_OF_SERVER} AND id >= ?", server_id, first_id)
        return True
    if undoing and await _drop_new_matches(db, server_id):
        return True
    await finish(db, server_id)
    return False


async def _drop_new_matches(db: Db, server_id: int) -> bool:
    """Delete a batch of the matches that an undone transaction added. False if none was left."""
    sql = f"DELETE FROM matches WHERE id IN ({_NEW_MATCHES} LIMIT {BATCH}) RETURNING 1"
    return bool(await db.run(sql, server_id))


async def _undo_from(db: Db, server_id: int, first_id: int) -> None:
    tables = await _tables(db)
    sql = f"SELECT table_name, existed, id {_OF_SERVER} AND id >= ? ORDER BY id DESC"
    for (name, existed), alike in groupby(await db.run(sql, server_id, first_id), itemgetter(0, 1)):
        await db.run_many(tables[name].undo(existed), [(entry_id,) for _, _, entry_id in alike])


async def _tables(db: Db) -> dict[str, _Table]:
    tables: dict[str, _Table] = {}
    for name, column, in_key in await db.run(
        "SELECT t.name, c.name, c.pk FROM sqlite_schema t, pragma_table_info(t.name) c"
        " WHERE t.type = 'table' AND t.name NOT LIKE 'sqlite%' ORDER BY t.name, c.cid"
    ):
        table = tables.setdefault(name, _Table(name, [], []))
        table.columns.append(column)
        if in_key:
            table.key.append(column)
    # One with no key is another program's, such as a replication tool's.
    return {name: table for name, table in tables.items() if table.key and name not in _OWN_TABLES}


async def _all_slots(db: Db) -> list[str]:
    return await db.values("SELECT name FROM pragma_table_info('undo_log') WHERE name GLOB 'v*'")


def _slots(columns: Sequence[str]) -> str:
    return ", ".join(f"v{position}" for position in range(len(columns)))


def _of(row: str, columns: Sequence[str]) -> str:
    return ", ".join(f"{row}.{column}" for column in columns)
