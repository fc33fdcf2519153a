"""`puyorank demo`: try the bot in a simulated server, with no Discord account."""

from contextlib import suppress
from importlib.util import find_spec

import click

from bot.errors import UserError
from bot.text.i18n import LANGUAGES, Words


@click.command()
@click.option("--empty", is_flag=True, help="Start with no matches.")
@click.option("--lang", type=click.Choice(LANGUAGES), help="The members' language.")
@click.option("--web", is_flag=True, help="Serve a Discord-like page on loopback.")
@click.option("--site", is_flag=True, help="Publish the league's website on loopback.")
@click.pass_obj
def demo(words: Words, empty: bool, lang: str | None, web: bool, site: bool) -> None:
    if not find_spec("simcord") or (web and not find_spec("linkify_it")):
        raise UserError("demo.needs_extra", extra="web" if web else "demo")
    import asyncio

    from bot.demo import session

    words = Words(lang) if lang else words
    with suppress(KeyboardInterrupt):
        if web:
            asyncio.run(session.on_web(words, empty, site))
        else:
            session.in_terminal(words, empty, site)
