"""A whole ladder at once, as its public site needs it."""

from collections.abc import Collection
from datetime import datetime
from typing import NamedTuple

from bot.store.sqlite.db import Db, from_micros
from bot.store.standings.records import WorldRow


class RatedMatch(NamedTuple):
    """A counted match, with both players' ratings after it and player 1's changes."""

    played_at: datetime
    player1: int
    player2: int
    score1: int
    score2: int
    first_to: int
    set_length: int
    games1: int
    games2: int
    event_id: int | None
    park1: int
    park2: int
    park_change: int
    elo1: float
    elo2: float
    elo_change: float

    def turned(self) -> "RatedMatch":
        """Give the same match with the players the other way round."""
        return RatedMatch(
            played_at=self.played_at,
            player1=self.player2,
            player2=self.player1,
            score1=self.score2,
            score2=self.score1,
            first_to=self.first_to,
            set_length=self.set_length,
            games1=self.games2,
            games2=self.games1,
            event_id=self.event_id,
            park1=self.park2,
            park2=self.park1,
            park_change=-self.park_change,
            elo1=self.elo2,
            elo2=self.elo1,
            elo_change=-self.elo_change,
        )


async def rated_matches(db: Db, ladder_id: int) -> list[RatedMatch]:
    """List a ladder's counted matches in played order."""
    sql = f"""
        SELECT +{", ".join(RatedMatch._fields)} FROM matches
        WHERE ladder_id = ? AND counted = 1 ORDER BY played_at, id
    """
    return [
        RatedMatch(from_micros(micros), *rest) for micros, *rest in await db.run(sql, ladder_id)
    ]


async def world_history(db: Db, ladder_id: int) -> dict[datetime, list[WorldRow]]:
    """Fetch a ladder's past World tables, by the instant that each ranks as of."""
    sql = (
        f"SELECT {', '.join(WorldRow._fields)} FROM world_rows WHERE table_id = ? ORDER BY position"
    )
    tables = await db.run(
        "SELECT id, as_of FROM world_tables WHERE ladder_id = ? AND past AND NOT outdated",
        ladder_id,
    )
    return {as_of: await db.all(WorldRow, sql, table_id) for table_id, as_of in tables}


async def roots(db: Db, server_id: int) -> dict[int, int]:
    """Map each of a server's players to the player whom they were merged into, or themselves."""
    sql = "SELECT id, coalesce(counts_as, id) FROM players WHERE server_id = ?"
    return dict(await db.run(sql, server_id))


async def names(
    db: Db, server_ids: Collection[int], only: int | None = None
) -> dict[int, str | None]:
    """Map the players whom a site may name to the name to use; None means their own.

    A member who has not consented can have only a name that an admin gave: that of an imported
    player or guest who is merged into them, or one from a file. For those who opted out, see
    `private_players`.
    """
    rows = await db.run(
        f"""
        SELECT id, user_id IS NULL OR agreed_at IS NOT NULL AS own, (
            SELECT iif(kin.user_id IS NULL, kin.name, kin.file_name) AS given FROM players kin
            WHERE (kin.id = p.id OR kin.counts_as = p.id) AND given IS NOT NULL
            ORDER BY kin.id IS (SELECT named_after FROM players WHERE id = kin.counts_as) DESC,
                kin.id LIMIT 1)
        FROM players p WHERE server_id IN (SELECT value FROM json_each(?1))
            AND counts_as IS NULL AND name IS NOT NULL AND {"id = ?2" if only else "?2 IS NULL"}
        """,
        set(server_ids),
        only,
    )
    return {player_id: None if own else given for player_id, own, given in rows if own or given}


async def private_players(db: Db, server_ids: Collection[int]) -> set[int]:
    """Find all ids in these servers, merged or not, of people who asked any to hide their name."""
    found = await db.values(
        """
        WITH here AS (
            SELECT id, coalesce(counts_as, id) AS root, user_id, private FROM players
            WHERE server_id IN (SELECT value FROM json_each(?))
        )
        SELECT id FROM here WHERE root IN (
            SELECT root FROM here WHERE private OR user_id IN (
                SELECT user_id FROM here WHERE root IN (SELECT root FROM here WHERE private)))
        """,
        set(server_ids),
    )
    return set(found)


async def all_publish(db: Db, server_ids: Collection[int]) -> bool:
    """Tell whether each of these servers has the bot and has switched its site on."""
    sql = """
        SELECT count(*) FROM sites JOIN servers ON id = server_id
        WHERE published AND left_at IS NULL AND server_id IN (SELECT value FROM json_each(?))
    """
    return bool(await db.value(sql, set(server_ids)) == len(set(server_ids)))
