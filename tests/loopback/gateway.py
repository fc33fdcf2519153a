"""The gateway: one shard, whose session can be resumed."""

import asyncio
from contextlib import suppress

from aiohttp import web
from discord.gateway import DiscordWebSocket as Op

from tests.loopback import payloads


class Gateway:
    def __init__(self, guilds):
        self.identifies = []
        self.resumes = 0
        self._guilds = guilds
        self._socket = None
        self._events = []

    async def serve(self, request):
        socket = web.WebSocketResponse()
        await socket.prepare(request)
        await socket.send_json({"op": Op.HELLO, "d": {"heartbeat_interval": 41_250}})
        async for frame in socket:
            if frame.type is web.WSMsgType.TEXT:
                await self._receive(socket, frame.json(), f"ws://{request.host}/gateway")
        return socket

    async def dispatch(self, name, data):
        """An event that finds the bot away waits for it to resume."""
        event = {"op": Op.DISPATCH, "t": name, "s": len(self._events) + 1, "d": data}
        self._events.append(event)
        if self._socket is not None:
            with suppress(ConnectionError):
                await self._socket.send_json(event)

    async def drop(self, code=4000):
        socket, self._socket = self._socket, None
        if socket is not None:
            await socket.close(code=code)

    async def _receive(self, socket, frame, url):
        if frame["op"] == Op.HEARTBEAT:
            # An answer in no time at all makes discord.py think that it is a whole beat behind.
            await asyncio.sleep(0.01)
            with suppress(ConnectionError):
                await socket.send_json({"op": Op.HEARTBEAT_ACK})
        elif frame["op"] == Op.IDENTIFY:
            await self._begin_session(socket, url)
            self.identifies.append(frame["d"])
        elif frame["op"] == Op.REQUEST_MEMBERS:
            nobody = {"members": [], "chunk_index": 0, "chunk_count": 1}
            asked = {"guild_id": str(frame["d"]["guild_id"]), "nonce": frame["d"]["nonce"]}
            await self.dispatch("GUILD_MEMBERS_CHUNK", nobody | asked)
        elif frame["op"] == Op.RESUME:
            self._socket = socket
            for missed in self._events[frame["d"]["seq"] :]:
                await socket.send_json(missed)
            await self.dispatch("RESUMED", {})
            self.resumes += 1

    async def _begin_session(self, socket, url):
        self._socket, self._events = socket, []
        ready = {
            "user": payloads.BOT,
            "session_id": "session",
            "resume_gateway_url": url,
            "shard": [0, 1],
            "guilds": [{"id": str(guild.id), "unavailable": True} for guild in self._guilds],
        }
        await self.dispatch("READY", ready)
        for guild in self._guilds:
            await self.dispatch("GUILD_CREATE", payloads.guild(guild))
