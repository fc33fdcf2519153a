"""Attaching files within a server's size limit."""

import asyncio

from bot.errors import UserError
from bot.files.export import zipped
from cogs.core.call import Call
from cogs.render.reply import Reply


async def fitted(call: Call, files: dict[str, bytes]) -> dict[str, bytes]:
    """Return the files as they are, or as one zip if they are too big for that."""
    limit = call.interaction.filesize_limit
    if sum(map(len, files.values())) <= limit:
        return files
    packed = await asyncio.to_thread(zipped, files)
    if len(packed) > limit:
        raise UserError("export.too_big", megabytes=limit // 2**20)
    return {"puyorank.zip": packed}


async def send(call: Call, message: str, files: dict[str, bytes]) -> None:
    """Reply with files, zipped if need be."""
    await call.send(Reply(message, files=await fitted(call, files)))
