import pytest

from tests.loopback.launcher import running
from tests.loopback.server import Discord


@pytest.fixture
async def discord():
    async with Discord() as server:
        yield server


@pytest.fixture
def guild(discord):
    return discord.guilds[0]


@pytest.fixture
def alice(guild):
    return guild.member("alice")


@pytest.fixture
def bob(guild):
    return guild.member("bob")


@pytest.fixture
async def bot(discord, tmp_path):
    async with running(discord, tmp_path) as process:
        yield process
