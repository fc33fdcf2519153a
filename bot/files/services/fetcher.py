"""Fetching a bracket by its address."""

import asyncio
from collections.abc import AsyncIterator, Mapping
from contextlib import asynccontextmanager

from pydantic import ValidationError

from bot.errors import UserError
from bot.files.services import challonge, startgg
from bot.files.services.addresses import Address, Service
from bot.files.services.connection import HOSTS, ApiConnection, connect
from bot.files.services.keys import Keys
from bot.files.services.pace import Pace, Timer

# Discord lets a command be answered for 15 minutes.
FETCH_SECONDS = 600.0


class Fetcher:
    """A client of both services. A process keeps one, so that all share start.gg's rate limit.

    Every failure is a UserError that names its cause, and no part of a bracket is returned.
    """

    def __init__(
        self, keys: Keys, hosts: Mapping[Service, str] = HOSTS, timer: Timer | None = None
    ) -> None:
        self._keys = keys
        self._hosts = hosts
        self._pace = Pace(startgg.REQUESTS_A_MINUTE, timer or Timer())

    def require_key(self, address: Address) -> None:
        """Raise a UserError if the operator has set no key for an address's service."""
        self._keys.require(address.service)

    async def events(self, address: Address) -> list[Address]:
        """List the singles events that an address may mean: at least one.

        Only a whole start.gg tournament needs a request, or can have several.
        """
        self.require_key(address)
        if address.service is Service.CHALLONGE or address.event:
            return [address]
        async with self._connect(address) as connection:
            return await startgg.Client(connection, self._pace).events()

    async def fetch(self, address: Address) -> tuple[str, bytes]:
        """Fetch one event as a file's name and contents. Of several, ask which is meant."""
        event, *others = await self.events(address)
        if others:
            listing = "\n".join(f"{it.url} ({it.name})" for it in (event, *others))
            raise UserError("services.several_events", events=listing)
        async with self._connect(event) as connection:
            if event.service is Service.CHALLONGE:
                return event.file_name, await challonge.download(connection)
            return event.file_name, await startgg.Client(connection, self._pace).download()

    @asynccontextmanager
    async def _connect(self, address: Address) -> AsyncIterator[ApiConnection]:
        async with connect(address, self._keys, self._hosts) as connection:
            try:
                async with asyncio.timeout(FETCH_SECONDS):
                    yield connection
            except TimeoutError:
                raise connection.error("services.slow") from None
            except ValidationError:
                raise connection.error("services.strange") from None
