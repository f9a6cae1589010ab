"""The functions with which code asks a model or runs a task."""

from __future__ import annotations

import threading
from collections.abc import Callable, Sequence
from typing import Any

from iagent import calls, definitions, jobs, toolbox
from iagent.results import Reply, Run, as_reply, as_run
from iagent.toolbox import Tool, Tools

Message = dict[str, Any]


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
    got = calls.ask("llm", request=request, model=model, schema=_schema(schema))
    return as_reply(got, schema)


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
    return as_run(calls.ask("agent", task=task, flags=flags, beside=beside), schema)


def embed(texts: Sequence[str]) -> list[list[float]]:
    """Gives a vector for each text, from the model that the setting embedding_model names.

    Raises:
        AgentError: No such model is set, or the request fails.
    """
    texts = [texts] if isinstance(texts, str) else list(texts)
    if not all(isinstance(text, str) for text in texts):
        raise TypeError("embed takes a list of texts.")
    return list(calls.ask("embed", texts=texts))


def _declared(given: Any) -> Message:
    """A tool in the form of Chat Completions."""
    if isinstance(given, dict):
        found = given.get("function", given)
        schema = found.get("parameters") or found.get("input_schema") or found.get("schema")
        found = found | {"schema": schema}
    elif isinstance(given, (str, Tool)):
        found = vars(toolbox.tools[given] if isinstance(given, str) else given)
    elif callable(given):
        found = _definition(given) or definitions.describe(given)
    else:
        raise TypeError(f"A tool is a function, a schema or a name, not {type(given).__name__}.")
    function = {key: found.get(key) for key in ("name", "description")}
    return {"type": "function", "function": function | {"parameters": found["schema"]}}


def _definition(function: object) -> Message | None:
    found = [each for each in definitions.defined.values() if each.function == function]
    return found[-1].message if found and not found[-1].is_hook else None


def _tool_name(given: Any) -> str:
    if isinstance(given, (str, Tool)):
        return given if isinstance(given, str) else given.name
    if found := _definition(given):
        return str(found["name"])
    raise TypeError(f"{getattr(given, '__name__', given)} is not a tool. Put @tool above it.")


def _schema(given: Any) -> Any:
    if given is None or isinstance(given, (dict, str)):
        return given
    from iagent import schemas

    return schemas.of_type(given)


def _add_aio(function: Callable[..., Any]) -> None:
    async def aio(*args: Any, **keywords: Any) -> Any:
        return await calls.beside_the_loop(lambda: function(*args, **keywords))

    aio.__doc__ = function.__doc__
    vars(function)["aio"] = aio


_add_aio(embed)
_add_aio(llm)
_add_aio(agent)
