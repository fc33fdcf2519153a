"""Members' requests to be given an imported name."""

from dataclasses import dataclass
from datetime import datetime
from typing import Literal

from bot.store.players.players import root_of
from bot.store.sqlite.db import Db, columns

ClaimState = Literal["pending", "approved", "rejected"]


@dataclass(frozen=True, slots=True)
class Claim:
    """A member's request to be recognised as an imported player.

    `channel_id` is where to tell them the verdict, until they have been told.
    """

    player_id: int
    claimant_id: int
    asked_at: datetime
    state: ClaimState
    channel_id: int | None
    keep_name: bool
    repeated: bool


_SELECT = f"SELECT {columns(Claim, 'claims')} FROM claims"


async def find(db: Db, player_id: int, claimant_id: int) -> Claim | None:
    """Find a member's claim to a name, in any state."""
    sql = f"{_SELECT} WHERE player_id = ? AND claimant_id = ?"
    return await db.one(Claim, sql, player_id, claimant_id)


async def of_server(db: Db, server_id: int) -> list[Claim]:
    """List a server's claims in any state, oldest first."""
    sql = f"""
        {_SELECT} CROSS JOIN players ON id = player_id WHERE server_id = ?
        ORDER BY asked_at, player_id, claimant_id
    """
    return await db.all(Claim, sql, server_id)


async def made_by(db: Db, claimant_ids: set[int]) -> list[Claim]:
    """List these members' claims in any state, oldest first."""
    sql = f"{_SELECT} WHERE claimant_id IN (SELECT value FROM json_each(?)) ORDER BY asked_at"
    return await db.all(Claim, sql, claimant_ids)


async def add(
    db: Db, player_id: int, claimant_id: int, now: datetime, channel_id: int, keep_name: bool
) -> None:
    """Open a claim, in place of any earlier one by that member to that name."""
    sql = """
        INSERT INTO claims (player_id, claimant_id, asked_at, state, channel_id, keep_name)
        VALUES (?1, ?2, ?3, 'pending', ?4, ?5)
        ON CONFLICT DO UPDATE SET asked_at = ?3, state = 'pending', channel_id = ?4,
            keep_name = ?5, repeated = repeated OR state != 'pending'
    """
    await db.run(sql, player_id, claimant_id, now, channel_id, keep_name)


async def settle(db: Db, player_id: int, claimant_id: int, state: ClaimState) -> None:
    """Give a claim its verdict, if there is such a claim."""
    sql = "UPDATE claims SET state = ? WHERE player_id = ? AND claimant_id = ?"
    await db.run(sql, state, player_id, claimant_id)


async def overtaken(db: Db, server_id: int) -> list[tuple[Claim, bool]]:
    """List the pending claims to names that now have an owner, and whether that is the claimant."""
    sql = f"""
        SELECT {columns(Claim, "claims")}, owner.id = {root_of("claimant_id")}
        FROM claims CROSS JOIN players owner ON owner.id = {root_of("player_id")}
        WHERE state = 'pending' AND owner.server_id = ? AND owner.user_id IS NOT NULL
    """
    return [(Claim(*row[:-1]), bool(row[-1])) for row in await db.run(sql, server_id)]


async def mark_told(db: Db, claim: Claim) -> None:
    """Note that the claimant has heard the verdict, unless they have asked again since."""
    sql = """
        UPDATE claims SET channel_id = NULL WHERE player_id = ? AND claimant_id = ? AND asked_at = ?
    """
    await db.run(sql, claim.player_id, claim.claimant_id, claim.asked_at)
