"""Fetching the brackets whose addresses a verb was given in place of files."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager

from rich.console import Console
from rich.progress import Progress

from bot import progress
from bot.app.config import load_settings
from bot.files.services.addresses import Address
from bot.files.services.fetcher import Fetcher
from bot.text.i18n import Words


async def fetch_all(addresses: Iterable[Address], words: Words) -> dict[Address, bytes]:
    """Fetch each bracket once, with the operator's keys."""
    fetcher = Fetcher(load_settings().keys)
    wanted = dict.fromkeys(addresses)
    for address in wanted:
        fetcher.require_key(address)
    fetched = {}
    for address in wanted:
        with _bar(words("services.fetching", service=address.service.value)):
            _, fetched[address] = await fetcher.fetch(address)
    return fetched


@contextmanager
def _bar(label: str) -> Iterator[None]:
    """Show what is given to `bot.progress.report` as a bar on stderr."""
    with Progress(console=Console(stderr=True), transient=True) as bar:
        task = bar.add_task(label, total=None)
        token = progress.listener.set(
            lambda done, total: bar.update(task, completed=done, total=total)
        )
        try:
            yield
        finally:
            progress.listener.reset(token)
