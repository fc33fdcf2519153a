import signal
from datetime import timedelta

import pytest

from tests.loopback import seeding
from tests.loopback.launcher import query, running
from tests.loopback.waiting import until

pytestmark = pytest.mark.slow


@pytest.fixture(autouse=True)
async def post_is_due(discord, tmp_path, guild):
    async with seeding.opened(discord, tmp_path) as store:
        await seeding.owe_weekly_post(store, guild)


async def run_until_recorded(discord, folder):
    async with running(discord, folder) as bot:
        await until(lambda: query(folder, "SELECT serial, sending_since FROM posts") == [(1, None)])
        assert await bot.stop() == 0


@pytest.mark.parametrize("sent", [True, False], ids=["after sending", "before sending"])
async def test_killed_around_sending_and_restarted_an_hour_later_it_posts_once(
    discord, tmp_path, guild, sent
):
    sending = discord.hang("POST", "/messages", carried_out=sent)
    async with running(discord, tmp_path) as bot:
        await until(sending.is_set)
        await bot.stop(signal.SIGKILL)
    assert len(guild.posts) == sent

    discord.ahead = timedelta(hours=1)
    await run_until_recorded(discord, tmp_path)

    assert len(guild.posts) == 1


async def test_a_post_outlasts_a_503_and_a_429(discord, tmp_path, guild):
    discord.refuse("POST", "/messages", 503)
    discord.refuse("POST", "/messages", 429)
    async with running(discord, tmp_path) as bot:
        await bot.logged("will be tried again")
        await bot.stop()
    assert not guild.posts

    discord.ahead = timedelta(minutes=2)
    await run_until_recorded(discord, tmp_path)

    assert discord.refusals == [503, 429]
    assert len(guild.posts) == 1
