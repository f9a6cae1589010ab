"""How the public functions call the kernel: with plain JSON, and from async code too."""

from __future__ import annotations

import contextvars
import importlib
import json
import threading
from collections.abc import Callable
from concurrent.futures import Future
from typing import Any, TypeVar

from iagent import jobs
from iagent.values import as_json

T = TypeVar("T")


def ask(kind: str, /, **arguments: object) -> Any:
    value = jobs.call(kind, json.loads(json.dumps(arguments, default=as_json)))
    if kind in ("agent", "tool"):
        importlib.invalidate_caches()  # It may have written a module.
    return value


async def beside_the_loop(work: Callable[[], T]) -> T:
    """On a thread of its own, as asyncio's pool would run only a few at once."""
    import asyncio

    future: Future[T] = Future()
    future.set_running_or_notify_cancel()

    given_up = threading.Event()

    def settle() -> None:
        jobs.abandoned.set(given_up.is_set)
        try:
            future.set_result(work())
        except BaseException as error:
            future.set_exception(error)

    threading.Thread(target=contextvars.copy_context().run, args=(settle,), daemon=True).start()
    try:
        return await asyncio.wrap_future(future)
    finally:
        given_up.set()
