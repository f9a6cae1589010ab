"""Runs the kernel's requests as jobs, and carries the calls that their code makes back to it.

A job runs on the main thread. One that a call has caused, such as a tool's for `agent(...)`, runs
on the thread that waits for that call, just as a function would.

A cell's sequel stands for it once it has ended, for the threads and tasks that it left running.
"""

from __future__ import annotations

import contextlib
import ctypes
import itertools
import json
import os
import queue
import signal
import sys
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextvars import ContextVar
from typing import Any, BinaryIO, NoReturn

from iagent.channel import Channel, Json
from iagent.errors import AgentError

MAIN = threading.main_thread()


class Job:
    def __init__(self, request: Json) -> None:
        self.request = request
        self.id: str = request["job"]
        self.by_user: bool = request["by_user"]
        self.is_cell: bool = request["type"] in ("cell", "comm")
        self.sequel: Job | None = None
        self.is_sequel = False
        self.thread: threading.Thread | None = None
        self.interruptible = False
        self.interrupted = False
        self.raised = False
        self.over = False

    def send(self, kind: str, /, **fields: object) -> None:
        channel.send(kind, job=self.id, **fields)

    def raise_interrupt(self) -> NoReturn:
        """Notes it, since a second one would cut the code's clean-up short."""
        if self.thread is threading.current_thread():
            self.raised = True
        raise KeyboardInterrupt

    def say(self, text: str) -> None:
        """Adds text to the output, from the start of a line."""
        if text:
            self.send("text", text=text.encode(errors="backslashreplace").decode())

    def show(self, kind: str, /, **content: object) -> None:
        """Sends the content of one of Jupyter's output messages."""
        self.send("output", kind=kind, content=content)


channel = Channel()
running: list[Job] = []
for_main: queue.SimpleQueue[Job] = queue.SimpleQueue()
# Says whether whoever wanted the answer to a call has given up.
abandoned: ContextVar[Callable[[], bool] | None] = ContextVar("iagent_abandoned", default=None)
# For each client of the gateway, what the kernel has sent it, in base64.
connections: dict[str, queue.SimpleQueue[str]] = {}
_unfinished: dict[str, Job] = {}
_waiting: dict[str, queue.SimpleQueue[Job | Json]] = {}
_turns: list[threading.Event] = []
_call_numbers = itertools.count()
own: ContextVar[Job | None] = ContextVar("iagent_job", default=None)
_lock = threading.RLock()
_work: Callable[[Job], Json]
_last_sequel: Job | None = None


def start(requests: BinaryIO, work: Callable[[Job], Json]) -> None:
    """`work` does a job, and gives the fields of its "done" message."""
    global _work
    _work = work
    # In a group of our own, an interrupt reaches subprocesses too.
    if os.name == "posix" and os.getpgrp() != os.getpid():
        os.setpgid(0, 0)
    signal.signal(signal.SIGINT, _on_signal)
    threading.Thread(target=_read, args=(requests,), daemon=True).start()
    _hand_jobs_to_threads()


def author() -> Job | None:
    """The job that started this code, which may be over."""
    return own.get() or getattr(threading.current_thread(), "iagent_job", None)


def current() -> Job | None:
    """The job that this code belongs to. What the user left running joins the user's next job."""
    job = author()
    if job and not (job.over and job.by_user and not job.interrupted):
        return job
    first = next(iter(running), None)
    if job and job.sequel and (first is None or first.request["aside"]):
        return job.sequel
    return first if first and (job or first.by_user) else None


def newest() -> Job | None:
    return running[-1] if running else None


def run(job: Job) -> None:
    with _lock:
        if job.over:
            return
        job.thread = threading.current_thread()
        running.append(job)
        if "cursor" not in job.request:
            job.send("began")
    try:
        with belonging_to(job):
            outcome = _work(job)
    except KeyboardInterrupt:
        outcome = {"error": {"name": "KeyboardInterrupt"}}
    if channel.is_fork:
        os._exit(0)  # A fork has run to the end of the cell. Only its parent goes on.
    _finish(job, outcome)


@contextlib.contextmanager
def belonging_to(job: Job | None) -> Iterator[None]:
    token = own.set(job)
    try:
        yield
    finally:
        own.reset(token)


@contextlib.contextmanager
def interruptible(job: Job) -> Iterator[None]:
    """Only in here does an interrupt raise KeyboardInterrupt, even one that came just now."""
    try:
        job.interruptible = True
        if job.interrupted:
            job.raise_interrupt()
        yield
    finally:
        job.interruptible = False
        if job.thread is MAIN:
            signal.signal(signal.SIGINT, _on_signal)


def call(name: str, arguments: Json) -> Any:
    """Calls the kernel and waits for its answer, doing meanwhile the jobs that this causes."""
    job = current()
    # After an interrupt, a clean-up may still use tools. Nothing more is asked of a model.
    cleans_up = bool(job and job.raised and job.thread is threading.current_thread())
    if job and job.interrupted and not (cleans_up and name in ("tool", "tools")):
        job.raise_interrupt()
    if channel.is_fork:
        raise AgentError("Another process cannot call the kernel. Use threads instead.")
    if job is None or job.over:
        raise AgentError("No cell is running. Wait for this thread or task in the cell.")
    number = f"python-{next(_call_numbers)}"
    inbox = _waiting[number] = queue.SimpleQueue()
    try:
        with _in_turn():
            job.send("call", call=number, name=name, arguments=arguments, cleans_up=cleans_up)
        while isinstance(message := _next(inbox), Job):
            run(message)
    except BaseException:
        job.send("cancel", call=number)
        raise
    finally:
        del _waiting[number]
    if message.get("cancelled"):
        if job.is_sequel:  # A KeyboardInterrupt would end a server, and not only its request.
            raise AgentError("The call was interrupted.")
        job.raise_interrupt()
    if "error" in message:
        raise AgentError(message["error"])
    vars(sys.modules["__main__"]).update(message["variables"])
    return message["value"]


@contextlib.contextmanager
def _in_turn() -> Iterator[None]:
    """A lock that is got in the order of asking, by which a recording tells equal calls apart."""
    turn = threading.Event()
    try:
        _turns.append(turn)
        if _turns[0] is not turn:
            turn.wait()
        yield
    finally:
        _turns.remove(turn)
        for first in _turns[:1]:
            first.set()


def _next(inbox: queue.SimpleQueue[Job | Json]) -> Job | Json:
    is_abandoned = abandoned.get()
    while is_abandoned:
        with contextlib.suppress(queue.Empty):
            return inbox.get(timeout=0.05)
        if is_abandoned():
            raise KeyboardInterrupt
    return inbox.get()


def _finish(job: Job, outcome: Json) -> None:
    with _lock:
        if not job.over:
            job.over = True
            del _unfinished[job.id]
            if job in running:
                running.remove(job)
            job.send("done", **outcome)


def _read(requests: BinaryIO) -> NoReturn:
    for line in requests:
        message = json.loads(line)
        if message["type"] == "answer":
            if inbox := _waiting.get(message["call"]):
                inbox.put(message)
        elif message["type"] == "bytes":
            if replies := connections.get(message["call"]):
                replies.put(message["bytes"])
        elif message["type"] == "interrupt":
            if job := _unfinished.get(message["job"]):
                _interrupt(job)
        else:
            _accept(Job(message))
    os._exit(0)  # The kernel is gone.


def _accept(job: Job) -> None:
    global _last_sequel
    if job.request["type"] == "cell" and not job.request["hidden"]:
        _last_sequel = Job(job.request)
        _last_sequel.is_sequel = True
    job.sequel = _last_sequel if job.by_user else None
    _unfinished[job.id] = job
    within = job.request["within"]
    if inbox := next(filter(None, map(_waiting.get, reversed(within))), None):
        inbox.put(job)
    elif within and running:
        threading.Thread(target=run, args=(job,), daemon=True).start()
    else:
        for_main.put(job)


def _interrupt(job: Job) -> None:
    with _lock:
        signalled = any(each.interrupted for each in running if each.thread is MAIN)
        job.interrupted = True
        if job.thread is MAIN:
            if signalled:
                return
            if os.name == "posix":
                os.killpg(os.getpid(), signal.SIGINT)
            else:
                signal.raise_signal(signal.SIGINT)
            return
        # Only the main thread can be woken from a wait. Any other stops when it next runs.
        if job.thread and job.interruptible:
            ctypes.pythonapi.PyThreadState_SetAsyncExc(
                ctypes.c_ulong(job.thread.ident or 0), ctypes.py_object(KeyboardInterrupt)
            )
        _finish(job, {"error": {"name": "KeyboardInterrupt"}})


def _on_signal(*_: object) -> None:
    on_main = [job for job in running if job.thread is MAIN]
    asked = any(job.interrupted for job in on_main)
    if asked and on_main[-1].interruptible and not on_main[-1].raised:
        on_main[-1].raise_interrupt()


def _hand_jobs_to_threads() -> None:
    """Code keeps its job, and so its rights, in the threads and pools that it uses."""
    start_thread, submit = threading.Thread.start, ThreadPoolExecutor.submit

    def start_in_job(thread: Any) -> None:
        thread.iagent_job = author()
        start_thread(thread)

    def submit_in_job(pool: Any, work: Any, /, *args: Any, **keywords: Any) -> Any:
        job = author()

        def work_in_job() -> Any:
            with belonging_to(job):
                return work(*args, **keywords)

        return submit(pool, work_in_job)

    threading.Thread.start = start_in_job  # type: ignore[assignment]
    ThreadPoolExecutor.submit = submit_in_job  # type: ignore[method-assign]
