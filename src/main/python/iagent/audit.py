"""Asks before a model's code opens the user's files outside the workspace, or one with keys.

That code shares the user's interpreter, so this is a seat belt: C code or a script gets past it.
It also notes which lines write in the workspace or run a program, which %keep does not repeat.
"""

from __future__ import annotations

import linecache
import os
import re
import sys
import tempfile
import traceback
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from iagent import jobs
from iagent.channel import Json

OPENS = {"open", "os.listdir", "os.scandir", "sqlite3.connect"}
# Each with how many of its arguments are paths, and the place of the folder that they are in.
CHANGES = {
    "os.remove": (1, 1),
    "os.rmdir": (1, 1),
    "os.mkdir": (1, 2),
    "os.rename": (2, 2),
    "shutil.rmtree": (1, 1),
}
# Each with the place of its command among the event's arguments.
STARTS = {"subprocess.Popen": 1, "os.system": 0, "os.exec": 1, "os.posix_spawn": 1}
SYSTEM = (
    "/bin /dev /etc /lib /lib64 /nix /opt /proc /run /sbin /snap /sys /usr /var "
    "/Applications /Library /System"
)


class Rules:
    """What one job of a model's may open."""

    def __init__(self, request: Json) -> None:
        self.sandboxed: bool = request["sandboxed"]
        self.homes = _real(request["homes"])
        self.closed = _real(request["closed"])
        self.caches = _real(request["caches"])
        self.workspace = _real(request["open"])[0]
        pythons = _real([sys.prefix, sys.base_prefix, *sys.path, request["libraries"]])
        self.allowed = _real(request["open"])
        self.allowed += [p for p in pythons if not any(_is_in(home, [p]) for home in self.homes)]
        self.system = _real([*SYSTEM.split(), os.environ.get("SYSTEMROOT", "")])
        if not self.sandboxed:
            self.system += _real([tempfile.gettempdir()])

    def is_users(self, path: Path, creating: bool) -> bool:
        if path in self.closed:
            return path not in self.allowed
        if _is_in(path, self.allowed):
            return False
        if _is_in(path, self.caches):
            return True
        if _is_in(path, [home / ".cache" for home in self.homes]):
            return False
        if _is_in(path, self.system) and not _is_in(path, self.homes):
            return False
        if not os.access(path, os.F_OK):
            return creating and not self.sandboxed
        # What a sandbox lets be written is its /tmp or a cache, and what it hides looks empty.
        return not self.sandboxed or not (
            os.access(path, os.W_OK) or (path.is_file() and path.stat().st_size == 0)
        )


_rules: Rules | None = None
_effects: dict[str, set[tuple[int, str]]] = {}


def effects_of(code: str) -> set[tuple[int, str]]:
    """The lines of a model's code that wrote a file or ran a program, each with its name."""
    return _effects.get("\n".join(code.splitlines()), set())


def watch(request: Json) -> None:
    """The hook slows all code a little, so it is added only once a model's code runs."""
    global _rules
    is_first = _rules is None
    _rules = None
    _rules = Rules(request)
    if is_first:
        sys.addaudithook(_on_event)


def _on_event(event: str, arguments: tuple[Any, ...]) -> None:
    if event not in OPENS and event not in CHANGES and event not in STARTS:
        return
    job, rules = jobs.current(), _rules
    if job is None or job.by_user or rules is None:
        return
    flags = arguments[2] if event == "open" else 0
    if event in STARTS:
        command = arguments[STARTS[event]]
        paths = [path for path in _named_in(command) if _is_in(path, rules.homes + rules.closed)]
        words = command if isinstance(command, (list, tuple)) else [command]
        _note(" ".join(map(os.fsdecode, words)))
    elif event in CHANGES:
        count, folder = CHANGES[event]
        # Inside rmtree, which has been seen already, names are not from the current folder.
        is_plain = len(arguments) <= folder or arguments[folder] in (None, -1)
        paths = _real(arguments[:count]) if is_plain else []
    else:
        paths = [] if isinstance(arguments[0], int) else _real([arguments[0] or "."])
    for path in paths:
        if event == "os.mkdir" and path.exists() and not _is_in(path, [rules.workspace]):
            continue
        if rules.is_users(path, creating=bool(flags & os.O_CREAT)):
            asked = next((each for each in rules.caches if _is_in(path, [each])), path)
            if not jobs.call("open", {"path": str(asked)}):
                raise PermissionError(f"{path} is private, and the user has not allowed it.")
            rules.allowed.append(asked)
        changes = event in CHANGES or flags & (os.O_WRONLY | os.O_RDWR)
        if changes and _is_in(path, [rules.workspace]):
            _note(str(path.relative_to(rules.workspace)))


def _note(effect: str) -> None:
    for frame, line in traceback.walk_stack(sys._getframe()):
        if frame.f_code.co_filename.startswith("<frozen importlib"):
            return  # What a library does as it loads is no effect of the line.
        if frame.f_code.co_name == "<module>" and frame.f_code.co_filename.startswith("<cell "):
            code = "".join(linecache.getlines(frame.f_code.co_filename))
            _effects.setdefault("\n".join(code.splitlines()), set()).add((line, effect))
            return


def _named_in(command: Any) -> list[Path]:
    words = [command] if isinstance(command, (str, bytes, os.PathLike)) else list(command)
    whole = [os.path.expandvars(os.fsdecode(word)) for word in words]
    parts = [part for word in whole for part in re.split(r"""[\s'"<>|;&=()]+""", word)]
    return _real(os.path.expanduser(word) for word in whole + parts)  # noqa: PTH111


def _real(names: Iterable[Any]) -> list[Path]:
    texts = [os.fsdecode(name) for name in names if name]
    return [Path(os.path.realpath(text)) for text in texts if "\0" not in text]


def _is_in(path: Path, folders: list[Path]) -> bool:
    return any(path.parts[: len(folder.parts)] == folder.parts for folder in folders)
