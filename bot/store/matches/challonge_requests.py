"""How many requests each server, and the whole bot, has sent Challonge in a month."""

from bot.store.sqlite import meta
from bot.store.sqlite.db import Db

# The total is kept apart, since it must not fall when a server is purged.
_TOTAL = "challonge_requests {month}"


async def of_bot(db: Db, month: str) -> int:
    """Count all servers' requests in a month, such as 2027-01."""
    return int(await meta.get(db, _TOTAL.format(month=month)) or 0)


async def of_server(db: Db, server_id: int, month: str) -> int:
    """Count one server's requests in the current month."""
    sql = "SELECT requests FROM challonge_requests WHERE server_id = ? AND month = ?"
    return int(await db.value(sql, server_id, month) or 0)


async def add_one(db: Db, server_id: int, month: str) -> None:
    """Count one more request."""
    await meta.put(db, _TOTAL.format(month=month), str(await of_bot(db, month) + 1))
    await db.run(
        "INSERT INTO challonge_requests VALUES (?1, ?2, ?3)"
        " ON CONFLICT (server_id) DO UPDATE SET month = ?2, requests = ?3",
        server_id,
        month,
        await of_server(db, server_id, month) + 1,
    )
