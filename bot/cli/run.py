"""puyorank run."""

import click

from bot.cli.verbs import with_settings
from bot.config import Settings
from bot.i18n import Words


@click.command()
@with_settings
async def run(words: Words, settings: Settings) -> None:
    """Run the bot, as set up in .env."""
    from bot.service import serve

    await serve(settings)
