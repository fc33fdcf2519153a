import asyncio
import os
import sys
import time
from functools import partial

import psutil
import pytest

from bot.errors import UserError
from bot.processes.executor import ProcessExecutor
from bot.processes.limits import Limits
from bot.requester import Requester, requester
from bot.runtime.pool import WorkerPool
from tests.loopback.waiting import until

pytestmark = pytest.mark.slow

FOREVER = partial(time.sleep, 600)


def ask(pool, who, job):
    async def run():
        requester.set(who)
        return await pool.run(job)

    return asyncio.create_task(run())


@pytest.fixture
async def held_up():
    """A pool whose regular worker is in a job that never ends."""
    pool = WorkerPool(ProcessExecutor, Limits(niceness=12), extras=1)
    rebuild = ask(pool, Requester(1, background=True), FOREVER)
    yield pool
    assert not rebuild.done()
    pool.kill()
    await asyncio.gather(rebuild, return_exceptions=True)


async def test_a_user_is_served_beside_another_servers_long_job(held_up):
    extra = await ask(held_up, Requester(2), os.getpid)
    assert extra != os.getpid()
    await until(lambda: not psutil.pid_exists(extra))


@pytest.mark.skipif(sys.platform == "win32", reason="it has no niceness")
async def test_an_extra_worker_ranks_between_the_bot_and_the_long_job(held_up):
    extra = await ask(held_up, Requester(2), partial(os.nice, 0))
    assert os.nice(0) < extra < os.nice(0) + 12


async def test_an_extra_worker_that_dies_takes_nothing_with_it(held_up):
    with pytest.raises(UserError, match=r"work\.died"):
        await ask(held_up, Requester(2), partial(os._exit, 1))
    assert await ask(held_up, Requester(2), partial(pow, 2, 3)) == 8


async def test_a_jobs_error_keeps_its_traceback_and_its_printing_does_no_harm(held_up):
    with pytest.raises(ZeroDivisionError, match="Traceback"):
        await ask(held_up, Requester(2), partial(exec, "print('noise', flush=True); 1 / 0"))
