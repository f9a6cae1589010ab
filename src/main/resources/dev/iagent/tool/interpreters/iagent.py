"""The notebook's model, agents and tools, for code in its cells.

    from iagent import llm, agent, tools

    llm("Capital of Peru?").text
    agent("Fix the bug in app.py").answer
    tools.read_file(path="app.py").text

Each call is traced, counted, recorded and replayed, as a task is.
"""

from __future__ import annotations

import contextlib
import contextvars
import importlib
import io
import json
import sys
import threading
from collections.abc import Callable, Generator, Iterator, Sequence
from concurrent.futures import Future
from dataclasses import dataclass, field
from typing import Any, TypeVar

import iagent_figures as figures
import iagent_jobs as jobs
import iagent_schemas as schemas
import iagent_tools
from iagent_jobs import AgentError
from iagent_tools import Call, Result, after_tool, before_tool, tool
from iagent_values import as_json

__all__ = [
    "AgentError",
    "Call",
    "Reply",
    "Result",
    "Run",
    "Usage",
    "after_tool",
    "agent",
    "before_tool",
    "embed",
    "llm",
    "tool",
    "tools",
]

Message = dict[str, Any]
T = TypeVar("T")


@dataclass(frozen=True)
class Usage:
    """Tokens read and written. `usage["input_tokens"]` works too."""

    input_tokens: int
    output_tokens: int
    cached_tokens: int

    @property
    def total_tokens(self) -> int:
        return self.input_tokens + self.output_tokens

    def __getitem__(self, name: str) -> int:
        return int(getattr(self, name))


class _Finished:
    def __await__(self: T) -> Generator[None, None, T]:
        yield from ()
        return self


@dataclass(eq=False)
class Reply(_Finished):
    """What the model said to one request.

    Attributes:
        text: Its words.
        calls: The tool calls that it asks for. None of them has been run.
        message: The reply as a dict, to append to your messages.
        data: With `schema`, the value that the text holds.
        cut_short: Whether the limit of tokens ended it.
    """

    text: str
    calls: list[Call]
    message: Message = field(repr=False)
    data: Any = field(repr=False)
    usage: Usage = field(repr=False)
    cut_short: bool = field(repr=False)

    def __str__(self) -> str:
        return self.text


@dataclass(eq=False)
class Run(_Finished):
    """What came of a task.

    Attributes:
        steps: How many times the model was asked.
        max_steps: How many times it could have been.
        calls: The tool calls that it made.
        cost: In US dollars; None if the model's price is not known.
        data: With `schema`, the value that the answer holds.
    """

    answer: str
    steps: int
    max_steps: int = field(repr=False)
    calls: list[Call] = field(repr=False)
    usage: Usage = field(repr=False)
    cost: float | None = field(repr=False)
    data: Any = field(repr=False)

    def __str__(self) -> str:
        return self.answer


def llm(
    messages: str | Sequence[Message],
    *,
    system: str | None = None,
    tools: Sequence[Callable[..., Any] | Message | str] = (),
    stop: str | Sequence[str] = (),
    schema: Message | type | None = None,
    model: str | None = None,
    temperature: float | None = None,
    max_tokens: int | None = None,
) -> Reply:
    """Sends the notebook's model one request, which holds just what you give. No tool is run.

    In async code, `await llm.aio(...)` does the same while other tasks go on.

    Args:
        messages: A prompt, or dicts such as {"role": "user", "content": "Hi"}, in the form of
            Chat Completions whatever the provider.
        system: The system prompt.
        tools: Functions, schemas, or the names of the notebook's tools.
        stop: The reply ends before the first of these texts.
        schema: A JSON Schema, a dataclass or a pydantic model, which the reply must fit.
        model: PROVIDER/MODEL, in place of the notebook's.

    Raises:
        AgentError: There is no model, or the request fails.
    """
    if isinstance(messages, str):
        messages = [{"role": "user", "content": messages}]
    if not isinstance(messages, (list, tuple)):
        raise TypeError(f"llm takes text or a list of messages, not {type(messages).__name__}.")
    if not isinstance(tools, (list, tuple, Tools)):
        raise TypeError("tools is a list, as in tools=[add].")
    if not isinstance(model, (str, type(None))):
        raise TypeError('model is a name, such as "deepseek".')
    opening = [] if system is None else [{"role": "system", "content": system}]
    request = {
        "messages": opening + [m.message if isinstance(m, Reply) else m for m in messages],
        "tools": [_declared(each) for each in tools],
        "stop": stop,
        "temperature": temperature,
        "max_tokens": max_tokens,
    }
    got = _call("llm", request=request, model=model, schema=_schema(schema))
    data = _data(schema, got.get("data"))
    usage = Usage(**got["usage"])
    return Reply(got["text"], _calls(got), got["message"], data, usage, got["cut_short"])


def agent(
    task: str,
    *,
    name: str | None = None,
    tools: str | Sequence[Callable[..., Any] | str] | None = None,
    schema: Message | type | str | None = None,
    **flags: Any,
) -> Run:
    """Runs a task as `%agent` does, and waits for its answer.

    A task joins the conversation, unless it comes from another thread, a tool or a hook.
    In async code, `await agent.aio(...)` does the same while other tasks go on.

    Args:
        name: A named agent, as with `--as`.
        tools: Offers only these: names, or functions under @tool.
        schema: A JSON Schema, a dataclass or a pydantic model, which the answer must fit.
        flags: The other flags of %agent: max_steps, model, fresh, until, step, into, if_, ...

    Raises:
        AgentError: The task could not be finished, as at the step limit.
    """
    if not isinstance(task, str):
        raise TypeError(f"A task is text, not {type(task).__name__}.")
    if tools is not None and not isinstance(tools, str):
        tools = ",".join(map(_tool_name, [tools] if callable(tools) else tools)) or "none"
    flags = {key.rstrip("_").replace("_", "-"): value for key, value in flags.items()}
    flags = {"as": name, "tools": tools, "schema": _schema(schema)} | flags
    beside = threading.current_thread() is not jobs.MAIN
    return _as_run(_call("agent", task=task, flags=flags, beside=beside), schema)


def embed(texts: Sequence[str]) -> list[list[float]]:
    """Gives a vector for each text, from the model that the setting embedding_model names.

    Raises:
        AgentError: No such model is set, or the request fails.
    """
    texts = [texts] if isinstance(texts, str) else list(texts)
    if not all(isinstance(text, str) for text in texts):
        raise TypeError("embed takes a list of texts.")
    return list(_call("embed", texts=texts))


def _as_run(got: Message, schema: Any) -> Run:
    usage, data = Usage(**got["usage"]), _data(schema, got.get("data"))
    return Run(got["answer"], got["steps"], got["max_steps"], _calls(got), usage, got["cost"], data)


class Tool:
    """One of the notebook's tools. Call it with its arguments by name."""

    def __init__(self, name: str, description: str, schema: Message) -> None:
        self.name = self.__name__ = name
        self.description = description
        self.schema = schema
        parameters = schema.get("properties", {}).items()
        lines = [f"    {key}: {entry.get('description', '')}" for key, entry in parameters]
        self.__doc__ = "\n".join([description, "", "Args:", *lines]) if lines else description

    def __call__(self, /, *values: Any, **arguments: Any) -> Result:
        names = [name for name in self.schema.get("properties", {}) if name not in arguments]
        if len(values) > len(names):
            raise TypeError(f"{self.name} takes its arguments by name.")
        arguments |= {names[place]: value for place, value in enumerate(values)}
        return Result(**_call("tool", name=self.name, arguments=arguments))

    async def aio(self, /, *values: Any, **arguments: Any) -> Result:
        """Calls the tool while other tasks go on."""
        return await _beside_the_loop(lambda: self(*values, **arguments))

    def __repr__(self) -> str:
        return f"<tool {self.name}({', '.join(self.schema.get('properties', {}))})>"


class UnknownTool(AgentError, KeyError, AttributeError):
    """There is no tool of that name."""

    __str__ = Exception.__str__


class Tools:
    """All the notebook's tools: `tools.read_file(path="a.txt")`, or `tools["read_file"](...)`."""

    def __getitem__(self, name: str) -> Tool:
        try:
            return Tool(**_call("tools", name=str(name))[0])
        except AgentError as error:
            kind = UnknownTool if str(error).startswith("There is no tool") else AgentError
            raise kind(str(error)) from None

    def __getattr__(self, name: str) -> Tool:
        if name.startswith("_"):
            raise AttributeError(name)
        return self[name]

    def __iter__(self) -> Iterator[Tool]:
        return (Tool(**each) for each in _call("tools"))

    def __contains__(self, name: object) -> bool:
        return name in dir(self)

    def __dir__(self) -> list[str]:
        return [each.name for each in self]

    def __repr__(self) -> str:
        return f"<tools: {', '.join(dir(self))}>"

    def __reduce__(self) -> str:
        return "tools"


tools = Tools()


def _call(kind: str, /, **arguments: object) -> Any:
    value = jobs.call(kind, json.loads(json.dumps(arguments, default=as_json)))
    if kind in ("agent", "tool"):
        importlib.invalidate_caches()  # It may have written a module.
    return value


def _calls(got: Message) -> list[Call]:
    return [Call(**each) for each in got["calls"]]


def _declared(given: Any) -> Message:
    """A tool in the form of Chat Completions."""
    if isinstance(given, dict):
        found = given.get("function", given)
        schema = found.get("parameters") or found.get("input_schema") or found.get("schema")
        found = found | {"schema": schema}
    elif isinstance(given, (str, Tool)):
        found = vars(tools[given] if isinstance(given, str) else given)
    elif callable(given):
        found = _definition(given) or iagent_tools.describe(given)
    else:
        raise TypeError(f"A tool is a function, a schema or a name, not {type(given).__name__}.")
    function = {key: found.get(key) for key in ("name", "description")}
    return {"type": "function", "function": function | {"parameters": found["schema"]}}


def _definition(function: object) -> Message | None:
    found = [each for each in iagent_tools.defined.values() if each.function == function]
    return found[-1].message if found and not found[-1].is_hook else None


def _tool_name(given: Any) -> str:
    if isinstance(given, (str, Tool)):
        return given if isinstance(given, str) else given.name
    if found := _definition(given):
        return str(found["name"])
    raise TypeError(f"{getattr(given, '__name__', given)} is not a tool. Put @tool above it.")


def _schema(given: Any) -> Any:
    return given if given is None or isinstance(given, (dict, str)) else schemas.of_type(given)


def _data(schema: Any, value: object) -> Any:
    plain = value is None or isinstance(schema, (dict, str))
    return value if plain else schemas.instance(schema, value)


async def _beside_the_loop(work: Callable[[], T]) -> T:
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


def _add_aio(function: Callable[..., Any]) -> None:
    async def aio(*args: Any, **keywords: Any) -> Any:
        return await _beside_the_loop(lambda: function(*args, **keywords))

    aio.__doc__ = function.__doc__
    vars(function)["aio"] = aio


_add_aio(embed)
_add_aio(llm)
_add_aio(agent)


def show(value: object = None) -> None:
    """Shows a value and the open figures now, as the end of a cell would. %keep writes this."""
    if value is not None and "iagent_shell" in sys.modules:
        importlib.import_module("IPython.display").display(value)
    elif value is not None and not ((job := jobs.current()) and figures.show_value(job, value)):
        print(repr(value))
    if pyplot := sys.modules.get(figures.PYPLOT):
        pyplot.show()


@contextlib.contextmanager
def quiet() -> Iterator[None]:
    """Runs code whose prints and figures are not shown. %keep writes this."""
    with contextlib.redirect_stdout(io.StringIO()), figures.unseen():
        yield
