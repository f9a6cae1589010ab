"""The one event loop of cells and async tools.

It runs only while something awaits, so a plain cell can still call asyncio.run.
"""

from __future__ import annotations

import asyncio
import concurrent.futures
import contextlib
import threading
from collections.abc import Awaitable, Iterator
from typing import Any

_loop: asyncio.AbstractEventLoop | None = None
_making = threading.Lock()
_turn = threading.RLock()


def get() -> asyncio.AbstractEventLoop:
    """The loop, which is made at first need."""
    global _loop
    with _making:
        if _loop is None:
            _loop = asyncio.new_event_loop()
        return _loop


def run(awaitable: Awaitable[Any]) -> Any:
    """Awaits on the loop, from any thread, and from code that the loop is running too."""
    loop = get()

    async def outcome() -> tuple[Any, BaseException | None]:
        try:
            return await awaitable, None
        except (SystemExit, KeyboardInterrupt) as ending:  # These would stop the loop itself.
            return None, ending

    tasks: list[asyncio.Task[Any]] = []
    over: concurrent.futures.Future[None] = concurrent.futures.Future()

    def start() -> None:
        tasks.append(loop.create_task(outcome()))
        tasks[0].add_done_callback(lambda _: over.set_result(None))

    loop.call_soon_threadsafe(start)
    try:
        _turn_until_done(over)
    except KeyboardInterrupt:
        loop.call_soon_threadsafe(lambda: tasks[0].cancel())
        _turn_until_done(over)  # It may have a clean-up to finish.
        raise
    value, ending = tasks[0].result()
    if ending:
        raise ending
    return value


def serve_tasks() -> bool:
    """Gives the tasks that cells have left a moment, and says whether there are any."""
    if not asyncio.all_tasks(get()):
        return False
    run(asyncio.sleep(0.005))
    return True


def _turn_until_done(future: concurrent.futures.Future[Any]) -> None:
    loop = get()
    while not future.done():
        if not _turn.acquire(blocking=False):
            concurrent.futures.wait([future], timeout=0.01)
            continue
        try:
            future.add_done_callback(lambda _: loop.call_soon_threadsafe(loop.stop))
            with _running_loop_set_aside():
                loop.run_forever()
        finally:
            _turn.release()


@contextlib.contextmanager
def _running_loop_set_aside() -> Iterator[None]:
    """asyncio has no public way to run a loop inside a task, as `agent(...)` may have to."""
    outer: Any = asyncio._get_running_loop()
    if outer is None:
        yield
        return
    loop: Any = get()
    task = asyncio.current_task()
    thread, due = loop._thread_id, len(loop._ready)
    if task:
        asyncio.tasks._leave_task(outer, task)
    asyncio._set_running_loop(None)
    loop._thread_id = None
    try:
        yield
    finally:
        loop._thread_id = thread
        asyncio._set_running_loop(outer)
        if task:
            asyncio.tasks._enter_task(outer, task)
        if outer is loop:
            # The outer turn has counted its callbacks, and we may have used up its stop.
            for _ in range(due + 1):
                loop.call_soon(loop.stop)
