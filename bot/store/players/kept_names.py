"""Members who go by an imported name of theirs, in place of their name in Discord."""

from bot.store.players.players import root_of
from bot.store.sqlite.db import Db
from bot.text.names import name_key


async def keep(db: Db, member_id: int, imported_id: int) -> None:
    """Have a member go by an imported player's name."""
    sql = """
        UPDATE players SET discord_name = coalesce(discord_name, name), named_after = ?2,
            (name, name_key) = (SELECT name, name_key FROM players WHERE id = ?2)
        WHERE id = ?1
    """
    await db.run(sql, member_id, imported_id)


async def discord_name(db: Db, member_id: int) -> str | None:
    """Fetch the name in Discord of a member who goes by another."""
    name: str | None = await db.value("SELECT discord_name FROM players WHERE id = ?", member_id)
    return name


async def give_up(db: Db, member_id: int) -> None:
    """Have a member go by their name in Discord again."""
    if name := await discord_name(db, member_id):
        sql = """
            UPDATE players SET name = ?, name_key = ?, named_after = NULL, discord_name = NULL
            WHERE id = ?
        """
        await db.run(sql, name, name_key(name), member_id)


async def give_up_unmerged(db: Db, server_id: int) -> None:
    """Restore the Discord name of each member whose imported name was unmerged from them."""
    sql = f"""
        SELECT id FROM players p WHERE server_id = ? AND named_after IS NOT NULL
            AND {root_of("p.named_after")} IS NOT coalesce(counts_as, id)
    """
    for member_id in await db.values(sql, server_id):
        await give_up(db, member_id)
