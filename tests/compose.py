"""What real Compose makes of docs/deploy/compose.yaml. Its `config` needs no container engine."""

import re
import shutil
import subprocess
from pathlib import Path

import yaml

from tests.loopback.server import TOKEN

ROOT = Path(__file__).parents[1]
# Lines of .env.example, as a host might rewrite them.
_EDITS = {
    "DISCORD_TOKEN": f'DISCORD_TOKEN="{TOKEN}"',
    "CHALLONGE_USERNAME": "export CHALLONGE_USERNAME=ぷよ部  ",
    "CHALLONGE_API_KEY": "CHALLONGE_API_KEY='made$up #key'",
    "STARTGG_TOKEN": 'STARTGG_TOKEN=""',
    "PUYORANK_DATABASE": "PUYORANK_DATABASE=./ladder/puyorank.db",
    "PUYORANK_BACKUPS_KEPT": "PUYORANK_BACKUPS_KEPT = 7  # a week",
    "PUYORANK_PRIVACY_URL": "PUYORANK_PRIVACY_URL=https://example.org/rules#privacy",
    "PUYORANK_IDLE_SECONDS": "# PUYORANK_IDLE_SECONDS=5",
}


def clone(folder):
    """Copy the project to `folder`, with a .env in place of the developer's own."""
    unwanted = shutil.ignore_patterns(".*", "__pycache__", "*.db*", "backups", "tests")
    shutil.copytree(ROOT, folder, ignore=unwanted)
    shutil.copy(ROOT / ".dockerignore", folder)
    example = (ROOT / ".env.example").read_text(encoding="utf-8").splitlines()
    lines = [_EDITS.get(line.partition("=")[0], line) for line in example]
    # With the byte order mark and line ends of a Windows editor.
    (folder / ".env").write_text("\n".join(lines), encoding="utf-8-sig", newline="\r\n")
    return folder


def resolve(folder):
    command = ["docker-compose", "-f", "docs/deploy/compose.yaml", "config"]
    printed = subprocess.check_output(command, cwd=folder, encoding="utf-8")
    # Compose doubles each dollar sign that it prints.
    return yaml.safe_load(printed.replace("$$", "$"))


def stop_seconds(service):
    """Compose 1 prints 90s, and later ones 1m30s."""
    minutes, seconds = re.fullmatch(r"(?:(\d+)m)?(\d+)s", service["stop_grace_period"]).groups(0)
    return 60 * int(minutes) + int(seconds)
