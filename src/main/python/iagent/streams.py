"""sys.stdout, sys.stderr and input(), each for the job whose code uses it."""

from __future__ import annotations

import builtins
import getpass
import sys
from collections.abc import Iterable
from typing import Any, TextIO

from iagent import jobs


class Stream:
    def __init__(self, name: str, real: TextIO) -> None:
        self._name = name
        self._real = real
        self.copy: list[str] | None = None

    def write(self, text: str) -> int:
        if not isinstance(text, str):
            raise TypeError(f"write() argument must be str, not {type(text).__name__}")
        if self.copy is not None:
            self.copy.append(text)
        # What is printed plainly counts as the newest job's standard output.
        if self._name == "stdout" and jobs.running == [jobs.own.get()]:
            jobs.channel.print(text)  # The usual case, which a loop may meet a million times.
        else:
            self._write_for_job(text)
        return len(text)

    def _write_for_job(self, text: str) -> None:
        job = None if jobs.channel.is_fork else jobs.current()
        if job and not job.over and not (self._name == "stdout" and jobs.running == [job]):
            valid = text.encode(errors="backslashreplace").decode()
            job.show("stream", name=self._name, text=valid)
        else:
            jobs.channel.print(text)

    def writelines(self, lines: Iterable[str]) -> None:
        self.write("".join(lines))

    def flush(self) -> None:
        pass

    def close(self) -> None:
        pass

    def __getattr__(self, name: str) -> Any:
        return getattr(self._real, name)


def install() -> None:
    sys.stdout = Stream("stdout", sys.stdout)
    sys.stderr = Stream("stderr", sys.stderr)
    builtins.input = lambda prompt="": _ask(prompt, hidden=False)
    getpass.getpass = lambda prompt="Password: ", *_, **__: _ask(prompt, hidden=True)


def _ask(prompt: object, hidden: bool) -> str:
    answer: str | None = jobs.call("input", {"prompt": str(prompt), "hidden": hidden})
    if answer is None:
        raise EOFError("Nobody can type input here. Put the value in the code.")
    return answer
