"""Taking measurements, and printing them."""

import asyncio
import math
import re
from collections import defaultdict
from contextlib import asynccontextmanager, suppress

import psutil

from bot.text.i18n import catalogue
from tests.loopback.waiting import until

# The buttons that agree to a warning.
_AGREEMENTS = ("button.go_ahead", "button.count_once")


class Stopwatch:
    """Times from an interaction leaving the gateway to the request that carries its reply."""

    def __init__(self):
        self.seconds = defaultdict(list)

    async def slash(self, member, path, /, *, says=None, note="", **options):
        return await self.time(f"/{path} {note}".strip(), member.slash(path, **options), says)

    async def insist(self, member, path, /, *, says=None, note="", **options):
        """For a command that asks first in some leagues. The question gets a row of its own."""
        name, exchange = f"/{path} {note}".strip(), await member.slash(path, **options)
        first = await exchange.reply()
        for key in _AGREEMENTS:
            if catalogue("en")[key] in first.buttons:
                await self._record(f"{name} (asks first)", exchange)
                done = says or "mod.moved"
                return await self.click(member, first, key, says=done, note=f"after {name}")
        return await self._record(name, exchange, says)

    async def click(self, member, message, label_key, *, says=None, note="", **values):
        label = catalogue("en")[label_key].format(**values)
        assert label in message.buttons, f"No {label} among {[*message.buttons]} on {message.text}"
        custom_id = message.buttons[label]
        name = f"[{label}] {custom_id.partition(':')[0]} {note}".strip()
        return await self.time(name, member.press(message, custom_id), says)

    async def time(self, name, action, says=None):
        return await self._record(name, await action, says)

    async def _record(self, name, exchange, says=None):
        reply = await outcome(exchange, says)
        self.seconds[name].append(reply.arrived - exchange.sent)
        return reply

    def show(self):
        """Print the rows gathered since the last time."""
        for name, seconds in self.seconds.items():
            print_row(name, len(seconds), ms(percentile(seconds, 50)), ms(percentile(seconds, 99)))
        self.seconds.clear()


async def outcome(exchange, says=None):
    """The final reply. A refusal is quick, so one that passed for an answer would flatter.

    Refusals are bare text, so where the answer is too, `says` lists the keys that it may have.
    """
    reply = await exchange.reply()
    parts = ("embeds", "components", "choices")
    answered = _says(reply, says) if says else reply.files or any(map(reply.payload.get, parts))
    assert answered, f"{exchange.payload['data']} was answered with {reply.text}"
    return reply


async def posted(guild, label_key, seen=0):
    """The first of the bot's posts, after those `seen`, that has this button."""
    label = catalogue("en")[label_key]
    return await until(lambda: next((it for it in guild.posts[seen:] if label in it.buttons), None))


def _says(reply, keys):
    content = reply.content.replace("`", "")
    return any(
        all(phrase in content for phrase in re.split(r"\{.*?\}|`", catalogue("en")[key]))
        for key in keys.split()
    )


@asynccontextmanager
async def sampling(measure, pause):
    """Yields a list that fills with the results of `measure` until the block ends."""
    samples, ended = [], False

    async def sample():
        while not ended:
            samples.append(await measure())
            await asyncio.sleep(pause)

    task = asyncio.create_task(sample())
    try:
        yield samples
        ended = True
        await task
    finally:
        task.cancel()


def watching_memory():
    """Of all the processes that the benchmark has started, together."""
    return sampling(lambda: asyncio.to_thread(_megabytes_of_children), 0.1)


def megabytes(pid):
    """Resident memory. In a sum, libraries that processes share count once for each."""
    with suppress(psutil.NoSuchProcess):
        return psutil.Process(pid).memory_info().rss / 10**6
    return 0


def _megabytes_of_children():
    return sum(megabytes(child.pid) for child in psutil.Process().children(recursive=True))


def percentile(values, percent):
    """By nearest rank, so the p99 of fewer than 100 values is their maximum."""
    return sorted(values)[math.ceil(len(values) * percent / 100) - 1]


def ms(seconds):
    return f"{seconds * 1000:,.1f}"


def print_heading(*names):
    print_row(*names)
    print_row(*["---"] * len(names))


def print_row(first, *cells):
    print(f"| {first:<42} |", *(f"{cell:>10} |" for cell in cells), flush=True)


def print_target(name, measured, most, unit, note=""):
    verdict = "yes" if measured <= most else "NO"
    print_row(name, f"{measured:,.1f} {unit}", f"{most:,} {unit}", verdict, note)
