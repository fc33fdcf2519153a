"""Members' requests to be given an imported name."""

from dataclasses import dataclass
from datetime import datetime
from typing import Literal

from bot.store.sqlite.db import Db, columns

ClaimState = Literal["pending", "approved", "rejected"]


@dataclass(frozen=True, slots=True)
class Claim:
    player_id: int
    claimant_id: int
    asked_at: datetime
    state: ClaimState


async def find(db: Db, player_id: int, claimant_id: int) -> Claim | None:
    """Find a member's claim to a name, in any state."""
    sql = f"SELECT {columns(Claim)} FROM claims WHERE player_id = ? AND claimant_id = ?"
    return await db.one(Claim, sql, player_id, claimant_id)


async def add(db: Db, player_id: int, claimant_id: int, now: datetime) -> None:
    """Open a claim, in place of any earlier one by that member to that name."""
    sql = "INSERT OR REPLACE INTO claims VALUES (?, ?, ?, 'pending')"
    await db.run(sql, player_id, claimant_id, now)


async def settle(db: Db, player_id: int, claimant_id: int, state: ClaimState) -> None:
    """Give a claim its verdict, if there is such a claim."""
    sql = "UPDATE claims SET state = ? WHERE player_id = ? AND claimant_id = ?"
    await db.run(sql, state, player_id, claimant_id)
