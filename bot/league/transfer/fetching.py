"""Turning the addresses given to /admin import into the files of an upload."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import dataclass, replace

from bot.errors import UserError
from bot.files.limits import MAX_JSON_BYTES
from bot.files.services.addresses import Address, Service
from bot.files.services.fetcher import FETCH_SECONDS, Fetcher
from bot.league.request import Request
from bot.league.transfer import challonge_quota
from bot.league.transfer.uploading import Options, Upload, UploadedFile
from bot.store.sqlite.store import Store

# With the time to fetch, this is within the 15 minutes that Discord allows for an answer.
_LISTING_SECONDS = 180


@dataclass(frozen=True, slots=True)
class WantedBrackets:
    """The brackets to import into a ladder. Each is a list of the events that it may mean."""

    ladder_id: int
    options: Options
    brackets: list[list[Address]]

    @property
    def undecided(self) -> list[Address]:
        """List the events of the first tournament that has several, if any has."""
        return next((events for events in self.brackets if len(events) > 1), [])

    def choosing(self, position: int) -> "WantedBrackets":
        """Settle on one of the `undecided` events."""
        offered = self.undecided
        chosen = [offered[position]]
        return replace(self, brackets=[chosen if it == offered else it for it in self.brackets])


class Downloads:
    """Fetches brackets for servers, which share the bot's keys and so the services' limits."""

    def __init__(self, store: Store, fetcher: Fetcher) -> None:
        self._store = store
        self._fetcher = fetcher
        self._busy_servers: set[int] = set()

    async def events(self, request: Request, addresses: list[Address]) -> list[list[Address]]:
        """List the events that each address may mean."""
        for address in addresses:
            self._fetcher.require_key(address)
        async with self._turn(request, _LISTING_SECONDS):
            return [await self._fetcher.events(address) for address in addresses]

    async def upload(self, request: Request, wanted: WantedBrackets) -> Upload:
        """Fetch every bracket, once each has a single event. If one fails, none is returned."""
        events = list(dict.fromkeys(event for [event] in wanted.brackets))
        if at_challonge := sum(it.service is Service.CHALLONGE for it in events):
            await challonge_quota.require_room(self._store.reader, request, at_challonge)
        files = []
        async with self._turn(request, FETCH_SECONDS):
            for event in events:
                if event.service is Service.CHALLONGE:
                    await challonge_quota.spend(self._store, request)
                files.append(UploadedFile(*await self._fetcher.fetch(event)))
                if sum(len(file.data) for file in files) > MAX_JSON_BYTES:
                    raise UserError("fetching.too_big", megabytes=MAX_JSON_BYTES // 2**20)
        return Upload(files, wanted.options)

    @asynccontextmanager
    async def _turn(self, request: Request, seconds: float) -> AsyncIterator[None]:
        """Allow a server one download at a time, so that it cannot crowd the others out."""
        if request.server_id in self._busy_servers:
            raise UserError("fetching.busy")
        self._busy_servers.add(request.server_id)
        try:
            async with asyncio.timeout(seconds):
                yield
        except TimeoutError:
            raise UserError("fetching.slow", minutes=round(seconds / 60)) from None
        finally:
            self._busy_servers.remove(request.server_id)
