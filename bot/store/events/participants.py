"""Who takes part in an event, and where they finished."""

from collections.abc import Iterable, Sequence

from bot.store.events.records import DropCause, Finish, Participant
from bot.store.players.players import root_of
from bot.store.sqlite.db import Db

_PLACED = root_of("finishes.player_id")
_FINISHES = f"""
    SELECT event_id, {_PLACED}, place, wins, losses,
        EXISTS (SELECT 1 FROM participants p WHERE p.event_id = finishes.event_id
            AND p.player_id = finishes.player_id AND dropped) AS "dropped [FLAG]",
        {_PLACED} IN (SELECT {root_of("bans.player_id")} FROM bans) AS "banned [FLAG]"
    FROM finishes
"""


async def of_event(db: Db, event_id: int) -> list[Participant]:
    """List an event's participants by seed; those with none come last, in the order of joining."""
    sql = """
        SELECT player_id, root.id, seed, dropped, drop_cause, unrated, checked_in, waiting,
            root.user_id IS NOT NULL AS "has_account [FLAG]", dropped_late
        FROM participants CROSS JOIN players entered ON entered.id = player_id
        CROSS JOIN players root ON root.id = coalesce(entered.counts_as, entered.id)
        WHERE event_id = ? ORDER BY seed NULLS LAST, participants.id
    """
    return await db.all(Participant, sql, event_id)


async def in_joining_order(db: Db, event_id: int) -> list[int]:
    sql = "SELECT player_id FROM participants WHERE event_id = ? ORDER BY id"
    return await db.values(sql, event_id)


async def add(db: Db, event_id: int, player_id: int, seed: int | None, checked_in: bool) -> None:
    """Enter a player. A latecomer has a `seed`, which is the last and says nothing of them."""
    sql = """
        INSERT INTO participants (event_id, player_id, seed, checked_in, unrated)
        VALUES (?1, ?2, ?3, ?4, ?3 IS NOT NULL)
    """
    await db.run(sql, event_id, player_id, seed, checked_in)


async def check_in(db: Db, event_id: int, player_id: int) -> None:
    sql = "UPDATE participants SET checked_in = 1 WHERE event_id = ? AND player_id = ?"
    await db.run(sql, event_id, player_id)


async def clear_check_ins(db: Db, event_id: int) -> None:
    await db.run("UPDATE participants SET checked_in = 0 WHERE event_id = ?", event_id)


async def set_waiting(db: Db, event_id: int, waiting: set[int]) -> list[int]:
    """Make these players an event's waiting list, and return those who have come off it."""
    is_listed = "(player_id IN (SELECT value FROM json_each(?2)))"
    changed = await db.values(
        f"UPDATE participants SET waiting = {is_listed}, seed = NULL"
        f" WHERE event_id = ?1 AND waiting != {is_listed} RETURNING player_id",
        event_id,
        waiting,
    )
    return [player_id for player_id in changed if player_id not in waiting]


async def remove(db: Db, event_id: int, player_id: int) -> None:
    sql = "DELETE FROM participants WHERE event_id = ? AND player_id = ?"
    await db.run(sql, event_id, player_id)


async def set_seeds(db: Db, event_id: int, best_first: Sequence[int]) -> None:
    await db.run_many(
        "UPDATE participants SET seed = ? WHERE event_id = ? AND player_id = ?",
        [(seed, event_id, player_id) for seed, player_id in enumerate(best_first)],
    )


async def set_unrated(db: Db, event_id: int, unrated: set[int]) -> None:
    """Note which participants have no rating, by whom they count as."""
    is_listed = f"{root_of('player_id')} IN (SELECT value FROM json_each(?))"
    sql = f"UPDATE participants SET unrated = {is_listed} WHERE event_id = ?"
    await db.run(sql, unrated, event_id)


async def set_dropped(
    db: Db, event_id: int, player_id: int, cause: DropCause | None, *, late: bool = False
) -> None:
    """Note that a participant has left, after all who left before; or, with None, is back."""
    await db.run(
        """
        UPDATE participants SET dropped_late = ?4, drop_cause = ?3, dropped = iif(?3 IS NOT NULL,
            (SELECT coalesce(max(dropped), 0) + 1 FROM participants WHERE event_id = ?1), NULL)
        WHERE event_id = ?1 AND player_id = ?2
        """,
        event_id,
        player_id,
        cause,
        late,
    )


async def finishes(
    db: Db, event_ids: Iterable[int], worst_place: int | None = None
) -> list[Finish]:
    """List these events' placings, best first in each, under whom each player now counts as."""
    sql = f"""
        {_FINISHES} WHERE event_id IN (SELECT value FROM json_each(?))
            AND place <= coalesce(?, place)
        ORDER BY event_id, place, rowid
    """
    return await db.all(Finish, sql, set(event_ids), worst_place)


async def finishes_of_player(db: Db, server_id: int, player_id: int) -> list[Finish]:
    """List a player's placings on any ladder, the latest first."""
    sql = f"""
        {_FINISHES} CROSS JOIN events ON events.id = event_id
        WHERE player_id IN (SELECT id FROM players WHERE id = ?2 OR counts_as = ?2)
            AND ladder_id IN (SELECT id FROM ladders WHERE server_id = ?1)
        ORDER BY finished_at DESC, event_id DESC, place
    """
    return await db.all(Finish, sql, server_id, player_id)


async def clear_finishes(db: Db, event_id: int) -> None:
    await db.run("DELETE FROM finishes WHERE event_id = ?", event_id)


async def add_finishes(db: Db, new: Sequence[Finish], import_id: int | None = None) -> None:
    sql = "INSERT INTO finishes VALUES (NULL, ?, ?, ?, ?, ?, ?)"
    await db.run_many(sql, [(*finish[:5], import_id) for finish in new])


async def players_by_name(db: Db, event_id: int) -> dict[str, list[int]]:
    """Map the name keys of those who have a match in an event to their player ids."""
    sql = """
        SELECT name_key, json_group_array(id) AS "ids [JSON]" FROM players WHERE id IN (
            SELECT entered1 FROM matches WHERE event_id = ?1
            UNION SELECT entered2 FROM matches WHERE event_id = ?1)
        GROUP BY name_key
    """
    return dict(await db.run(sql, event_id))
