"""Bans. An account is kept as a salted hash, so that its ban outlasts the erasure of its data."""

from hashlib import sha256
from typing import Literal

from bot.store.ladders import links
from bot.store.players.players import root_of
from bot.store.sqlite import meta
from bot.store.sqlite.db import Db

# From all of a server's ladders, from disputing, or from being named on the linked ranking, at the
# member's own wish. Each is the name of its table.
Kind = Literal["bans", "dispute_bans", "refusals"]

# A ban holds for the account, and for any player merged with the one who was banned.
_APPLIES = f"server_id = ? AND (account_hash = ? OR {root_of('player_id')} = ?)"
_BANNED = "SELECT player_id FROM bans WHERE server_id = ?1"


async def add(
    db: Db, server_id: int, user_id: int | None, player_id: int, kind: Kind = "bans"
) -> bool:
    """Ban an account and its own player, or a player who has none. False if already banned.

    The ban of an account merged with it does not count, since an unmerge takes that away.
    """
    if await holds(db, server_id, user_id, None if user_id else player_id, kind):
        return False
    account_hash = await _hash(db, server_id, user_id) if user_id else f"player {player_id}"
    await db.run(f"INSERT INTO {kind} VALUES (?, ?, ?)", server_id, account_hash, player_id)
    return True


async def holds(
    db: Db, server_id: int, user_id: int | None, player_id: int | None, kind: Kind = "bans"
) -> bool:
    """Tell whether an account or a player is banned in a server."""
    sql = f"SELECT 1 FROM {kind} WHERE {_APPLIES}"
    return bool(await db.value(sql, server_id, await _hash(db, server_id, user_id), player_id))


async def lift(
    db: Db, server_id: int, user_id: int | None, player_id: int, kind: Kind = "bans"
) -> None:
    """Remove every ban that holds for an account or a player."""
    sql = f"DELETE FROM {kind} WHERE {_APPLIES}"
    await db.run(sql, server_id, await _hash(db, server_id, user_id), player_id)


async def banned_players(db: Db, server_id: int, pool_id: int | None = None) -> frozenset[int]:
    """Find every id under which someone banned in a server is listed there, or in its pool."""
    return await _every_id(db, server_id, pool_id, await db.values(_BANNED, server_id))


async def refusing_players(db: Db, server_id: int, pool_id: int) -> frozenset[int]:
    """Find every id of those who refused to be named on a site, then deleted their data."""
    listed = await db.values("SELECT player_id FROM refusals WHERE server_id = ?", server_id)
    return await _every_id(db, server_id, pool_id, listed, "refusals")


async def off_the_boards(db: Db, server_id: int, pool_id: int | None = None) -> frozenset[int]:
    """Find every player id to leave off a server's boards: the banned and the hidden."""
    hidden = "SELECT id FROM players WHERE server_id = ?1 AND hidden AND counts_as IS NULL"
    listed = await db.values(f"{_BANNED} UNION {hidden}", server_id)
    return await _every_id(db, server_id, pool_id, listed)


async def _every_id(
    db: Db, server_id: int, pool_id: int | None, player_ids: list[int], kind: Kind = "bans"
) -> frozenset[int]:
    """Add these players' other names and accounts, and any banned member who has started again."""
    if not player_ids:
        return frozenset()
    servers = {server_id, *(link.server_id for link in await links.of_pool(db, pool_id))}
    found = await db.values(
        """
        WITH family AS (
            SELECT kin.id, kin.user_id, kin.erasure
            FROM json_each(?1) JOIN players p ON p.id = value
            JOIN players kin ON kin.id = coalesce(p.counts_as, p.id)
                OR kin.counts_as = coalesce(p.counts_as, p.id)
        )
        SELECT id FROM family
        UNION SELECT p.id FROM family JOIN players p USING (user_id)
            WHERE p.server_id IN (SELECT value FROM json_each(?2))
        UNION SELECT p.id FROM family CROSS JOIN players p USING (erasure)
            WHERE family.erasure IS NOT NULL AND p.server_id IN (SELECT value FROM json_each(?2))
        """,
        player_ids + await _known_by_hash_alone(db, server_id, servers, kind),
        servers,
    )
    return frozenset(found)


async def _known_by_hash_alone(db: Db, server_id: int, servers: set[int], kind: Kind) -> list[int]:
    """Find the players whose account was banned before they deleted their data in that server."""
    hashes = await db.values(
        f"SELECT account_hash FROM {kind} b JOIN players ON id = player_id"
        " WHERE b.server_id = ? AND user_id IS NULL",
        server_id,
    )
    if not hashes:
        return []
    salt = await meta.get(db, "ban_salt")
    members = await db.run(
        "SELECT id, user_id FROM players"
        " WHERE server_id IN (SELECT value FROM json_each(?)) AND user_id IS NOT NULL",
        servers,
    )
    return [player for player, user_id in members if _salted(salt, server_id, user_id) in hashes]


async def _hash(db: Db, server_id: int, user_id: int | None) -> str:
    return _salted(await meta.get(db, "ban_salt"), server_id, user_id)


def _salted(salt: str | None, server_id: int, user_id: int | None) -> str:
    return sha256(f"{salt} {server_id} {user_id}".encode()).hexdigest()
