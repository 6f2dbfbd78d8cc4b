import asyncio
import threading

import pytest

from kmeans_tui.core.threads import Cancelled, check_cancelled, stop_signal
from kmeans_tui.engine import Derived, Jobs, compute, stream


async def test_work_runs_off_the_loop_and_streams_before_it_ends():
    may_go_on = threading.Event()

    def work():
        yield threading.current_thread()
        may_go_on.wait(30)
        yield "second"

    batches = stream(work)
    assert await anext(batches) != [threading.current_thread()]
    may_go_on.set()
    assert [item async for batch in batches for item in batch] == ["second"]


async def test_an_error_reaches_whoever_waits():
    with pytest.raises(ZeroDivisionError):
        await compute(lambda: 1 / 0)


async def test_a_new_job_stops_the_old_one_whose_result_never_arrives():
    started, stopped = threading.Event(), threading.Event()
    seen = []

    def slow():
        started.set()
        stop_signal.get().wait(30)
        with pytest.raises(Cancelled):
            check_cancelled()
        stopped.set()
        return "stale"

    async def job(work):
        seen.append(await compute(work))

    jobs = Jobs(seen.append)
    jobs.start("run", job(slow))
    await asyncio.to_thread(started.wait, 30)
    jobs.start("run", job(lambda: "fresh"))
    assert await asyncio.to_thread(stopped.wait, 30)
    await jobs.wait()
    assert seen == ["fresh"]


async def test_a_derived_value_is_only_ever_for_its_key():
    jobs = Jobs(pytest.fail)
    derived = Derived(jobs, lambda: None)
    derived.request(1, lambda: "one")
    assert derived.value is None
    await jobs.wait()
    assert derived.value == "one"
    derived.request(2, lambda: "two")
    assert derived.value is None
    # Going back must stop the other work, or its answer would replace this one.
    derived.request(1, pytest.fail)
    await jobs.wait()
    assert derived.value == "one"
