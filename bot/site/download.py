"""The results as a file from which anyone can work the ratings out again."""

from itertools import count

from bot.files import export
from bot.files.format_cells import format_cell
from bot.files.guard import guard
from bot.site.scene import Scene
from bot.text.names import name_key

_HEADER = ("date", "player1", "player2", "score1", "score2", "format", "event")


def results_csv(scene: Scene) -> bytes:
    """Write every counted match as CSV, under public names. Players who share one are numbered."""
    names = {player_id: guard(name) for player_id, name in _distinct_names(scene).items()}
    events = {event_id: guard(link.name) for event_id, link in scene.event_links.items()}
    rows = (
        (
            played_at,
            names[it.player1],
            names[it.player2],
            it.score1,
            it.score2,
            format_cell(it.first_to, it.set_length, it.games1, it.games2),
            events.get(it.event_id or 0),
        )
        for it, played_at in zip(scene.matches, scene.local_times, strict=True)
    )
    return export.guarded_csv(_HEADER, rows)


def _distinct_names(scene: Scene) -> dict[int, str]:
    """Name those who played so that a reader of the file takes no two for one."""
    played = {player for match in scene.matches for player in (match.player1, match.player2)}
    names = {player_id: scene.cast[player_id].names["en"] for player_id in sorted(played)}
    reserved = set(map(name_key, names.values()))
    seen = set()
    for player_id, name in names.items():
        if name_key(name) in seen:
            numbered = (f"{name} ({number})" for number in count(2))
            names[player_id] = next(it for it in numbered if name_key(it) not in reserved)
            reserved.add(name_key(names[player_id]))
        seen.add(name_key(name))
    return names
