import asyncio
from datetime import UTC, datetime, timedelta

import pytest

from bot.requester import Requester, requester
from bot.runtime.scheduler import Scheduler
from bot.runtime.turns import Turns
from bot.store.jobs import jobs
from bot.store.jobs.records import Task
from bot.store.sqlite.store import open_store
from tests.loopback.waiting import until


async def served(*requesters, cancelled=()):
    turns, order = Turns(), []

    async def ask(who):
        requester.set(who)
        async with turns.take():
            order.append(who.server_id)
            await asyncio.sleep(0)

    tasks = [asyncio.create_task(ask(who)) for who in requesters]
    await asyncio.sleep(0)
    for index in cancelled:
        tasks[index].cancel()
    await asyncio.gather(*tasks, return_exceptions=True)
    assert not turns.taken
    return order


async def test_servers_take_turns():
    assert await served(*map(Requester, [1, 1, 1, 2, 2, 3])) == [1, 2, 3, 1, 2, 1]


async def test_users_go_before_background_work():
    assert await served(
        Requester(1), Requester(2, background=True), Requester(3), Requester(1)
    ) == [1, 3, 1, 2]


async def test_a_cancelled_wait_holds_nobody_up():
    assert await served(*map(Requester, [1, 2, 3]), cancelled=[1]) == [1, 3]


async def test_users_cannot_hold_background_work_off_for_ever():
    order = await served(Requester(1), Requester(2, background=True), *[Requester(1)] * 5)
    assert order == [1, 1, 1, 1, 2, 1, 1]


async def test_extra_places_are_few_and_go_to_users_of_servers_that_have_none():
    turns, inside = Turns(extras=2, patience=0), []
    requesters = [
        Requester(1),
        Requester(1),
        Requester(2, background=True),
        *map(Requester, [3, 3, 4, 5]),
    ]

    async def stay(who):
        requester.set(who)
        async with turns.take():
            inside.append(who.server_id)
            await asyncio.Future()

    tasks = [asyncio.create_task(stay(who)) for who in requesters]
    await until(lambda: len(inside) >= 3)
    assert inside == [1, 3, 4]
    tasks[3].cancel()
    await until(lambda: len(inside) >= 4)
    assert inside == [1, 3, 4, 5]
    for task in tasks:
        task.cancel()
    await asyncio.gather(*tasks, return_exceptions=True)
    assert not turns.taken


@pytest.mark.parametrize("task", [Task.BACKFILL, Task.WEEKLY_POST])
async def test_scheduled_jobs_take_turns_by_server(tmp_path, task):
    now, seen = datetime.now(UTC), asyncio.Queue()
    async with open_store(tmp_path / "bot.db", now) as store:
        async with store.write() as db:
            for subject, server in enumerate([1, 1, 1, 2, 2, 3]):
                await jobs.schedule(db, task, subject, server, now - timedelta(minutes=9 - subject))
        scheduler = Scheduler(store, lambda now: asyncio.sleep(0))
        scheduler.handlers[task] = lambda job, now: seen.put(requester.get())
        scheduler.start()
        order = [await seen.get() for _ in range(6)]
        await scheduler.stop()
    assert order == [Requester(server, background=True) for server in [1, 2, 3, 1, 2, 1]]
