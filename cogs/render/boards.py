"""Rows of leaderboards. One line a player, the name last: Japanese names defeat alignment."""

from bot.league.standings.boards import Place
from bot.store.players.records import Player
from bot.store.standings.records import WorldRow
from bot.text.i18n import Words
from cogs.render import text
from ratings.systems import System, shown


def place_line(place: Place, system: System, words: Words) -> str:
    """Write one line of a season's board."""
    name = text.flagged_name(place.player, words)
    return f"`{place.rank:>2}` **{shown(system, place.rating)}** {name}"


def world_line(row: WorldRow, player: Player, words: Words, movement: str | None = None) -> str:
    """Write one line of a World Ranking, with the rating between its bounds."""
    figures = f"**{row.lower:.2f}** / {row.rating:.2f} / {row.upper:.2f}"
    return text.join(
        " ", f"`{row.rank or '-':>2}`", figures, movement, text.flagged_name(player, words)
    )
