"""Running a function in a process of its own, with only so much memory and time."""

import pickle
import sys
import time
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor, wait
from contextlib import suppress
from subprocess import PIPE, Popen
from typing import TypeVar

import psutil

from bot.errors import UserError

T = TypeVar("T")

_SECONDS_BETWEEN_LOOKS = 0.01
_UNCAUGHT_EXCEPTION = 1
_OUT_OF_MEMORY = 3


class OverLimitError(Exception):
    """The work needed more memory or time than it was given."""


def run_confined(work: Callable[[], T], *, memory: int, seconds: int) -> T:
    """Run `work` in a new process of at most `memory` bytes, and give its result or UserError."""
    # -P keeps the current folder's files from being imported.
    command = [sys.executable, "-P", "-m", __name__, str(memory), str(seconds)]
    with Popen(command, stdin=PIPE, stdout=PIPE, stderr=PIPE) as child, ThreadPoolExecutor() as io:
        exchange = io.submit(child.communicate, pickle.dumps(work))
        try:
            _watch(child.pid, exchange, memory, seconds)
        finally:
            child.kill()
        output, errors = exchange.result()
    if child.returncode == _UNCAUGHT_EXCEPTION:
        raise RuntimeError(errors.decode(errors="replace"))
    if child.returncode:  # Native code aborts when it is refused memory.
        raise OverLimitError
    outcome: T | UserError = pickle.loads(output)
    if isinstance(outcome, UserError):
        raise outcome
    return outcome


def _watch(pid: int, exchange: Future[tuple[bytes, bytes]], memory: int, seconds: int) -> None:
    """Wait for the process to end. This holds the limits where the kernel does not."""
    deadline = time.monotonic() + seconds
    while wait([exchange], _SECONDS_BETWEEN_LOOKS).not_done:
        if time.monotonic() > deadline or _memory_in_use(pid) > memory:
            raise OverLimitError


def _memory_in_use(pid: int) -> int:
    with suppress(psutil.NoSuchProcess):
        process = psutil.Process(pid)
        # On Windows, a virtual environment's python.exe only launches the real one.
        launched = process.children() if sys.platform == "win32" else []
        return sum(each.memory_info().rss for each in (process, *launched))
    return 0


def _set_kernel_limits(memory: int, seconds: int) -> None:
    """Linux then refuses a huge allocation outright, before any of it is used."""
    if sys.platform == "linux":
        import resource

        limits = {resource.RLIMIT_AS: memory, resource.RLIMIT_CPU: seconds, resource.RLIMIT_CORE: 0}
        for kind, most in limits.items():
            with suppress(ValueError):  # The host's own limit is already lower.
                resource.setrlimit(kind, (most, most))


def _serve(memory: int, seconds: int) -> None:
    work = pickle.load(sys.stdin.buffer)
    _set_kernel_limits(memory, seconds)
    try:
        pickle.dump(work(), sys.stdout.buffer)
    except UserError as error:
        pickle.dump(error, sys.stdout.buffer)
    except MemoryError:
        sys.exit(_OUT_OF_MEMORY)


if __name__ == "__main__":
    _serve(*map(int, sys.argv[1:]))
