"""The archive of weekly posts."""

from collections.abc import Iterator

from bot.league.standings.archive import Week
from bot.site import addresses
from bot.site.pages.page import SitePage
from bot.site.people import PublicPlayer
from bot.site.scene import Scene
from bot.store.matches.records import Side
from ratings.systems import System


def pages(scene: Scene) -> Iterator[SitePage]:
    """Make a page for each post, with its players as they are known now, and their list."""

    def known(player_id: int) -> PublicPlayer | None:
        """Find an old weekly post's player as shown now; None if gone or off the boards."""
        root = scene.roots.get(player_id)
        return scene.cast[root] if root and root not in scene.off_the_boards else None

    def upset_of(match: Side | None) -> dict[str, object] | None:
        if match and (winner := known(match.player_id)) and (loser := known(match.opponent)):
            return {"match": match, "winner": winner, "loser": loser}
        return None

    events = scene.event_links
    listed = []
    for week in scene.weeks:
        heading = {
            "path": addresses.post_page(week.serial),
            "start": scene.server.day_of(week.start),
            "end": scene.server.day_of(week.end),
            "matches": week.matches,
            "players": week.players,
        }
        facts = {
            "week": heading,
            "leading": _leading(scene, week),
            "world": [(it, who) for it in week.world if (who := known(it.row.player_id))],
            "park": [(it, who) for it in week.park if (who := known(it.player_id))],
            "elo": [(it, who) for it in week.elo if (who := known(it.player_id))],
            "points": [(it, who) for it in week.points if (who := known(it.player_id))],
            "climbers": [(it, who) for it in week.climbers if (who := known(it.player_id))],
            "newcomers": list(filter(None, map(known, week.newcomers))),
            "titles": [
                (events[it.event_id], who)
                for it in week.titles
                if it.event_id in events and (who := known(it.player_id))
            ],
            "upset": upset_of(week.upset),
        }
        listed.append(heading)
        yield SitePage(addresses.post_page(week.serial), "week.html", facts)
    yield SitePage("weeks.html", "weeks.html", {"weeks": listed})


def _leading(scene: Scene, week: Week) -> System:
    """Choose the table that leads a post: the server's rating, if the post has a table of it."""
    chosen = scene.server.rating
    return chosen if chosen and getattr(week, chosen) else "world"
