"""uv run python -m tests.benchmarks.interfaces --help"""

import asyncio
import gc
import os
import platform
import random
import secrets
import sqlite3

import click

from tests.benchmarks.interfaces import crowds, histories, pressure, targets, tour, verbs

BY_LEAGUE = {"commands": tour.measure, "pressure": pressure.measure, "verbs": verbs.measure}
BY_THEMSELVES = {"reports": crowds.sustained_reports, "weekly": crowds.weekly_posts}
PARTS = [*BY_LEAGUE, *BY_THEMSELVES, "targets"]


@click.command()
@click.option(
    "--league",
    "leagues",
    multiple=True,
    type=click.Choice(histories.NAMES),
    default=histories.NAMES,
    help="A made-up league of this many matches, or a real file. Repeatable; all by default.",
)
@click.option(
    "--part",
    "parts",
    multiple=True,
    type=click.Choice(PARTS),
    default=PARTS,
    help="Repeatable; all by default.",
)
@click.option(
    "--row",
    "rows",
    multiple=True,
    type=click.Choice(list(targets.ROWS)),
    default=list(targets.ROWS),
    help="Of the part `targets`. Repeatable; all by default.",
)
@click.option(
    "--matches",
    type=click.IntRange(min=2),
    default=100_000,
    show_default=True,
    help="How many the row `writer` imports.",
)
@click.option(
    "--seed",
    type=click.IntRange(min=0),
    default=lambda: secrets.randbelow(10**6),
    help="Of the made-up leagues; a fresh one by default.",
)
def main(leagues, parts, rows, matches, seed):
    """Time puyorank through every interface. Fails if a command, button or verb is left out."""
    print(
        f"{os.cpu_count()} cores, {platform.machine()} {platform.system()},"
        f" Python {platform.python_version()}, SQLite {sqlite3.sqlite_version}, seed {seed}"
    )
    random.seed(seed)
    chosen = [part for part in BY_LEAGUE if part in parts]
    for name in leagues if chosen else ():
        with histories.prepared(name, seed) as history:
            for part in chosen:
                print(f"\n## {part}: {history}\n", flush=True)
                run(BY_LEAGUE[part](history))
    for part in (part for part in BY_THEMSELVES if part in parts):
        print(f"\n## {part}\n", flush=True)
        run(BY_THEMSELVES[part]())
    if "targets" in parts:
        print("\n## targets\n", flush=True)
        run(targets.measure(rows, targets.Trial(seed, matches)))


def run(part):
    """The server's own pauses for garbage collection would be charged to the bot."""
    gc.disable()
    asyncio.run(part)
    gc.collect()


main()
