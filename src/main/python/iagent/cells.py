"""Does the kernel's jobs in one namespace: a cell on IPython, and all else on plain Python.

Our modules are compiled at every start, so one that few jobs need is imported by those jobs.
"""

from __future__ import annotations

import ast
import base64
import builtins
import contextlib
import gc
import importlib.util
import inspect
import io
import itertools
import linecache
import os
import sys
import traceback
import types
from typing import TYPE_CHECKING, Any, BinaryIO, NoReturn

from iagent import definitions, figures, imports, jobs, libraries, streams
from iagent.channel import Json
from iagent.jobs import Job
from iagent.values import as_bundle, as_text, describe, without_our_frames

if TYPE_CHECKING:
    from iagent.shell import ZMQInteractiveShell


class Cells:
    def __init__(self) -> None:
        self._keys: dict[str, str] = {}
        self._numbers = itertools.count(1)
        self._shell: ZMQInteractiveShell | None = None
        self._said_no_ipython = False
        # A real __main__, since pickle and dataclasses look classes up by their module.
        sys.modules["__main__"] = types.ModuleType("__main__")
        self._globals = vars(sys.modules["__main__"])

    def load_ahead(self) -> None:
        with contextlib.suppress(Exception):  # The first cell meets it again, and reports it.
            self._ipython()

    def do(self, job: Job) -> Json:
        self._prepare(job)
        outcome: Json = {}
        try:
            with jobs.interruptible(job):
                outcome = self._answer(job)
        except BaseException as failure:
            outcome = _failed(failure)
        if job.is_cell:
            outcome["shows_interrupt"] = True
        return outcome

    def _prepare(self, job: Job) -> None:
        self._globals.update(job.request["variables"])
        if jobs.running == [job]:
            libraries.use(job.request["libraries"])
            importlib.invalidate_caches()
        if job.request["keys"] != self._keys:
            for name in self._keys:
                os.environ.pop(name, None)
            self._keys = job.request["keys"]
            os.environ.update(self._keys)
        if not job.by_user:
            from iagent import audit

            audit.watch(job.request)
        if job.request["gateway"] or "iagent.gateway" in sys.modules:
            from iagent import gateway

            gateway.offer(job.request["gateway"])

    def _answer(self, job: Job) -> Json:
        request = job.request
        kind = request["type"]
        if kind == "hook":
            return {"value": definitions.run_hook(request)}
        if kind in ("look", "check"):
            from iagent import variables

            ask = variables.look if kind == "look" else variables.check
            return {"value": ask(request)}
        if kind == "keep":
            from iagent import keep

            return {"value": keep.as_cell(request["steps"])}
        if kind == "copy":
            return _copy(job)
        if kind == "comm":
            self._receive(job)
            return {}
        if kind == "expressions":
            return {"value": {name: self._report(code) for name, code in request["all"].items()}}
        if kind in ("complete", "inspect", "is_complete"):
            shell = self._ipython()
            return {"value": shell.help_typing(request)} if shell else {}
        with figures.shown_at_end(job):
            if kind == "cell":
                return self._run_cell(job)
            if kind == "run":
                _show_value(job, self._evaluate(request["code"]), describe)
            else:
                _show_value(job, definitions.call(request["name"], request["arguments"]), as_text)
        return {}

    def _run_cell(self, job: Job) -> Json:
        shell = self._ipython()
        if not shell and not self._said_no_ipython:
            self._said_no_ipython = True
            job.send("no_ipython")
        if file := job.request["file"]:
            self._globals["__file__"] = file
        try:
            if shell:
                return shell.run_job(job)
            value = self._evaluate(job.request["code"])
        finally:
            if file:
                self._globals.pop("__file__", None)
        if value is not None and not figures.show_value(job, value):
            job.show("execute_result", data={"text/plain": repr(value)}, metadata={})
        return {}

    def _receive(self, job: Job) -> None:
        if "iagent.comms" not in sys.modules:
            content = {"comm_id": job.request["message"]["content"]["comm_id"], "data": {}}
            job.show("comm_close", content=content, metadata={}, buffers=[])
            return
        from iagent import comms

        if self._shell:
            self._shell.run_callback(lambda: comms.receive(job))
        else:
            comms.receive(job)

    def _report(self, expression: str) -> Json:
        """One of an execute request's `user_expressions`."""
        shell: Any = self._ipython()
        try:
            value = eval(expression, self._globals)
            data, metadata = shell.display_formatter.format(value) if shell else ({}, None)
            data = data or {"text/plain": repr(value)}
        except Exception as failure:
            name, message, lines = _failed(failure)["error"].values()
            return {"status": "error", "ename": name, "evalue": message, "traceback": lines}
        return {"status": "ok", "data": as_bundle(data), "metadata": as_bundle(metadata or {})}

    def _ipython(self) -> ZMQInteractiveShell | None:
        """Started at first need, as it is slow to load and the `python` tool does without."""
        if self._shell is None and importlib.util.find_spec("IPython"):
            from iagent import shell

            self._shell = shell.start()
        return self._shell

    def _evaluate(self, code: str) -> object:
        """Runs code, and gives the value of its last line if that is an expression."""
        name = f"<cell {next(self._numbers)}>"
        lines = io.StringIO(code + "\n", newline=None).readlines()
        linecache.cache[name] = (len(code), None, lines, name)
        tree = compile(code, name, "exec", ast.PyCF_ONLY_AST, dont_inherit=True)
        assert isinstance(tree, ast.Module)
        last = tree.body[-1] if tree.body else None
        parts: list[tuple[ast.Module | ast.Expression, str]] = [(tree, "exec")]
        if isinstance(last, ast.Expr) and not code.rstrip().endswith(";"):
            tree.body.pop()
            parts.append((ast.Expression(last.value), "eval"))
        flags = ast.PyCF_ALLOW_TOP_LEVEL_AWAIT
        value = None
        for part in [compile(node, name, mode, flags, dont_inherit=True) for node, mode in parts]:
            value = eval(part, self._globals)
            if part.co_flags & inspect.CO_COROUTINE:
                value = definitions.awaited(value)
        if value is not None:
            vars(builtins)["_"] = value
        return value


def _show_value(job: Job, value: Any, as_words: Any) -> None:
    if value is None or figures.show_value(job, value):
        return
    job.say(as_words(value))
    if hasattr(type(value), "_repr_png_") and isinstance(png := value._repr_png_(), bytes):
        job.show("display_data", data={"image/png": base64.b64encode(png).decode()}, metadata={})


def _copy(job: Job) -> Json:
    from iagent import copies

    try:
        code, left_out = copies.save(job.request["tools"], job.request["without"])
    except copies.NotCopied as refusal:
        return {"error": {"name": "not copied", "traceback": [str(refusal)]}}
    if left_out:
        job.say(f"The runs go without these, which cannot be copied: {', '.join(left_out)}.")
    return {"value": code}


def _failed(failure: BaseException) -> Json:
    if isinstance(failure, SystemExit) and not failure.code:
        return {}
    without_our_frames(failure)
    report = "".join(traceback.format_exception(type(failure), failure, failure.__traceback__))
    _, _, message = traceback.format_exception_only(type(failure), failure)[-1].partition(": ")
    return {
        "error": {
            "name": type(failure).__name__,
            "message": message.strip(),
            "traceback": report.rstrip().splitlines(),
        }
    }


def _report_variables() -> None:
    """Tells the kernel of each variable that code sets, so that a key is masked from then on."""
    putenv = os.putenv

    def report(name: Any, value: Any) -> None:
        putenv(name, value)
        if job := jobs.newest() or jobs.current():
            job.send("setenv", name=os.fsdecode(name), value=os.fsdecode(value))

    os.putenv = report


def _connect_comms(_: object) -> None:
    if "comm.base_comm" in sys.modules:  # Else it is a comm.py of the user's.
        importlib.import_module("iagent.comms").connect()


def _import_from_workspace() -> None:
    """As in IPython: behind the standard library, which a learner's random.py would break."""
    installed = (i for i, folder in enumerate(sys.path) if folder.endswith("-packages"))
    sys.path.insert(next(installed, len(sys.path)), "")


def serve(requests: BinaryIO, is_ahead: bool) -> NoReturn:
    """Takes this process over, and does the kernel's jobs until the kernel is gone."""
    jobs.channel.take_standard_streams()
    cells = Cells()
    streams.install()
    figures.install()
    imports.watch("comm", _connect_comms)
    imports.watch("ipykernel.ipkernel", _connect_comms)  # It connects them to a kernel of its own.
    _report_variables()
    vars(builtins)["tool"] = definitions.tool
    jobs.start(requests, cells.do)
    if is_ahead:
        cells.load_ahead()
    # Only now, since to open a notebook must run no file from beside it.
    _import_from_workspace()
    gc.freeze()
    gc.enable()
    while True:
        loop = sys.modules.get("iagent.loop")
        while loop and jobs.for_main.empty() and loop.serve_tasks():
            pass
        jobs.run(jobs.for_main.get())
