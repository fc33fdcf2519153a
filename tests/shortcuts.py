"""Work that every simulated server would repeat with the same result, done once or left out."""

import json
from contextlib import ExitStack, contextmanager
from functools import cache, wraps
from importlib.machinery import SourceFileLoader
from unittest.mock import patch

from discord import app_commands

from bot.store.sqlite import db
from bot.store.sqlite.store import open_store

_made = {}


async def create_database(path, now):
    """Put an empty database of the newest format at `path`, as a copy of the first one made."""
    if "database" not in _made:
        async with open_store(path, now):
            pass
        _made["database"] = path.read_bytes()
    path.touch(0o600)
    path.write_bytes(_made["database"])


@contextmanager
def shortcuts():
    """Skip waiting for the disk, and compile each cog and translate each command only once."""
    pragmas = (*db._WRITER_PRAGMAS, "synchronous = OFF")
    with ExitStack() as patches:
        patches.enter_context(patch.object(db, "_WRITER_PRAGMAS", pragmas))
        patches.enter_context(patch.object(SourceFileLoader, "source_to_code", _compiled))
        for kind in (app_commands.Command, app_commands.Group):
            translate = _remembered(kind.get_translated_payload)
            patches.enter_context(patch.object(kind, "get_translated_payload", translate))
        yield


@staticmethod
@cache
def _compiled(source, path, *_):
    # discord.py runs a cog's module anew for each bot, and some machines keep no .pyc files.
    return compile(source, path, "exec", dont_inherit=True)


def _remembered(translate):
    @wraps(translate)
    async def remembering(command, tree, translator):
        key = command.qualified_name, json.dumps(command.to_dict(tree))
        if key not in _made:
            _made[key] = json.dumps(await translate(command, tree, translator))
        return json.loads(_made[key])

    return remembering
