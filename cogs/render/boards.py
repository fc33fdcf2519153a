"""Rows of leaderboards. One line a player, the name last: Japanese names defeat alignment."""

from collections.abc import Sequence
from typing import NamedTuple

from bot.league.standings.boards import BoardRow
from bot.store.ladders.records import Server
from bot.store.players.records import Player
from bot.store.standings.records import RankedBy, WorldRow
from bot.text.i18n import Words
from cogs.render import text
from cogs.render.reply import Button, custom_id
from ratings.systems import SYSTEMS, shown


class WhichBoard(NamedTuple):
    """The ladder, rating system, season and filters of a leaderboard, kept in its buttons."""

    ladder_id: int
    system: RankedBy
    season_number: int
    country: str | None = None
    with_idle: bool = False
    linked: bool = False
    # Whether the season was asked for. If not, a World board is of the whole history.
    season_chosen: bool = False


def other_ratings(board: WhichBoard, server: Server, words: Words) -> list[Button]:
    """Make a button for each other rating's board, in a server that has chosen a main rating."""
    if not server.rating or board.linked:
        return []
    return [
        Button(words(f"choices.{system}"), custom_id("board", board._replace(system=system), 0))
        for system in SYSTEMS
        if system != board.system
    ]


def place_lines(places: Sequence[BoardRow], system: RankedBy, words: Words) -> list[str]:
    """Write the lines of a season's board."""
    figures = text.columns([(f"{it.rank:>2}", _figure(system, it.rating)) for it in places])
    names = (text.flagged_name(place.player, words) for place in places)
    return [f"{left} {name}" for left, name in zip(figures, names, strict=True)]


def _figure(system: RankedBy, rating: float) -> str:
    return f"{rating:.0f}" if system == "points" else shown(system, rating)


def world_line(row: WorldRow, player: Player, words: Words, movement: str | None = None) -> str:
    """Write one line of a World Ranking, led by the lower bound. The provisional get no figures."""
    figures = words("card.provisional")
    if row.rank:
        figures = f"**{row.lower:.2f}** / {row.rating:.2f} / {row.upper:.2f}"
    return text.join(
        " ", f"`{row.rank or '-':>2}`", figures, movement, text.flagged_name(player, words)
    )
