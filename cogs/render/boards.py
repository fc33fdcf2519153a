"""Rows of leaderboards. One line a player, the name last: Japanese names defeat alignment."""

import logging
from collections.abc import Iterable
from typing import Literal

from bot.app.client import Bot
from bot.league.standings.boards import Place
from bot.store.players.records import Player
from bot.store.standings.records import WorldRow
from bot.text.i18n import Words
from cogs.render import text

log = logging.getLogger(__name__)


def rating(system: str, value: float) -> str:
    return f"{value:z.1f}" if system == "elo" else f"{value:.0f}"


def place_line(place: Place, system: str, words: Words) -> str:
    name = text.flagged_name(place.player, words)
    return f"`{place.rank:>2}` **{rating(system, place.rating)}** {name}"


def world_line(row: WorldRow, player: Player, words: Words, movement: str | None = None) -> str:
    figures = f"**{row.lower:.2f}** / {row.rating:.2f} / {row.upper:.2f}"
    return text.join(
        " ", f"`{row.rank or '-':>2}`", figures, movement, text.flagged_name(player, words)
    )


async def range_chart(
    bot: Bot, places: Iterable[tuple[WorldRow, Player]], words: Words
) -> bytes | None:
    bars = [
        (f"{row.rank}. {player.shown_name(words)}", row.lower, row.rating, row.upper)
        for row, player in places
        if row.rank
    ]
    return await draw(bot, "range_chart", words("board.chart"), bars) if bars else None


async def draw(
    bot: Bot, chart: Literal["rating_chart", "range_chart"], *args: object
) -> bytes | None:
    """A picture that fails must not take its text with it."""
    try:
        return await bot.workers.draw(chart, *args)
    except Exception:
        log.exception("Could not draw a %s", chart)
        return None
