"""An executor of one fresh process, which ends when the bot does.

Not multiprocessing's: that adds a process to track resources, and loads the bot's main module
in each worker, which together cost a small host a tenth of its memory.
"""

import os
import pickle
import sys
import threading
from collections.abc import Callable
from concurrent.futures import BrokenExecutor, Executor, Future, ThreadPoolExecutor
from contextlib import suppress
from functools import partial
from subprocess import PIPE, Popen
from typing import BinaryIO, ParamSpec, TypeVar, cast

from bot.processes import serving

P = ParamSpec("P")
T = TypeVar("T")


class ProcessExecutor(Executor):
    """Runs functions, one at a time, in a child process.

    Make it on a thread that lasts: on Linux the process ends when that thread does.
    """

    def __init__(self, stderr: int | None = None) -> None:
        # -P keeps the current folder's files from being imported.
        command = [sys.executable, "-P", "-m", serving.__name__]
        # Nothing here gains from numpy's threads, which spin as it loads.
        environment = {"OPENBLAS_NUM_THREADS": "1", **os.environ}
        self._process = Popen(command, stdin=PIPE, stdout=PIPE, stderr=stderr, env=environment)
        self._requests = cast(BinaryIO, self._process.stdin)
        self._replies = cast(BinaryIO, self._process.stdout)
        self._io_thread = ThreadPoolExecutor(1)
        # So that one that ends while idle is not left as a zombie.
        threading.Thread(target=self._process.wait, daemon=True).start()

    def submit(self, function: Callable[P, T], /, *args: P.args, **kwargs: P.kwargs) -> Future[T]:
        """Run a function in the process. Its future fails with BrokenExecutor if that dies."""
        return self._io_thread.submit(self._exchange, partial(function, *args, **kwargs))

    def shutdown(self, wait: bool = True, *, cancel_futures: bool = False) -> None:
        """Kill the process, whatever it is doing. Call it once."""
        self._process.kill()
        self._io_thread.submit(self._close_pipes)
        self._io_thread.shutdown(wait)

    def _exchange(self, job: Callable[[], T]) -> T:
        request = pickle.dumps(job)
        try:
            serving.send(self._requests, request)
            reply = serving.receive(self._replies)
        except (EOFError, OSError):
            raise BrokenExecutor from None
        result, error = pickle.loads(reply)
        if error is not None:
            raise error
        return cast(T, result)

    def _close_pipes(self) -> None:
        self._replies.close()
        with suppress(OSError):  # A request was left unsent.
            self._requests.close()
