"""`puyorank run`: connect to Discord and run the bot."""

import click

from bot.app.config import Settings
from bot.cli.verbs import with_settings
from bot.text.i18n import Words


@click.command()
@with_settings
async def run(words: Words, settings: Settings) -> None:
    from bot.app.service import serve

    await serve(settings)
