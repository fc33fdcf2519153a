"""How a forecast is worded."""

from bot.league.standings.simulating import Outlook
from bot.text.i18n import Words
from cogs.render import text


def show(outlook: Outlook, player: str, first_to: int, words: Words) -> tuple[str, str]:
    """Word a forecast as an embed field, from `player`'s side."""
    # Nothing is certain, so nothing is shown as 0% or 100%.
    chance = min(max(outlook.win_chance, 0.01), 0.99)
    won, lost = outlook.likeliest
    span = {1: "forecast.game", 2: "forecast.set"}.get(first_to, "forecast.race")
    return words(span, first_to=first_to), text.lines(
        [
            words("forecast.chance", player=player, chance=chance),
            words("forecast.likeliest", won=won, lost=lost) if first_to > 1 else None,
            words("forecast.change", change=outlook.expected_change),
            words("forecast.rough") if outlook.is_rough else None,
        ]
    )
