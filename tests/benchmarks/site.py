"""Times the site's build and its refresh after one report, on a made-up league and a real one.

uv run python -m tests.benchmarks.site [MATCHES] [PLAYERS]
"""

import asyncio
import gzip
import random
import sys
import tempfile
import time
from datetime import timedelta
from pathlib import Path
from subprocess import DEVNULL

from bot.site import building
from bot.store.sqlite.store import snapshot
from tests.club import A_WEDNESDAY, open_club
from tests.shared_data import SHARED

PUYO = SHARED / "data" / "puyo-matches.csv"


def made_up_rows(matches, players, chance):
    skills = [chance.lognormvariate(0, 0.6) for _ in range(players)]
    for number in range(matches):
        one, two = chance.sample(range(players), 2)
        wins = sum(chance.random() < skills[one] / (skills[one] + skills[two]) for _ in range(9))
        moment = A_WEDNESDAY - timedelta(days=1000) * (1 - number / matches)
        yield f"{moment:%Y-%m-%d %H:%M},p{one},p{two},{wins}-{9 - wins}"


async def timed_refresh(club, folder, label):
    start, cpu = time.perf_counter(), time.process_time()
    async with snapshot(club.database) as db:
        written = await building.refresh(db, club.guild.handle.id, folder, club.sandbox.env.now())
    took, cpu = time.perf_counter() - start, time.process_time() - cpu
    print(f"{label}: {took:.1f} s, {cpu:.1f} s of CPU, {written:,} files written")


async def measure(scratch, file, reporting):
    scratch.mkdir()
    async with open_club(scratch) as club:
        await club.load(file)
        await club.wait("10m")
        await timed_refresh(club, scratch / "site", "Build")
        await club("admin", f"/mod report {reporting} 5-4", "wait 2m")
        await timed_refresh(club, scratch / "site", "Refresh after one report")
        await club("admin", "wait 1d", f"/mod report {reporting} 5-4", "wait 2m")
        await timed_refresh(club, scratch / "site", "The same on a new day")
    front = gzip.compress((scratch / "site" / "index.html").read_bytes())
    print(f"Front page: {len(front) / 1000:.0f} KB compressed")
    command = [Path(sys.executable).with_name("puyorank"), "site", scratch / "own", "--file", file]
    start = time.perf_counter()
    process = await asyncio.create_subprocess_exec(*command, stdout=DEVNULL, stderr=DEVNULL)
    assert await process.wait() == 0
    print(f"puyorank site --file: {time.perf_counter() - start:.1f} s")


async def main(scratch, matches=100_000, players=5000):
    if PUYO.exists():
        print("Puyo Puyo")
        await measure(scratch / "real", PUYO, "momoken delta")
    seed = random.randrange(10**6)
    print(f"{matches:,} matches, {players:,} players, seed {seed}")
    rows = made_up_rows(matches, players, random.Random(seed))
    (scratch / "league.csv").write_text("\n".join(["date,player1,player2,score", *rows]))
    await measure(scratch / "made-up", scratch / "league.csv", "p0 p1")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as temporary:
        asyncio.run(main(Path(temporary), *map(int, sys.argv[1:])))
