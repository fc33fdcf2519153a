"""The results as a file from which anyone can work the ratings out again."""

from collections import Counter

from bot.files import export
from bot.site.scene import Scene
from bot.text.names import name_key

_HEADER = ("date", "player1", "player2", "score1", "score2", "format", "event")


def results_csv(scene: Scene) -> bytes:
    """Write every counted match, under the site's names. Those of namesakes are numbered."""
    bearers: Counter[str] = Counter()
    names = {}
    for player_id, player in scene.cast.items():
        name = player.names["en"]
        bearers[name_key(name)] += 1
        number = bearers[name_key(name)]
        names[player_id] = name if number == 1 else f"{name} ({number})"
    events, zone = {view.event.id: view.event.name for view in scene.events}, scene.server.zone
    rows = (
        (
            it.played_at.astimezone(zone),
            names[it.player1],
            names[it.player2],
            it.score1,
            it.score2,
            f"ft{it.first_to}",
            events.get(it.event_id or 0),
        )
        for it in scene.matches
    )
    return export.table_csv(_HEADER, rows)
