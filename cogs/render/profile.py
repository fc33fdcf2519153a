"""A player's profile as text."""

from bot.store.players.records import Player
from bot.text.i18n import Words
from cogs.render import text


def about(player: Player, words: Words) -> str:
    """Write a player's in-game name, X handle and comment. Empty if there are none."""
    handle = player.x_handle
    return text.lines(
        [
            player.game_name and words("profile.game_name", name=text.plain(player.game_name)),
            handle and words("profile.x", handle=text.plain(handle), url=f"https://x.com/{handle}"),
            player.comment and f"> {text.plain(player.comment)}",
        ]
    )
