import signal

import psutil
import pytest

from tests import leagues
from tests.loopback import seeding
from tests.loopback.launcher import puyorank, query, running
from tests.loopback.waiting import until
from tests.process.locking import database_locked

pytestmark = pytest.mark.slow

PNG = b"\x89PNG"


@pytest.fixture
async def busy_bot(discord, tmp_path, guild):
    """One that has computed a World Ranking and drawn it, so both workers are up."""
    async with seeding.opened(discord, tmp_path) as store:
        await seeding.add_matches(store, guild, leagues.league(60, 6, days=6, end=discord.now()))
    async with running(discord, tmp_path) as bot:
        preview = await (await guild.member("admin").slash("admin announce")).reply()
        assert preview.files["chart.png"].startswith(PNG)
        yield bot


def alive(processes):
    def runs(process):
        try:
            return process.status() != psutil.STATUS_ZOMBIE
        except psutil.NoSuchProcess:
            return False

    return list(filter(runs, processes))


def heavy_libraries(process):
    loaded = " ".join(region.path for region in process.memory_maps())
    return {name for name in ("numba", "resvg_py", "uharfbuzz") if f"/{name}/" in loaded}


@pytest.mark.parametrize("number", [signal.SIGTERM, signal.SIGINT], ids=["SIGTERM", "SIGINT"])
async def test_a_signal_stops_it_cleanly_after_the_report_in_flight(
    busy_bot, tmp_path, alice, bob, number
):
    workers = busy_bot.workers()
    with database_locked(tmp_path):
        report = await alice.slash("report", opponent=bob, score="2-1")
        await until(lambda: report.deferred)
        busy_bot.signal_group(number)
        await busy_bot.logged("Stopping")
        assert alive(workers) == workers

    assert await busy_bot.exit_code() == 0
    assert "#61" in report.replies[0].text
    assert busy_bot.log.endswith("Stopped\n")
    await until(lambda: not alive(workers))
    assert query(tmp_path, "SELECT max(number) FROM matches") == [(61,)]
    assert (await puyorank(tmp_path, "check"))[0] == 0


@pytest.mark.skipif(not hasattr(psutil.Process, "memory_maps"), reason="no memory maps here")
async def test_only_workers_load_heavy_libraries_and_they_die_with_the_bot(busy_bot, guild):
    player, admin = guild.member("p0"), guild.member("admin")
    for member, path, options in [
        (player, "rank", {}),
        (player, "simulate", {"opponent": "p1", "format": "ft10"}),
        (player, "leaderboard", {"system": "world"}),
        (admin, "admin tune", {}),
        (admin, "admin export", {}),
    ]:
        await (await member.slash(path, **options)).reply()
    workers = busy_bot.workers()

    assert heavy_libraries(psutil.Process(busy_bot.process.pid)) == set()
    # So small a league is ranked without numba.
    assert set().union(*map(heavy_libraries, workers)) == {"resvg_py", "uharfbuzz"}

    await busy_bot.stop(signal.SIGKILL)
    await until(lambda: not alive(workers))
