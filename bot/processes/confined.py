"""Running one function in a process of its own, with only so much memory and time."""

import os
import sys
from collections.abc import Callable
from concurrent.futures import BrokenExecutor
from contextlib import ExitStack, suppress
from subprocess import DEVNULL
from typing import TypeVar

import psutil

from bot.processes.executor import ProcessExecutor
from bot.processes.limits import Limits
from bot.processes.monitor import ProcessMonitor

T = TypeVar("T")


class OverLimitError(Exception):
    """The work needed more memory or time than it was given."""


def run_confined(work: Callable[[], T], *, megabytes: int, seconds: int) -> T:
    """Run `work` in a new process, and give its result or raise its error, or OverLimitError."""
    with ExitStack() as cleanup:
        # Native code prints as it aborts, which would only confuse whoever is at the terminal.
        executor = cleanup.enter_context(ProcessExecutor(stderr=DEVNULL))
        pid = executor.submit(os.getpid).result()
        _set_kernel_limits(pid, megabytes, seconds)
        monitor = ProcessMonitor(pid, Limits(seconds=seconds, megabytes=megabytes))
        cleanup.callback(monitor.kill)
        monitor.begin_job()
        try:
            return executor.submit(work).result()
        except (BrokenExecutor, MemoryError):
            raise OverLimitError from None


def _set_kernel_limits(pid: int, megabytes: int, seconds: int) -> None:
    """Have Linux refuse a huge allocation outright, sooner than the monitor could see it."""
    if sys.platform == "linux":
        process = psutil.Process(pid)
        memory = process.memory_info()
        # A thread reserves address space that it never uses.
        reserved = memory.vms - memory.rss
        limits = {
            psutil.RLIMIT_AS: megabytes * 2**20 + reserved,
            psutil.RLIMIT_CPU: seconds,
            psutil.RLIMIT_CORE: 0,
        }
        for kind, most in limits.items():
            with suppress(psutil.AccessDenied):  # The host's own limit is already lower.
                process.rlimit(kind, (most, most))
