from hashlib import sha256

from bot.store import meta
from bot.store.db import Db

# A ban holds for the account, and for any player merged with the one who was banned.
_APPLIES = """
    server_id = ? AND (account_hash = ?
        OR (SELECT coalesce(counts_as, id) FROM players WHERE id = player_id) = ?)
"""


async def add(db: Db, server_id: int, user_id: int, player_id: int) -> None:
    account_hash = await _hash(db, server_id, user_id)
    await db.run("INSERT INTO bans VALUES (?, ?, ?)", server_id, account_hash, player_id)


async def holds(db: Db, server_id: int, user_id: int | None, player_id: int | None) -> bool:
    sql = f"SELECT 1 FROM bans WHERE {_APPLIES}"
    return bool(await db.value(sql, server_id, await _hash(db, server_id, user_id), player_id))


async def lift(db: Db, server_id: int, user_id: int | None, player_id: int) -> None:
    sql = f"DELETE FROM bans WHERE {_APPLIES}"
    await db.run(sql, server_id, await _hash(db, server_id, user_id), player_id)


async def _hash(db: Db, server_id: int, user_id: int | None) -> str:
    return sha256(f"{await meta.get(db, 'ban_salt')} {server_id} {user_id}".encode()).hexdigest()
