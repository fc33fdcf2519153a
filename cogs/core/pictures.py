"""Having the worker draw a chart for a message."""

import logging
from collections.abc import Callable, Iterable
from typing import ParamSpec

from bot.app.client import Bot
from bot.charts import ranges
from bot.charts.world_key import Key
from bot.store.players.records import Player
from bot.store.standings.records import WorldRow
from bot.text.i18n import Words
from cogs.core.call import Call

log = logging.getLogger(__name__)

P = ParamSpec("P")


async def range_chart(
    bot: Bot, places: Iterable[tuple[WorldRow, Player]], words: Words
) -> bytes | None:
    """Draw the ranked among `places` as bars. None if there are none, or the picture fails."""
    bars = [
        ranges.Range(f"{row.rank}. {player.drawn_name(words)}", row.lower, row.rating, row.upper)
        for row, player in places
        if row.rank
    ]
    if not bars:
        return None
    return await draw(bot, ranges.range_chart, words("board.chart"), bars, world_key(words))


def world_key(words: Words) -> Key:
    """Word the key of a World chart."""
    return Key(
        lower=words("chart_key.lower"),
        rating=words("chart_key.rating"),
        bounds=words("chart_key.bounds"),
    )


async def draw(
    bot: Bot, chart: Callable[P, str], *args: P.args, **kwargs: P.kwargs
) -> bytes | None:
    """Draw a chart as a PNG. None if it fails, since a picture must not take its text with it."""
    try:
        return await bot.workers.draw(chart, *args, **kwargs)
    except Exception:
        log.exception("Could not draw a %s", chart.__name__)
        return None


async def ready_to_draw(call: Call) -> bool:
    """Defer, since drawing takes a while. False if the reply could not carry a picture."""
    if call.interaction.app_permissions.attach_files:
        await call.defer()
    return call.interaction.app_permissions.attach_files
