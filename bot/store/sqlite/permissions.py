"""Keeping the bot's files from the machine's other users.

It is done file by file, since a umask would also keep hosted sites from their web server.
"""

import logging
import stat
from collections.abc import Iterable
from pathlib import Path

log = logging.getLogger(__name__)

OWNER_ONLY = stat.S_IRUSR | stat.S_IWUSR
_OTHERS = stat.S_IRWXG | stat.S_IRWXO


def restrict(files: Iterable[Path]) -> None:
    """Take all access from everyone but the owner, for those of these files that exist."""
    for file in filter(Path.is_file, files):
        try:
            if (mode := file.stat().st_mode) & _OTHERS:
                file.chmod(stat.S_IMODE(mode) & ~_OTHERS)
        except OSError as error:
            log.warning("Other users may be able to read %s: %s", file, error.strerror)
