"""Having the worker draw a chart for a message."""

import logging
from collections.abc import Iterable
from typing import Literal

from bot.app.client import Bot
from bot.store.players.records import Player
from bot.store.standings.records import WorldRow
from bot.text.i18n import Words
from cogs.core.call import Call

log = logging.getLogger(__name__)


async def range_chart(
    bot: Bot, places: Iterable[tuple[WorldRow, Player]], words: Words
) -> bytes | None:
    """Draw the ranked players' World ratings with their bounds. None if there is no picture."""
    bars = [
        (f"{row.rank}. {player.shown_name(words)}", row.lower, row.rating, row.upper)
        for row, player in places
        if row.rank
    ]
    return await draw(bot, "range_chart", words("board.chart"), bars) if bars else None


async def draw(
    bot: Bot, chart: Literal["rating_chart", "range_chart"], *args: object
) -> bytes | None:
    """Draw a chart, or log the failure and return None: it must not take its text with it."""
    try:
        return await bot.workers.draw(chart, *args)
    except Exception:
        log.exception("Could not draw a %s", chart)
        return None


async def ready_to_draw(call: Call) -> bool:
    """Defer, since drawing takes a while. False if the reply could not carry a picture."""
    if call.interaction.app_permissions.attach_files:
        await call.defer()
    return call.interaction.app_permissions.attach_files
