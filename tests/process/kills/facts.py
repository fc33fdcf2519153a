"""What a database holds besides everyday reports, and the ratings that `check` verifies."""

from collections import Counter

from tests.process.kills.reports import REPORTER_NAMES

_MATCHES = """matches m JOIN players one ON one.id = m.player1
    JOIN players two ON two.id = m.player2"""
_QUERIES = {
    "match": f"""SELECT one.name, two.name, score1, score2 FROM {_MATCHES}
        WHERE counted AND one.name NOT LIKE '{REPORTER_NAMES}'""",
    "uncounted match": "SELECT number FROM matches WHERE NOT counted",
    "guest": "SELECT name FROM players WHERE user_id IS NULL",
    "import": "SELECT matches FROM imports WHERE state = 'applied'",
    "season": "SELECT name FROM seasons",
    "audit": "SELECT action FROM audit",
    "event match": f"SELECT one.name, two.name FROM {_MATCHES} WHERE event_id IS NOT NULL",
    "event result": """SELECT name, r.score1, r.score2, m.score1, m.score2 FROM fixture_results r
        JOIN events ON events.id = r.event_id LEFT JOIN matches m ON m.id = match_id""",
    "finished event": "SELECT name FROM events WHERE stage = 'finished'",
    "placing": "SELECT name, place FROM finishes JOIN players ON players.id = player_id",
}


async def read(db):
    """Counts each fact, such as ("season", "Spring")."""
    facts = Counter()
    for kind, sql in _QUERIES.items():
        facts.update((kind, *row) for row in await db.run(sql))
    return facts


def change(before, after):
    """What was added, and what was removed."""
    return after - before, before - after
