"""How much memory the host, container or service has."""

from collections.abc import Iterator
from pathlib import Path, PurePosixPath

import psutil


def total_megabytes(root: Path = Path("/")) -> int:
    """Give the machine's memory, or the lowest limit on this process's control groups if less."""
    sizes = [psutil.virtual_memory().total]
    for file in _limit_files(root):
        limit = _read(file).strip()
        # Version 2 writes "max" for no limit.
        if limit.isdigit():
            sizes.append(int(limit))
    return min(sizes) // 2**20


def _limit_files(root: Path) -> Iterator[Path]:
    """List where a limit may be, for the process's own group and each one above it."""
    for line in _read(root / "proc/self/cgroup").splitlines():
        _, controllers, path = line.split(":", 2)
        if not controllers:
            mount, name = root / "sys/fs/cgroup", "memory.max"
        elif "memory" in controllers.split(","):
            mount, name = root / "sys/fs/cgroup/memory", "memory.limit_in_bytes"
        else:
            continue
        group = PurePosixPath(path.lstrip("/"))
        for each in (group, *group.parents):
            yield mount / each / name


def _read(file: Path) -> str:
    """Read a file of the kernel's. Only Linux has them, and a container sees only some."""
    try:
        return file.read_text(encoding="utf-8", errors="surrogateescape")
    except OSError:
        return ""
