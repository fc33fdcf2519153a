"""The files in docs/deploy, each given to the program that reads it."""

import asyncio
import configparser
import os
import shutil
import socket
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import aiohttp
import pytest

from tests.loopback.launcher import COMMAND
from tests.loopback.waiting import until

ROOT = Path(__file__).parents[1]
DEPLOY = ROOT / "docs" / "deploy"
UNIT = DEPLOY / "puyorank.service"
SITE = "0123456789ab"

pytestmark = pytest.mark.slow


def needs(program):
    return pytest.mark.skipif(not shutil.which(program), reason=f"needs {program}")


def output(*command, **options):
    done = subprocess.run(command, capture_output=True, text=True, **options)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout + done.stderr


def service():
    unit = configparser.ConfigParser()
    unit.read(UNIT)
    return unit["Service"]


@needs("systemd-analyze")
def test_systemd_accepts_the_unit(tmp_path):
    copy = tmp_path / UNIT.name
    copy.write_text(UNIT.read_text().replace("/opt/puyorank/bin/puyorank", str(COMMAND)))
    # A misspelt setting is only a warning, which names the file.
    assert UNIT.name not in output("systemd-analyze", "verify", copy)
    assert service()["OOMPolicy"] == "continue"


@pytest.fixture
def sites():
    """A site written under the unit's umask. pytest's own folders are closed to other users."""
    with TemporaryDirectory() as name:
        folder = Path(name)
        folder.chmod(0o750)
        sample = ROOT / "tests" / "samples" / "clean.csv"
        output(
            COMMAND, "site", SITE, "--file", sample, cwd=folder, umask=int(service()["UMask"], 8)
        )
        yield folder


@pytest.fixture
async def nginx(sites, tmp_path):
    """Its address. Started by root, it reads as another user in the sites' group."""
    import grp  # Windows has none.

    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    block = (DEPLOY / "nginx.conf").read_text().replace("/srv/puyorank", str(sites))
    kinds = ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
    folders = "".join(f"{kind}_temp_path {tmp_path / kind};" for kind in kinds)
    config, pid = tmp_path / "nginx.conf", tmp_path / "nginx.pid"
    config.write_text(
        f"daemon off; pid {pid}; user nobody {grp.getgrgid(os.getgid()).gr_name}; events {{}}"
        f"http {{ access_log off; {folders} server {{ listen 127.0.0.1:{port};\n{block} }} }}"
    )
    process = await asyncio.create_subprocess_exec("nginx", "-e", "stderr", "-c", config)
    await until(lambda: pid.exists() or process.returncode is not None)
    yield f"http://127.0.0.1:{port}"
    process.terminate()
    await process.wait()


@needs("nginx")
async def test_nginx_serves_a_site(nginx, sites):
    async with aiohttp.ClientSession(nginx) as session:
        for path, status, file, kind in [
            ("", 200, "index.html", "text/html"),
            ("site.css", 200, "site.css", "text/css"),
            ("results.csv", 200, "results.csv", "text/csv"),
            ("players/gone.html", 404, "404.html", "text/html"),
        ]:
            reply = await session.get(f"/rankings/{SITE}/{path}")
            assert (reply.status, reply.content_type) == (status, kind)
            assert reply.headers["Content-Encoding"] == "gzip"
            assert await reply.read() == (sites / SITE / file).read_bytes()
            assert status == 404 or reply.headers["Cache-Control"] == "no-cache"

        for path, status in [("", 403), ("ffffffffffff/", 404)]:
            reply = await session.get(f"/rankings/{path}")
            assert reply.status == status and SITE not in await reply.text()


@needs("git")
@pytest.mark.skipif(sys.platform == "win32", reason="needs sh")
def test_the_pages_script_needs_no_git_identity_and_keeps_no_history(tmp_path):
    remote, folder = tmp_path / "remote.git", tmp_path / "the sites"
    (tmp_path / ".gitconfig").write_text("[user]\nuseConfigOnly = true\n")
    bare = {"PATH": os.environ["PATH"], "HOME": str(tmp_path), "GIT_CONFIG_NOSYSTEM": "1"}
    output("git", "init", "--bare", remote, env=bare)
    folder.mkdir()
    for name in ("old.html", "new.html"):
        (folder / name).write_text(name)
        output(DEPLOY / "publish-pages.sh", folder, remote, env=bare)
        (folder / name).unlink()

    files = output("git", "ls-tree", "--name-only", "pages", cwd=remote, env=bare)
    assert files.split() == [".nojekyll", "new.html"]
    assert output("git", "rev-list", "--count", "pages", cwd=remote, env=bare) == "1\n"
