"""Attaching files within a server's size limit."""

import asyncio

from bot.errors import UserError
from bot.files.export import zipped
from cogs.core.call import Call
from cogs.render.reply import Reply

# Discord takes 25 MiB in one request, whatever a server's limit. The message needs some of that.
_MOST_IN_A_REQUEST = 25 * 2**20 - 2**17


def size_limit(call: Call) -> int:
    """Give the number of bytes that the files of one reply may come to."""
    return min(call.interaction.filesize_limit, _MOST_IN_A_REQUEST)


async def fitted(call: Call, files: dict[str, bytes]) -> dict[str, bytes]:
    """Return the files as they are, or as one zip if they are too big for that."""
    limit = size_limit(call)
    if sum(map(len, files.values())) <= limit:
        return files
    packed = await asyncio.to_thread(zipped, files)
    if len(packed) > limit:
        raise UserError("export.too_big", megabytes=limit // 2**20)
    return {"puyorank.zip": packed}


async def send(call: Call, message: str, files: dict[str, bytes]) -> None:
    """Reply with files, zipped if need be."""
    await call.send(Reply(message, files=await fitted(call, files)))
