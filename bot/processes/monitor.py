"""Watching a worker's process, and ending it when it is over a limit or long idle."""

import threading
from contextlib import suppress

import psutil

from bot.errors import UserError
from bot.processes.limits import Limits

_SECONDS_BETWEEN_CHECKS = 0.05


class ProcessMonitor:
    """Watches a process, and kills it when a job is over a limit or it has long been idle.

    It has a thread of its own, since the demo's event loop runs on a simulated clock.
    """

    def __init__(self, pid: int, limits: Limits) -> None:
        # Why a job was ended, once one has been.
        self.kill_reason: UserError | None = None
        self._process = psutil.Process(pid)
        self._limits = limits
        self._change = threading.Condition()
        self._working = False
        self._ended = False
        # Counted in checks, so that a suspended machine does not use up a job's time.
        self._checks = 0
        threading.Thread(target=self._watch, daemon=True).start()

    def begin_job(self) -> bool:
        """Start a job's clock. False if the process is gone."""
        with self._change:
            self._working, self._checks = True, 0
            self._change.notify()
            with suppress(psutil.NoSuchProcess):
                return not self._ended and self._process.status() != psutil.STATUS_ZOMBIE
            return False

    def end_job(self) -> None:
        """Start counting idle time."""
        with self._change:
            self._working = False
            self._change.notify()

    def kill(self) -> None:
        """End the process and any that it started, and stop watching."""
        with self._change:
            if self._ended:
                return
            self._ended = True
            self._change.notify()
            family = [self._process]
            with suppress(psutil.NoSuchProcess):
                family += self._process.children(recursive=True)
            for process in family:
                with suppress(psutil.NoSuchProcess):
                    process.kill()

    def _watch(self) -> None:
        with self._change:
            while not self._ended:
                if not self._working:
                    changed = self._change.wait(self._limits.idle_seconds)
                    if not (changed or self._working):
                        self.kill()
                elif not self._change.wait(_SECONDS_BETWEEN_CHECKS) and self._working:
                    self._checks += 1
                    if excess := self._excess():
                        # First, or the job's owner would hear only that the worker died.
                        self.kill_reason = excess
                        self.kill()

    def _excess(self) -> UserError | None:
        limits = self._limits
        if self._checks * _SECONDS_BETWEEN_CHECKS > limits.seconds:
            return UserError("work.too_long", seconds=f"{limits.seconds:g}")
        try:
            if self._process.memory_info().rss > limits.megabytes * 2**20:
                return UserError("work.too_big", megabytes=limits.megabytes)
        except psutil.NoSuchProcess:
            return UserError("work.died")
        return None
