"""The decorators that make tools and hooks, and the calling of the functions under them."""

from __future__ import annotations

import inspect
import json
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from iagent import jobs
from iagent.channel import Json
from iagent.results import Call, Result
from iagent.values import as_json

if TYPE_CHECKING:
    from iagent.schemas import Function, Schema


@dataclass
class Definition:
    """A function, and the message that tells the kernel of it."""

    function: Function
    message: Json
    has_own_schema: bool = False

    @property
    def name(self) -> str:
        return str(self.message["name"])

    @property
    def is_hook(self) -> bool:
        return bool(self.message["role"] != "tool")


defined: dict[tuple[bool, str], Definition] = {}


def tool(
    function: Function | None = None,
    *,
    name: str | None = None,
    description: str | None = None,
    schema: Schema | None = None,
    read_only: bool = False,
    approve: bool = False,
) -> Function:
    """Makes a function a tool of the notebook's agents, and leaves the function as it is.

    Its docstring and type hints describe it to the model.

    Args:
        name: The tool's name, if it is not the function's.
        description: What the model is told, in place of the docstring.
        schema: A JSON Schema of the arguments, in place of the type hints.
        read_only: It changes nothing, so it never needs approval.
        approve: The user is asked before each of an agent's calls.
    """

    def decorate(function: Function) -> Function:
        if not callable(function):
            raise TypeError('@tool takes its options by name, as in @tool(name="add").')
        message = describe(function, name, description, schema)
        risks = {"read_only": bool(read_only), "approve": bool(approve)}
        message |= risks | {"role": "tool", "function": _name_of(function)}
        define(Definition(function, message, schema is not None))
        return function

    return decorate if function is None else decorate(function)


def before_tool(function: Function) -> Function:
    """Has `function(call)` run before each of an agent's tool calls, and before approval.

    It may change `call.arguments`. If it returns text or raises, the call does not run, and the
    model is told why. `%tool --remove NAME` takes it away.
    """
    return _hook(function, "before", ["call"])


def after_tool(function: Function) -> Function:
    """Has `function(call, result)` run after each of an agent's tool calls.

    If it returns text, the model gets that in place of `result.text`.
    """
    return _hook(function, "after", ["call", "result"])


def _hook(function: Function, role: str, parameters: list[str]) -> Function:
    name = _name_of(function)
    try:
        inspect.signature(function).bind(*parameters)
    except TypeError:
        form = f"{name}({', '.join(parameters)})"
        raise TypeError(f"A function under @{role}_tool has the form {form}.") from None
    define(Definition(function, {"role": role, "name": name, "function": name}))
    return function


def define(definition: Definition) -> None:
    job = jobs.current()
    if job and job.by_user:
        defined[definition.is_hook, definition.name] = definition
        job.send("define", **definition.message)
    else:
        print(f"[{definition.name} is not a tool: only the user's cells define tools and hooks]")


def describe(
    function: Function,
    name: str | None = None,
    description: str | None = None,
    schema: Schema | None = None,
) -> Json:
    """What a model is told of a function."""
    from iagent import schemas

    chosen = str(name or _name_of(function))
    return {
        "name": chosen,
        "description": str(description or schemas.read_docstring(function)[0] or chosen),
        "schema": _checked(schemas.of_parameters(function) if schema is None else schema),
    }


def call(name: str, arguments: Json) -> object:
    from iagent import schemas

    definition = defined[False, name]
    function = definition.function
    if not definition.has_own_schema:
        return awaited(function(**schemas.converted(function, arguments)))
    left_out = {
        key: None
        for key, parameter in inspect.signature(function).parameters.items()
        if parameter.default is parameter.empty
        and parameter.kind in (parameter.POSITIONAL_OR_KEYWORD, parameter.KEYWORD_ONLY)
    }
    return awaited(function(**(left_out | arguments)))


def run_hook(request: Json) -> Json:
    seen = Call(**request["call"])
    results = [Result(**request["result"])] if "result" in request else []
    text = awaited(defined[True, request["name"]].function(seen, *results))
    if not isinstance(text, (str, type(None))):
        raise TypeError(f"A hook returns text or None, and not {type(text).__name__}.")
    return {"text": text, "arguments": json.loads(json.dumps(seen.arguments, default=as_json))}


def awaited(value: Any) -> Any:
    if not inspect.iscoroutine(value):
        return value
    from iagent import loop  # Slow to load, and seldom needed.

    return loop.run(value)


def _name_of(function: Any) -> str:
    function = getattr(function, "func", function)
    return str(getattr(function, "__name__", type(function).__name__))


def _checked(schema: object) -> object:
    """A copy, which later code cannot change."""
    if not (
        isinstance(schema, dict)
        and schema.get("type", "object" if "properties" in schema else None) == "object"
        and isinstance(properties := schema.get("properties", {}), dict)
        and all(isinstance(entry, dict) for entry in properties.values())
    ):
        raise TypeError(
            'A schema has the form {"type": "object", "properties": {"city": {"type": "string"}}}.'
        )
    text = json.dumps({"type": "object", "properties": {}} | schema, allow_nan=False)
    return json.loads(text)
