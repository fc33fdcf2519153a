"""Members' answers to being named on the public site, and whom staff have hidden from the boards.

A yes is only for the account that gave it. A no is stored on each row that it was made for, and
holds for all who are merged with one. So no merge, claim or unmerge can undo it.
"""

from datetime import datetime

from bot.store.sqlite.db import Db

_UNASKED = (
    "server_id = ? AND user_id = ? AND NOT consent_asked AND NOT private AND agreed_at IS NULL"
)


async def is_private(db: Db, root_id: int) -> bool:
    """Tell whether a player, or anyone merged into them, has asked to be anonymous."""
    sql = "SELECT 1 FROM players WHERE (id = ?1 OR counts_as = ?1) AND private"
    return bool(await db.value(sql, root_id))


async def has_agreed(db: Db, server_id: int, user_id: int | None) -> bool:
    sql = "SELECT 1 FROM players WHERE server_id = ? AND user_id = ? AND agreed_at IS NOT NULL"
    return bool(await db.value(sql, server_id, user_id))


async def set_answer(db: Db, root_id: int, user_id: int, agreed_at: datetime | None) -> None:
    """Store whether the site may name an account and its imported names. None means no."""
    await db.run(
        "UPDATE players SET private = ?3 IS NULL, agreed_at = iif(user_id = ?2, ?3, NULL)"
        " WHERE (id = ?1 OR counts_as = ?1) AND coalesce(user_id, ?2) = ?2",
        root_id,
        user_id,
        agreed_at,
    )


async def extend_refusal(db: Db, root_id: int) -> None:
    """Copy a player's refusal to be named to their imported names, to outlast an unmerge."""
    if await is_private(db, root_id):
        sql = "UPDATE players SET private = 1 WHERE counts_as = ? AND user_id IS NULL"
        await db.run(sql, root_id)


async def is_to_be_asked(db: Db, server_id: int, user_id: int) -> bool:
    """Tell whether a server has a site, and this member has yet to be asked about being named."""
    sql = f"SELECT 1 FROM players JOIN sites USING (server_id) WHERE published AND {_UNASKED}"
    return bool(await db.value(sql, server_id, user_id))


async def note_asked(db: Db, server_id: int, user_id: int) -> bool:
    """Note that a member was asked about being named on the site. False if they had been before."""
    sql = f"UPDATE players SET consent_asked = 1 WHERE {_UNASKED} RETURNING 1"
    return bool(await db.value(sql, server_id, user_id))


async def count_agreed(db: Db, server_id: int) -> tuple[int, int]:
    """Count a server's members who have said yes, and all its stored members."""
    sql = (
        "SELECT count(agreed_at), count(*) FROM players WHERE server_id = ? AND user_id IS NOT NULL"
    )
    [(agreed, members)] = await db.run(sql, server_id)
    return agreed, members


async def is_hidden(db: Db, root_id: int) -> bool:
    """Tell whether staff have hidden a player. A hidden name merged into them does not count."""
    return bool(await db.value("SELECT hidden FROM players WHERE id = ?", root_id))
