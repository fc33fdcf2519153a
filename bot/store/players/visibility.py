"""Who has asked to be anonymous on the public site, and whom staff have hidden from the boards.

A player's wish is stored on each row that it was made for, and holds for all who are merged with
one. So no merge, claim or unmerge can undo it.
"""

from bot.store.sqlite.db import Db


async def is_private(db: Db, root_id: int) -> bool:
    """Tell whether a player, or anyone merged into them, has asked to be anonymous."""
    sql = "SELECT 1 FROM players WHERE (id = ?1 OR counts_as = ?1) AND private"
    return bool(await db.value(sql, root_id))


async def set_private(db: Db, root_id: int, user_id: int, private: bool) -> None:
    """Store an account's wish, for it and its imported names but for no other account."""
    await db.run(
        "UPDATE players SET private = ?3"
        " WHERE (id = ?1 OR counts_as = ?1) AND coalesce(user_id, ?2) = ?2",
        root_id,
        user_id,
        private,
    )


async def is_hidden(db: Db, root_id: int) -> bool:
    """Tell whether staff have hidden a player. That of a name merged into them has no effect."""
    return bool(await db.value("SELECT hidden FROM players WHERE id = ?", root_id))
