"""Reads a tool's description and JSON Schema from a function's docstring and type hints."""

from __future__ import annotations

import collections.abc
import importlib.util
import inspect
import re
import sys
import types
import typing
from collections.abc import Callable
from inspect import Parameter
from typing import Any

Schema = dict[str, Any]
Function = Callable[..., Any]

PLAIN: dict[object, str] = {str: "string", int: "integer", float: "number", bool: "boolean"}
UNIONS = (typing.Union, getattr(types, "UnionType", typing.Union))
OTHER_TYPES = (
    "Use plain types, an Enum, a dataclass or a pydantic model, or give @tool(schema=...)."
)
ARGS_HEADING = re.compile(r"(Args|Arguments|Parameters|参数)[:：]")
GOOGLE_ENTRY = re.compile(r"(\w+)\s*(?:\(.*?\))?\s*[:：]\s*(.*)")
NUMPY_SECTION = re.compile(r"(?ms)^Parameters\n-+\n(.*?)(?=^\S[^\n]*\n-+$|\Z)")
SPHINX_ENTRY = re.compile(r":param\s+(?:[^:]*\s)?(\w+)\s*[:：]\s*(.*)")


def read_docstring(function: Function) -> tuple[str, dict[str, str]]:
    """Splits a docstring into the description and what it says of each parameter."""
    description: list[str] = []
    meanings: dict[str, str] = {}
    in_args = False
    name, name_indent = "", 0
    for line in NUMPY_SECTION.sub(_in_google_style, inspect.getdoc(function) or "").splitlines():
        text, indent = line.strip(), len(line) - len(line.lstrip())
        if name and text and indent > name_indent:
            meanings[name] = f"{meanings[name]} {text}".strip()
            continue
        entry = SPHINX_ENTRY.fullmatch(text) or (GOOGLE_ENTRY.fullmatch(text) if in_args else None)
        if entry and (text.startswith(":") or entry[1] in inspect.signature(function).parameters):
            name, name_indent = entry[1], indent
            meanings[name] = entry[2]
        elif ARGS_HEADING.fullmatch(text):
            in_args = True
        else:
            name = ""
            if not text.startswith((":type ", ":rtype:")):
                description.append(line)
    return re.sub(r"\n{3,}", "\n\n", "\n".join(description)).strip(), meanings


def _in_google_style(section: re.Match[str]) -> str:
    return "Args:\n" + re.sub(r"(?m)^(\w+)\s*?(:.*)?$", r"\1:", section[1])


def of_parameters(function: Function) -> Schema:
    """The schema of a function's arguments. pydantic makes it, where it is installed."""
    parameters = _parameters(function)
    schema = _by_pydantic(_stand_in(parameters)) if _has_pydantic() else _by_hand(parameters)
    meanings = read_docstring(function)[1]
    for parameter in parameters:
        entry = schema["properties"].get(parameter.name, {})
        notes = getattr(parameter.annotation, "__metadata__", ())
        for meaning in [
            *(note for note in notes if type(note) is str),
            meanings.get(parameter.name),
        ]:
            if meaning:
                entry.setdefault("description", meaning)
    return schema


def of_type(kind: Any) -> Schema:
    """The schema of a class, such as a dataclass or a pydantic model."""
    return _by_pydantic(_for_pydantic(kind))


def instance(kind: Any, value: object) -> Any:
    import pydantic

    return pydantic.TypeAdapter(_for_pydantic(kind)).validate_python(value)


def converted(function: Function, arguments: dict[str, Any]) -> dict[str, Any]:
    """Arguments from JSON, as the types that the function declares."""
    parameters = _parameters(function)
    if _has_pydantic():
        return dict(instance(_stand_in(parameters), arguments))
    return {each.name: None for each in parameters if each.default is None} | arguments


def _has_pydantic() -> bool:
    return importlib.util.find_spec("pydantic_core") is not None


def _parameters(function: Function) -> list[Parameter]:
    """Each with its hint, or its default's type. An Optional one may be left out."""
    declared = function if inspect.isroutine(function) else getattr(function, "func", function)
    hints = typing.get_type_hints(inspect.unwrap(declared), include_extras=True)
    parameters = []
    for name, each in inspect.signature(function).parameters.items():
        if each.kind in (each.POSITIONAL_ONLY, each.VAR_POSITIONAL):
            raise TypeError(f"A tool's arguments come by name, so {name} cannot be positional.")
        hint = hints.get(name, type(each.default) if type(each.default) in PLAIN else Any)
        if each.kind is not each.VAR_KEYWORD:
            default = None if each.default is each.empty and _allows_none(hint) else each.default
            each = each.replace(kind=each.KEYWORD_ONLY, default=default)
        parameters.append(each.replace(annotation=hint))
    return parameters


def _allows_none(hint: object) -> bool:
    hint = _bare(hint)
    return typing.get_origin(hint) in UNIONS and type(None) in typing.get_args(hint)


def _bare(hint: Any) -> Any:
    return hint.__origin__ if hasattr(hint, "__metadata__") else hint


def _stand_in(parameters: list[Parameter]) -> Function:
    """A function with these parameters, which gives its arguments back."""

    def arguments(**given: object) -> dict[str, object]:
        return given

    vars(arguments)["__signature__"] = inspect.Signature(parameters)
    arguments.__annotations__ = {each.name: _for_pydantic(each.annotation) for each in parameters}
    return arguments


def _for_pydantic(hint: Any) -> Any:
    """Before Python 3.12, pydantic takes only the TypedDict of typing_extensions."""
    if sys.version_info >= (3, 12):
        return hint
    if type(hint).__name__ == "_TypedDictMeta" and type(hint).__module__ == "typing":
        extensions: Any = importlib.import_module("typing_extensions")
        fields = {
            name: _for_pydantic(field)
            if name in hint.__required_keys__
            else extensions.NotRequired[_for_pydantic(field)]
            for name, field in typing.get_type_hints(hint, include_extras=True).items()
        }
        return extensions.TypedDict(hint.__name__, fields)
    origin, parts = typing.get_origin(hint), typing.get_args(hint)
    changed = tuple(map(_for_pydantic, parts))
    if changed == parts:
        return hint
    generic: Any = typing.Union if origin in UNIONS else origin
    return generic[changed if len(changed) > 1 else changed[0]]


def _by_pydantic(declared: Any) -> Schema:
    import pydantic

    try:
        schema = pydantic.TypeAdapter(declared).json_schema()
    except pydantic.PydanticUserError as error:
        cause = re.split(r"\. |\n", error.message)[0]
        raise TypeError(f"JSON cannot carry that. {cause}. {OTHER_TYPES}") from None
    definitions = schema.pop("$defs", {})
    recursive: set[str] = set()
    tidy = _tidied(schema, definitions, (), recursive)
    if recursive:
        tidy["$defs"] = definitions
    if inspect.isfunction(declared) and tidy.get("additionalProperties") is False:
        del tidy["additionalProperties"]  # It goes without saying, and some servers refuse it.
    return tidy


def _tidied(schema: Schema, named: Schema, within: tuple[str, ...], recursive: set[str]) -> Schema:
    """Without titles, nulls and references, which cost tokens and which some servers refuse."""
    schema = {key: value for key, value in schema.items() if key != "title" and value is not None}
    name = schema.get("$ref", "").rpartition("/")[2]
    if name in within:
        recursive.add(name)
    elif name:
        del schema["$ref"]
        return _tidied(named[name] | schema, named, (*within, name), recursive)

    def tidy(part: Any) -> Any:
        return _tidied(part, named, within, recursive) if isinstance(part, dict) else part

    if "properties" in schema:
        schema["properties"] = {key: tidy(part) for key, part in schema["properties"].items()}
        for key, part in schema["properties"].items():
            choices = [each for each in part.get("anyOf", []) if each != {"type": "null"}]
            if len(choices) == 1 and not within and key not in schema.get("required", []):
                del part["anyOf"]
                schema["properties"][key] = choices[0] | part
    schema.pop("discriminator", None)
    schema |= {key: tidy(schema[key]) for key in ("items", "additionalProperties") if key in schema}
    lists = ("anyOf", "oneOf", "allOf", "prefixItems")
    return schema | {key: list(map(tidy, schema[key])) for key in lists if key in schema}


def _by_hand(parameters: list[Parameter]) -> Schema:
    schema: Schema = {"type": "object", "properties": {}}
    for each in parameters:
        if each.kind is each.VAR_KEYWORD:
            schema["additionalProperties"] = True
            continue
        schema["properties"][each.name] = _of_plain_type(each.annotation)
        if type(each.default) in PLAIN:
            schema["properties"][each.name]["default"] = each.default
        if each.default is each.empty:
            schema.setdefault("required", []).append(each.name)
    return schema


def _of_plain_type(hint: object) -> Schema:
    hint = _bare(hint)
    origin, parts = typing.get_origin(hint) or hint, typing.get_args(hint)
    if hint is Any:
        return {}
    if origin in PLAIN:
        return {"type": PLAIN[origin]}
    if origin in (list, collections.abc.Sequence):
        return {"type": "array", "items": _of_plain_type(parts[0]) if parts else {}}
    if origin in (dict, collections.abc.Mapping):
        return {"type": "object"}
    if origin is typing.Literal:
        kinds = {type(choice) for choice in parts}
        return (_of_plain_type(kinds.pop()) if len(kinds) == 1 else {}) | {"enum": list(parts)}
    if origin in UNIONS:
        choices = [_of_plain_type(part) for part in parts if part is not type(None)]
        return choices[0] if len(choices) == 1 else {"anyOf": choices}
    name = getattr(hint, "__name__", hint)
    raise TypeError(f"A parameter of type {name} needs pydantic. Run %pip install pydantic.")
