"""puyorank as a user installs it, away from the checkout.

PUYORANK_INSTALLS=all tries a wheel and a git URL, each with pip and with `uv tool install`.
"""

import os
import shutil
import subprocess
import sys
from itertools import product
from pathlib import Path

import pytest

from tests.loopback.launcher import puyorank, running
from tests.loopback.server import Discord

ROOT = Path(__file__).resolve().parents[1]
SAMPLE = ROOT / "tests" / "samples" / "clean.csv"
DEMO_LINES = "/report @bob 2-1\n/rank\n"

pytestmark = [pytest.mark.slow, pytest.mark.skipif(not shutil.which("uv"), reason="needs uv")]


def call(*command, **settings):
    done = subprocess.run(command, env=os.environ | settings, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr


def wheel(folder):
    call("uv", "build", "--wheel", "--out-dir", folder / "dist", ROOT)
    [built] = folder.glob("dist/*.whl")
    return built.as_uri()


def git_url(folder):
    """This installs the last commit, not the working tree. pip insists on a host in the URL."""
    return ROOT.as_uri().replace("file://", "git+file://localhost")


def uv_tool(folder, requirement):
    places = {"UV_TOOL_DIR": str(folder / "tools"), "UV_TOOL_BIN_DIR": str(folder / "bin")}
    call("uv", "tool", "install", "--python", sys.executable, requirement, **places)
    return folder / "tools" / "puyorank" / "bin"


def pip(folder, requirement):
    call(sys.executable, "-m", "venv", folder / "venv")
    call(folder / "venv" / "bin" / "pip", "install", requirement)
    return folder / "venv" / "bin"


WAYS = list(product([wheel, git_url], [uv_tool, pip]))


@pytest.mark.parametrize(
    ("source", "install"), WAYS if os.environ.get("PUYORANK_INSTALLS") == "all" else WAYS[:1]
)
async def test_an_installed_copy_works(tmp_path, source, install):
    url = source(tmp_path)
    scripts = install(tmp_path, f"puyorank @ {url}")
    command = scripts / "puyorank"

    code, table = await puyorank(tmp_path, "rank", SAMPLE, "--format", "csv", command=command)
    assert code == 0 and table.startswith("rank,player,lower,rating,upper,matches")

    code, _ = await puyorank(tmp_path, "site", "www", "--file", SAMPLE, command=command)
    assert code == 0 and "ゆうた" in (tmp_path / "www" / "ja" / "index.html").read_text("utf-8")
    assert (tmp_path / "www" / "site.css").is_file()

    await check_run(tmp_path, scripts / "python")

    code, advice = await puyorank(tmp_path, "demo", command=command)
    assert code == 1 and "[demo]" in advice and "Traceback" not in advice

    install(tmp_path, f"puyorank[demo] @ {url}")
    code, screen = await puyorank(
        tmp_path, "demo", "--lang", "ja", "--empty", command=command, typed=DEMO_LINES
    )
    assert code == 0 and "ぷよパーク" in screen and "chart.png" in screen


async def check_run(folder, python):
    """A new database needs the migrations, the sync both languages, and this chart the font."""
    async with Discord() as discord, running(discord, folder, python=python) as bot:
        aoi, bob = map(discord.guilds[0].member, ("あおい", "bob"))
        receipt = await (await aoi.slash("report", opponent=bob, score="2-1")).reply()
        card = await (await aoi.slash("rank")).reply()
        assert await bot.stop() == 0

    assert "#1" in receipt.text
    assert card.files["chart.png"].startswith(b"\x89PNG")
    for command in discord.rest.commands:
        # An entry in a member's menu has a name and no description.
        part = "description" if command.get("description") else "name"
        assert "ja" in command[f"{part}_localizations"]
