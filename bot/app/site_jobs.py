"""The functions that build sites in a worker, kept apart so that it need not load discord.py."""

from datetime import datetime
from pathlib import Path

from bot.store.sqlite.db import Db


async def refresh(db: Db, server_id: int, path: Path, now: datetime) -> int:
    """Bring a site's folder up to date, and count the files written."""
    from bot.site import building  # loads Jinja2 and fonts, which only a worker may do

    return await building.refresh(db, server_id, path, now)


async def as_zip(db: Db, server_id: int, now: datetime) -> bytes:
    """Build a site as a zip."""
    from bot.site import building

    return await building.as_zip(db, server_id, now)
