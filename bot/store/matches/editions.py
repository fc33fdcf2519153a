"""What a match was before each correction."""

from bot.store.sqlite.db import Db

_FACTS = """
    played_at, score1, score2, first_to,
    entered_at, entered1, entered2, entered_score1, entered_score2
"""


async def keep(db: Db, match_id: int, import_id: int | None) -> None:
    """Note a match as it stands, before staff or an import change it."""
    await db.run(
        f"INSERT INTO editions (match_id, import_id, {_FACTS})"
        f" SELECT id, ?, {_FACTS} FROM matches WHERE id = ?",
        import_id,
        match_id,
    )


async def replaced_by(db: Db, import_id: int) -> list[int]:
    """The matches that an import corrected."""
    return await db.values("SELECT match_id FROM editions WHERE import_id = ?", import_id)


async def bring_back(db: Db, match_id: int, import_id: int) -> None:
    """Undo an import's correction. A later correction stands, and now replaces the older text."""
    sql = "SELECT id FROM editions WHERE match_id = ? AND import_id = ?"
    edition_id = await db.value(sql, match_id, import_id)
    sql = "SELECT min(id) FROM editions WHERE match_id = ? AND id > ?"
    later_id = await db.value(sql, match_id, edition_id)
    table, row_id = ("editions", later_id) if later_id else ("matches", match_id)
    await db.run(
        f"UPDATE {table} SET ({_FACTS}) = (SELECT {_FACTS} FROM editions WHERE id = ?)"
        " WHERE id = ?",
        edition_id,
        row_id,
    )
    await db.run("DELETE FROM editions WHERE id = ?", edition_id)
    await db.run(
        """
        UPDATE matches SET
            player1 = (SELECT coalesce(counts_as, id) FROM players WHERE id = entered1),
            player2 = (SELECT coalesce(counts_as, id) FROM players WHERE id = entered2)
        WHERE id = ?
        """,
        match_id,
    )
