"""Sets a library up as it is imported, since it may be slow to load, or not installed yet."""

from __future__ import annotations

import sys
from collections.abc import Callable
from importlib.machinery import ModuleSpec, PathFinder
from typing import Any


class Hook:
    def __init__(self, name: str, before: Callable[[], None], after: Callable[[Any], None]) -> None:
        self._name = name
        self._before = before
        self._after = after

    def find_spec(self, name: str, path: Any, target: Any = None) -> ModuleSpec | None:
        spec = PathFinder.find_spec(name, path) if name == self._name else None
        if spec is not None and spec.loader is not None:
            loader: Any = spec.loader
            execute = loader.exec_module

            def execute_and_set_up(module: Any) -> None:
                self._before()
                execute(module)
                self._after(module)

            loader.exec_module = execute_and_set_up
        return spec


def watch(
    name: str, after: Callable[[Any], None], before: Callable[[], None] = lambda: None
) -> None:
    """`after` is given the module once it has run."""
    sys.meta_path.insert(0, Hook(name, before, after))
