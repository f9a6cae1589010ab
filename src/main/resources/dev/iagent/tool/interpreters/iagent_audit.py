"""Asks before a model's code opens the user's files outside the workspace, or one with keys.

That code shares the user's interpreter, so this is a seat belt: C code or a script gets past it.
"""

from __future__ import annotations

import os
import re
import sys
import tempfile
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import iagent_jobs as jobs
from iagent_jobs import Json

OPENS = {"open", "os.listdir", "os.scandir", "sqlite3.connect"}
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
        pythons = _real([sys.prefix, sys.base_prefix, *sys.path, request["libraries"]])
        self.allowed = _real(request["open"])
        self.allowed += [p for p in pythons if not any(_is_in(home, [p]) for home in self.homes)]
        self.system = _real([*SYSTEM.split(), os.environ.get("SYSTEMROOT", "")])
        if not self.sandboxed:
            self.allowed += [home / ".cache" for home in self.homes]
            self.system += _real([tempfile.gettempdir()])

    def is_users(self, path: Path, creating: bool) -> bool:
        if path in self.closed:
            return path not in self.allowed
        if _is_in(path, self.allowed):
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


def watch(request: Json) -> None:
    """The hook slows all code a little, so it is added only once a model's code runs."""
    global _rules
    is_first = _rules is None
    _rules = None
    _rules = Rules(request)
    if is_first:
        sys.addaudithook(_on_event)


def _on_event(event: str, arguments: tuple[Any, ...]) -> None:
    if event not in OPENS and event not in STARTS:
        return
    job, rules = jobs.current(), _rules
    if job is None or job.by_user or rules is None:
        return
    creating = event == "open" and bool(arguments[2] & os.O_CREAT)
    if event in OPENS:
        paths = [] if isinstance(arguments[0], int) else _real([arguments[0] or "."])
    else:
        named = _named_in(arguments[STARTS[event]])
        paths = [path for path in named if _is_in(path, rules.homes + rules.closed)]
    for path in paths:
        if rules.is_users(path, creating):
            if not jobs.call("open", {"path": str(path)}):
                raise PermissionError(f"{path} is private, and the user has not allowed it.")
            rules.allowed.append(path)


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
