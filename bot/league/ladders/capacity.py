"""Keeping a server within its quotas. Only growth is refused, and never a single match."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import get_args

from bot.errors import UserError
from bot.league.request import Request
from bot.notes import Note
from bot.store.ladders import holdings
from bot.store.ladders.holdings import Holding
from bot.store.sqlite.db import Db


async def require_room(db: Db, request: Request, holding: Holding, adding: int = 1) -> None:
    """Refuse an addition that would take a server over one of its quotas."""
    if adding:
        held = await holdings.count(db, request.server_id, holding)
        _check(request, holding, held, held + adding)


@asynccontextmanager
async def within_quotas(db: Db, request: Request) -> AsyncIterator[None]:
    """Guard a block of writes, refusing them if they take a server over a quota."""
    before = {each: await holdings.count(db, request.server_id, each) for each in get_args(Holding)}
    yield
    for holding, held in before.items():
        _check(request, holding, held, await holdings.count(db, request.server_id, holding))


def _check(request: Request, holding: Holding, before: int, after: int) -> None:
    limit: int = getattr(request.quotas, holding)
    if after > max(before, limit):
        things = Note(f"quota.{holding}")
        raise UserError("quota.full", things=things, limit=limit, held=before, added=after - before)
