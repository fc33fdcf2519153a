"""How a forecast is worded."""

from bot.league.standings.simulating import Outlook
from bot.text.i18n import Words
from cogs.render import text
from ratings.formats import PLAIN, Format


def show(outlook: Outlook, player: str, played_in: Format, words: Words) -> tuple[str, str]:
    """Word a forecast as an embed field, from `player`'s side."""
    # Nothing is certain, so nothing is shown as 0% or 100%.
    chance = min(max(outlook.win_chance, 0.01), 0.99)
    won, lost = outlook.likeliest
    usual = "forecast.format" if played_in.set_length else "forecast.race"
    span = {PLAIN: "forecast.game", Format(2): "forecast.set"}.get(played_in, usual)
    return words(
        span, first_to=played_in.first_to, format=text.match_format(played_in, words)
    ), text.lines(
        [
            words("forecast.chance", player=player, chance=chance),
            words("forecast.likeliest", won=won, lost=lost) if played_in != PLAIN else None,
            words("forecast.change", change=outlook.expected_change),
            words("forecast.rough") if outlook.is_rough else None,
        ]
    )
