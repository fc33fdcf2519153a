"""The container image, once .ci/build-image has built it. PUYORANK_IMAGE gives its name."""

import asyncio
import json
import os
import shlex
import signal
import subprocess

import pytest

from tests import leagues
from tests.loopback import seeding
from tests.loopback.launcher import query, running

IMAGE = os.environ.get("PUYORANK_IMAGE")
USER = 10001
SETTINGS = ("DISCORD_TOKEN", "LOOPBACK_PORT", "LOOPBACK_SECONDS_AHEAD")

pytestmark = [pytest.mark.slow, pytest.mark.skipif(not IMAGE, reason="needs PUYORANK_IMAGE")]


def buildah(*arguments):
    return subprocess.check_output(["buildah", *arguments], text=True).strip()


@pytest.fixture
def container(monkeypatch):
    monkeypatch.setenv("BUILDAH_ISOLATION", "chroot")
    monkeypatch.setenv("STORAGE_DRIVER", "vfs")
    name = buildah("from", "--pull-never", IMAGE)
    yield name
    buildah("rm", name)


async def test_the_image_runs_the_bot(container, discord, guild, alice, bob, tmp_path):
    config = json.loads(buildah("inspect", container))["Docker"]["config"]
    assert config["Entrypoint"] + config["Cmd"] == ["puyorank", "run"]
    assert list(config["Volumes"]) == [config["WorkingDir"]] == ["/data"]

    data = tmp_path / "data"
    data.mkdir()
    async with seeding.opened(discord, data) as store:
        # Enough matches to need the compiled code.
        await seeding.add_matches(
            store, guild, leagues.league(3000, 80, days=60, end=discord.now())
        )
    for path in (data, *data.rglob("*")):
        os.chown(path, USER, USER)
    # Otherwise buildah mounts an empty volume of its own in place of ours.
    buildah("config", "--volume", "/data-", container)
    run = ["run", "--volume", f"{data}:/data"]

    async def inside(*command):
        return await asyncio.to_thread(buildah, *run, container, "--", *command)

    list_cache = ("find", "/var/cache/puyorank", "-type", "f", "-printf", "%p %T@\n")
    compiled = await inside(*list_cache)
    assert ".nbc" in compiled

    python = tmp_path / "python"
    settings = " ".join(f'--env "{name}=${name}"' for name in SETTINGS)
    python.write_text(
        f'#!/bin/sh\nexec buildah {shlex.join(run)} {settings} {container} -- python "$@"\n'
    )
    python.chmod(0o755)
    health_check = config["Healthcheck"]["Test"][1:]

    async with running(discord, data, python=python) as bot:
        process = next(each for each in bot.workers() if each.name() == "python")
        try:
            await bot.ready()
            assert process.uids().effective == USER
            receipt = await (await alice.slash("report", opponent=bob, score="2-1")).reply()
            assert "#3001" in receipt.text
            preview = await (await guild.member("admin").slash("admin announce")).reply()
            assert preview.files["chart.png"].startswith(b"\x89PNG")
            await inside(*health_check)
        finally:
            # As an engine does: to the container's first process alone.
            process.send_signal(signal.SIGTERM)
        assert await bot.exit_code() == 0
        assert bot.log.endswith("Stopped\n")

    assert query(data, "SELECT max(number) FROM matches") == [(3001,)]
    assert await inside(*list_cache) == compiled
    with pytest.raises(subprocess.CalledProcessError):
        await inside(*health_check)
