"""Copies the cells' globals and tools to another Python, for the runs of a comparison.

pickle names a function or a class and does not store it, which is of no use for one from a cell.
So a function goes as its bytecode, and a class as its source.
"""

from __future__ import annotations

import ast
import base64
import contextlib
import enum
import functools
import importlib
import io
import linecache
import marshal
import pickle
import sys
import types
from collections.abc import Iterator
from pathlib import Path, PurePath
from typing import Any

from iagent import definitions, variables

MAX_BYTES = 50_000_000
FUNCTION_FIELDS = ("__defaults__", "__kwdefaults__", "__dict__", "__qualname__", "__doc__")
CACHED = type(functools.cache(len))


class NotCopied(Exception):
    """A tool needs a value that cannot be copied."""


def save(offered: list[str], without: list[str]) -> tuple[str, list[str]]:
    """Gives the code that makes the copy, and the names that are left out of it."""
    values = {name: value for name, value in variables.own().items() if name not in without}
    left_out = [name for name, value in values.items() if not _can_copy(value)]
    wanted = [each for each in definitions.defined.values() if each.name in offered]
    for name, function in ((each.name, each.function) for each in wanted):
        if needed := set(_names_used(function, set())) & set(left_out):
            raise NotCopied(f"The tool {name} uses {min(needed)}, which cannot be copied.")
        if not _can_copy(function):
            raise NotCopied(f"The tool {name} holds a value that cannot be copied.")
    stream = io.BytesIO()
    pickler = _Pickler(stream)
    pickler.dump({name: lines for name, lines in linecache.cache.items() if "<cell " in name})
    # One at a time, since the source of a class may use the values before it.
    for name in sorted(values, key=lambda name: not isinstance(values[name], types.ModuleType)):
        if name not in left_out:
            pickler.dump((name, values[name], _class_values(values[name])))
    pickler.dump((None, wanted, {}))
    if stream.tell() > MAX_BYTES:
        raise NotCopied("Its variables take over 50 MB.")
    data = base64.b64encode(stream.getvalue()).decode()
    return f"__import__('importlib').import_module('{__name__}').load('{data}')", left_out


def load(data: str) -> None:
    unpickler = _Unpickler(io.BytesIO(base64.b64decode(data)))
    linecache.cache.update(unpickler.load())
    while True:
        name, value, attributes = unpickler.load()
        if name is None:
            for definition in value:
                definitions.define(definition)
            return
        _globals()[name] = value
        for attribute in attributes.items():
            setattr(value, *attribute)


class _Pickler(pickle.Pickler):
    def persistent_id(self, value: object) -> tuple[str, ...] | None:
        if isinstance(value, type) and value.__module__ == "__main__":
            return "class", value.__name__, _source_of(value)
        if type(value) is str and _is_in_workspace(value):
            return "text", value[len(_root()) :]
        if isinstance(value, PurePath) and _is_in_workspace(str(value)):
            return "path", str(value)[len(_root()) :]
        return None

    def reducer_override(self, value: Any) -> Any:
        if isinstance(value, types.ModuleType):
            return _module, (value.__name__,)
        if isinstance(value, CACHED) and value.__module__ == "__main__":
            return _cached, (value.__wrapped__, value.cache_parameters())
        if isinstance(value, types.FunctionType) and _is_unnamed(value):
            parts = marshal.dumps(value.__code__), value.__globals__["__name__"], _root().encode()
            fields = {field: getattr(value, field) for field in FUNCTION_FIELDS}
            state = [cell.cell_contents for cell in value.__closure__ or ()], fields
            return _new_function, parts, state, None, None, _fill_function
        return NotImplemented


class _LazyModule(types.ModuleType):
    """Imports at first use, since matplotlib alone would cost every run a second."""

    def __getattr__(self, name: str) -> Any:
        return getattr(importlib.import_module(self.__name__), name)

    def __setattr__(self, name: str, value: object) -> None:
        setattr(importlib.import_module(self.__name__), name, value)


class _Unpickler(pickle.Unpickler):
    def persistent_load(self, key: tuple[str, ...]) -> object:
        kind, name = key[:2]
        if kind != "class":
            return _root() + name if kind == "text" else Path(_root() + name)
        if name not in _globals():
            exec(compile(key[2], "<class>", "exec", dont_inherit=True), _globals())
        return _globals()[name]


@functools.cache
def _root() -> str:
    """The workspace. A copy has one of its own, to which paths are moved."""
    return str(Path.cwd())


def _globals() -> dict[str, Any]:
    return vars(sys.modules["__main__"])


def _module(name: str) -> types.ModuleType:
    return sys.modules.get(name) or _LazyModule(name)


def _can_copy(value: object) -> bool:
    try:
        _Pickler(io.BytesIO()).dump((value, _class_values(value)))
    except Exception:
        return False
    return True


def _is_in_workspace(path: str) -> bool:
    return path.startswith(_root()) and path[len(_root()) : len(_root()) + 1] in ("", "/", "\\")


def _is_unnamed(function: types.FunctionType) -> bool:
    return function.__module__ == "__main__" or "<" in function.__qualname__


def _source_of(kind: type) -> str:
    cells = [lines for name, lines in linecache.cache.items() if "<cell " in name]
    for entry in reversed(cells):
        with contextlib.suppress(SyntaxError):
            for node in reversed(ast.parse("".join(entry[2])).body):  # type: ignore[misc]
                named = [getattr(t, "id", "") for t in getattr(node, "targets", [])]
                if kind.__qualname__ in (getattr(node, "name", None), *named):
                    return ast.unparse(node)
    raise pickle.PicklingError(f"{kind.__qualname__} is not at the top of a cell")


def _class_values(value: object) -> dict[str, object]:
    """What code may have changed in a class since it was defined."""
    if (
        not isinstance(value, type)
        or value.__module__ != "__main__"
        or type(value) is enum.EnumMeta
    ):
        return {}
    plain = (int, float, str, list, dict, set)
    return {k: v for k, v in vars(value).items() if type(v) in plain and not k.startswith("_")}


def _names_used(value: object, seen: set[int]) -> Iterator[str]:
    """The globals that a function can reach, through others too."""
    if id(value) in seen:
        return
    seen.add(id(value))
    if isinstance(value, types.CodeType):
        yield from value.co_names
        reached = [*value.co_consts, *map(_globals().get, value.co_names)]
    elif isinstance(value, type) and value.__module__ == "__main__":
        reached = list(vars(value).values())
    elif isinstance(value, (types.FunctionType, CACHED)):
        reached = [getattr(value, name, None) for name in ("__code__", "__wrapped__")]
    else:
        reached = [type(value)]
    for each in reached:
        yield from _names_used(each, seen)


def _new_function(code: bytes, module: str, old_root: bytes) -> types.FunctionType:
    moved = _moved(marshal.loads(code), old_root.decode())
    cells = tuple(types.CellType() for _ in moved.co_freevars)
    return types.FunctionType(moved, vars(importlib.import_module(module)), closure=cells)


def _moved(constant: Any, old_root: str) -> Any:
    if isinstance(constant, types.CodeType):
        return constant.replace(co_consts=tuple(_moved(c, old_root) for c in constant.co_consts))
    inside = isinstance(constant, str) and (constant + "/").startswith(old_root + "/")
    return _root() + constant[len(old_root) :] if inside else constant


def _fill_function(function: types.FunctionType, state: tuple[list[Any], dict[str, Any]]) -> None:
    for index, cell in enumerate(function.__closure__ or ()):
        cell.cell_contents = state[0][index]
    for field in state[1].items():
        setattr(function, *field)


def _cached(function: Any, parameters: dict[str, Any]) -> object:
    return functools.lru_cache(**parameters)(function)
