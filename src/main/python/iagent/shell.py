"""IPython's own shell, with its outputs sent to the kernel."""

from __future__ import annotations

import asyncio
import contextlib
import importlib
import re
import sys
import warnings
from collections.abc import Callable, Iterator
from typing import Any

from IPython.core import completer, interactiveshell
from IPython.core.compilerop import CachingCompiler
from IPython.core.displayhook import DisplayHook
from IPython.core.displaypub import DisplayPublisher
from IPython.core.error import UsageError
from IPython.core.inputtransformer2 import HelpEnd
from IPython.core.interactiveshell import InteractiveShell
from IPython.utils.tokenutil import token_at_cursor
from traitlets.config import Config

from iagent import jobs, libraries, loop
from iagent.channel import Json
from iagent.errors import AgentError
from iagent.jobs import Job
from iagent.streams import Stream
from iagent.values import as_bundle, without_our_frames

STARTS_A_TASK = re.compile(r"(?m)^(?![\s#]).*\basyncio\.(create_task|get_running_loop)\(")
MAGIC_WITH_WORDS = re.compile(r"\s*(\w+\s*=\s*)?%\w+[ \t]+[^?\s]")
MAX_COMPLETIONS = 500

_run_in_shell = vars(interactiveshell)["system"]


class Publisher(DisplayPublisher):
    def publish(self, data: Any, metadata: Any = None, *_: Any, **options: Any) -> None:
        kind = "update_display_data" if options.get("update") else "display_data"
        _show(kind, data, metadata, transient=options.get("transient") or {})

    def clear_output(self, wait: bool = False) -> None:
        if job := jobs.current():
            job.show("clear_output", wait=wait)


class ResultHook(DisplayHook):
    def write_output_prompt(self) -> None:
        pass

    def write_format_data(self, format_dict: Any, md_dict: Any = None) -> None:
        _show("execute_result", format_dict, md_dict)

    def finish_displayhook(self) -> None:
        self._is_active = False


class Compiler(CachingCompiler):
    def get_code_name(self, raw_code: str, transformed_code: str, number: int) -> str:
        return f"<cell {number}-{hash(raw_code) % 10**8}>"


class HelpOnNames(HelpEnd):
    """To IPython, a line that ends with "?" asks for help. A task may end so too."""

    @classmethod
    def find(cls, tokens_by_line: Any) -> Any:
        lines = [each for each in tokens_by_line if not MAGIC_WITH_WORDS.match(each[0].line)]
        return super().find(lines)  # type: ignore[no-untyped-call]


class Kernel:
    """What libraries ask of ipykernel's."""

    @property
    def comm_manager(self) -> Any:
        return importlib.import_module("comm").get_comm_manager()

    def get_parent(self, channel: str | None = None) -> Json:
        """The request whose outputs an Output widget is to take."""
        job = jobs.current()
        return {"header": {"msg_id": job.request["parent"]}} if job and job.is_cell else {}


class ZMQInteractiveShell(InteractiveShell):
    """Libraries take this name, or the attribute `kernel`, as the sign of a notebook."""

    kernel = Kernel()
    _error: Json | None = None

    def run_job(self, job: Job) -> Json:
        code, count = job.request["code"], job.request["count"]
        self._error = None
        if count:
            self._count_from(count)
        asyncio.set_event_loop(loop.get())
        result = self.run_cell(code, store_history=not job.request["hidden"])
        payloads: Any = self.payload_manager
        for payload in payloads.read_payload():
            job.show("payload", **payload)
        payloads.clear_payload()
        failure = result.error_before_exec or result.error_in_exec
        if failure is None or (isinstance(failure, SystemExit) and not failure.code):
            return {}
        plain = {"name": type(failure).__name__, "message": str(failure)}
        return {"error": self._error | {"shown": True} if self._error else plain}

    def run_callback(self, callback: Callable[[], None]) -> None:
        """Inside the event loop, as in ipykernel, so that it can start a task."""

        async def call() -> None:
            callback()

        traps: Any = self.builtin_trap
        with traps:
            loop.run(call())

    def help_typing(self, request: Json) -> Json:
        code, cursor = request["code"], request["cursor"]
        if request["type"] == "is_complete":
            return {"complete": self.check_complete(code)[0] != "incomplete"}
        if request["type"] == "inspect":
            try:
                name = token_at_cursor(code, cursor)
                return as_bundle(self.object_inspect_mime(name, request["detail"]))
            except KeyError:
                return {}
        with completer.provisionalcompleter():
            every = self.Completer.completions(code, cursor)
            found = list(completer.rectify_completions(code, every))[:MAX_COMPLETIONS]
        start, end = (found[0].start, found[0].end) if found else (cursor, cursor)
        kinds = {each.text: {"type": each.type, "signature": each.signature} for each in found}
        return {"matches": list(kinds), "kinds": kinds, "start": start, "end": end}

    def run_line_magic(self, magic_name: str, line: str, _stack_depth: int = 1) -> Any:
        """The kernel's own magics work amid Python too."""
        job = jobs.current()
        if job and magic_name in job.request.get("magics", ()):
            typed = self.var_expand(line, _stack_depth) if magic_name == "pip" else line
            try:
                ran = jobs.call("magic", {"name": magic_name, "line": typed})
            except AgentError as error:
                raise UsageError(str(error)) from None
            if ran:
                libraries.use(job.request["libraries"])
                return None
        return super().run_line_magic(magic_name, line, _stack_depth + 1)

    def should_run_async(self, raw_cell: str, **options: Any) -> bool:
        starts_a_task = STARTS_A_TASK.search(raw_cell) and "asyncio.run(" not in raw_cell
        return bool(starts_a_task) or super().should_run_async(raw_cell, **options)

    def showtraceback(self, exc_tuple: Any = None, *args: Any, **options: Any) -> None:
        failure = (exc_tuple or sys.exc_info())[1]
        if isinstance(failure, SystemExit) and not failure.code:
            return
        if failure is not None:
            without_our_frames(failure)
            exc_tuple = type(failure), failure, failure.__traceback__
        super().showtraceback(exc_tuple, *args, **options)

    def _showtraceback(self, etype: Any, evalue: Any, stb: list[str]) -> None:
        self._error = {"name": etype.__name__, "message": str(evalue), "traceback": stb}
        if job := jobs.current():
            job.show("error", ename=etype.__name__, evalue=str(evalue), traceback=stb)

    def show_usage_error(self, exc: Any) -> None:
        self._showtraceback(UsageError, exc, [f"UsageError: {exc}"])

    def set_next_input(self, s: str, replace: bool = False) -> None:
        _add_payload(self, source="set_next_input", text=s, replace=replace)

    def enable_gui(self, gui: str | None = None) -> None:
        if gui not in (None, "inline", "asyncio"):
            raise UsageError("No window can open here. Use %matplotlib inline.")

    def ask_exit(self) -> None:
        raise SystemExit

    def init_virtualenv(self) -> None:
        pass

    def init_prefilter(self) -> None:
        super().init_prefilter()  # type: ignore[no-untyped-call]
        manager: Any = self.input_transformer_manager
        manager.token_transformers = [
            HelpOnNames if each is HelpEnd else each for each in manager.token_transformers
        ]

    @contextlib.contextmanager
    def _tee(self, channel: str) -> Iterator[None]:
        """Copies what a cell prints, for %notebook. IPython's way doubles the time of a print."""
        stream, count = getattr(sys, channel), self.execution_count
        if not isinstance(stream, Stream):
            yield
            return
        outer, stream.copy = stream.copy, []
        try:
            yield
        finally:
            text, stream.copy = "".join(stream.copy), outer
            if text:
                history: Any = self.history_manager
                kind = "out_stream" if channel == "stdout" else "err_stream"
                output = vars(interactiveshell)["HistoryOutput"](kind, {"stream": [text]})
                history.outputs[count].append(output)

    def _count_from(self, count: int) -> None:
        """Cells that are not Python have numbers too, and In[n] should mean the notebook's."""
        self.execution_count = count
        history: Any = self.history_manager
        for inputs in (history.input_hist_parsed, history.input_hist_raw):
            inputs.extend([""] * (count - len(inputs)))


def start() -> ZMQInteractiveShell:
    config = Config()
    config.HistoryManager.enabled = False
    shell: Any = ZMQInteractiveShell.instance(
        config=config,
        user_module=sys.modules["__main__"],
        display_pub_class=Publisher,
        displayhook_class=ResultHook,
        compiler_class=Compiler,
    )
    vars(interactiveshell)["system"] = _system
    shell.loop_runner = loop.run
    shell.set_hook("show_in_pager", _page, 99)
    warnings.filterwarnings("ignore", message="To exit: use")
    started: ZMQInteractiveShell = shell
    return started


def _system(command: str) -> Any:
    """Runs what follows a `!`, and gives its exit code. The kernel takes over if it is pip."""
    job = jobs.current()
    if job and "pip" in command and "magics" in job.request:
        line = command.replace(sys.executable, "python")
        try:
            if jobs.call("magic", {"name": "!", "line": line}):
                libraries.use(job.request["libraries"])
                return 0
        except AgentError as error:
            print(error, file=sys.stderr)
            return 1
    return _run_in_shell(command)


def _page(shell: InteractiveShell, data: Any, *_: object, **__: object) -> None:
    bundle = as_bundle(data) if isinstance(data, dict) else {"text/plain": data}
    _add_payload(shell, source="page", data=bundle, start=0)


def _add_payload(shell: Any, **payload: object) -> None:
    shell.payload_manager.write_payload(payload)


def _show(kind: str, data: Json, metadata: Json | None, **more: object) -> None:
    if job := jobs.current():
        job.show(kind, data=as_bundle(data), metadata=as_bundle(metadata or {}), **more)
