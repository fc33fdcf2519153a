"""Rank roles, and which of them the bot has handed out."""

from dataclasses import dataclass

from bot.store.sqlite.db import Db, columns
from bot.store.standings.records import RankRole


@dataclass(frozen=True, slots=True)
class Member:
    """A member's rating and the rank roles that they hold. `park` is None if yet to play."""

    player_id: int
    user_id: int
    park: int | None
    held: list[int]


@dataclass(frozen=True, slots=True)
class Grant:
    """A rank role that the bot has given to a member."""

    server_id: int
    user_id: int
    role_id: int


async def of_ladder(db: Db, ladder_id: int) -> list[RankRole]:
    """List a ladder's rank roles, highest first."""
    sql = f"SELECT {columns(RankRole)} FROM rank_roles WHERE ladder_id = ? ORDER BY threshold DESC"
    return await db.all(RankRole, sql, ladder_id)


async def tie(db: Db, ladder_id: int, role: RankRole) -> None:
    """Have a Discord role given for reaching a Park rating on a ladder, replacing its old rule."""
    await db.run(
        "INSERT OR REPLACE INTO rank_roles VALUES (?, ?, ?, ?, ?)",
        role.role_id,
        ladder_id,
        role.threshold,
        role.channel_id,
        role.vouched,
    )


async def untie(db: Db, role_id: int) -> None:
    """Stop a role being a rank role."""
    await db.run("DELETE FROM rank_roles WHERE role_id = ?", role_id)


async def ladder_of(db: Db, role_id: int) -> int | None:
    """Find the id of the ladder that a role is tied to."""
    sql = "SELECT ladder_id FROM rank_roles WHERE role_id = ?"
    ladder_id: int | None = await db.value(sql, role_id)
    return ladder_id


async def members(db: Db, server_id: int, ladder_id: int, season_id: int) -> list[Member]:
    """List a server's present members, each with their rating and the roles that the bot gave."""
    sql = """
        SELECT id, user_id,
            (SELECT park FROM standings WHERE season_id = ?3 AND player_id = p.id),
            (SELECT json_group_array(role_id) FROM granted_roles
                WHERE ladder_id = ?2 AND player_id = p.id) AS "held [JSON]"
        FROM players p WHERE server_id = ?1 AND user_id IS NOT NULL AND NOT departed
    """
    return await db.all(Member, sql, server_id, ladder_id, season_id)


async def held_by(db: Db, player_ids: set[int]) -> list[Grant]:
    """List the roles that the bot has given to these players' accounts."""
    return await db.all(
        Grant,
        "SELECT server_id, user_id, role_id FROM granted_roles JOIN players ON id = player_id"
        " WHERE id IN (SELECT value FROM json_each(?)) AND user_id IS NOT NULL",
        player_ids,
    )


async def note_granted(db: Db, ladder_id: int, player_id: int, role_id: int) -> None:
    """Record that the bot gave a player a role."""
    sql = "INSERT OR IGNORE INTO granted_roles VALUES (?, ?, ?)"
    await db.run(sql, ladder_id, player_id, role_id)


async def note_removed(db: Db, ladder_id: int, player_id: int, role_id: int) -> None:
    """Record that the bot took a role back."""
    sql = "DELETE FROM granted_roles WHERE ladder_id = ? AND player_id = ? AND role_id = ?"
    await db.run(sql, ladder_id, player_id, role_id)


async def forget_player(db: Db, player_id: int) -> None:
    """Forget which roles the bot gave a player."""
    await db.run("DELETE FROM granted_roles WHERE player_id = ?", player_id)


async def forget_role(db: Db, role_id: int) -> None:
    """Forget to whom the bot gave a role."""
    await db.run("DELETE FROM granted_roles WHERE role_id = ?", role_id)
