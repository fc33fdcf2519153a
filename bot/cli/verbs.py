"""What the verbs that use the database share."""

import asyncio
from collections.abc import Callable, Coroutine
from contextlib import AbstractAsyncContextManager
from datetime import UTC, datetime
from functools import wraps
from typing import Any, Concatenate, ParamSpec

import click

from bot.app.config import Settings, load_settings
from bot.errors import UserError
from bot.store.sqlite.store import Store, open_store
from bot.text.i18n import Words

P = ParamSpec("P")

SERVER_ID = click.IntRange(1, 2**63 - 1)


def with_settings(
    verb: Callable[Concatenate[Words, Settings, P], Coroutine[Any, Any, None]],
) -> Callable[P, None]:
    """Make an async verb run with the language and the operator's settings."""

    @wraps(verb)
    def run(*args: P.args, **kwargs: P.kwargs) -> None:
        asyncio.run(verb(click.get_current_context().obj, load_settings(), *args, **kwargs))

    return run


def open_existing(settings: Settings) -> AbstractAsyncContextManager[Store]:
    """Open the database for writing, refusing to create one."""
    path = settings.puyorank_database
    if not path.is_file():
        raise UserError("operator.no_database", path=path)
    return open_store(path, datetime.now(UTC), settings.puyorank_backups_kept)
