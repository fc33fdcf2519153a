"""The puyorank command. Verbs import what they need when they run, so that --help is instant."""

import sys
from typing import Any

import click

from bot.errors import UserError
from bot.i18n import LANGUAGES, Words


class _Verbs(click.Group):
    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except UserError as error:
            click.echo(ctx.obj(error.key, **error.values), err=True)
            sys.exit(1)


@click.group(cls=_Verbs)
@click.version_option(package_name="puyorank")
@click.option(
    "--lang",
    type=click.Choice(LANGUAGES),
    default="en",
    envvar="PUYORANK_LANG",
    help="Language of messages.",
)
@click.pass_context
def main(ctx: click.Context, lang: str) -> None:
    """A Discord ladder bot for Puyo Puyo and other one-on-one games."""
    ctx.obj = Words(lang)
