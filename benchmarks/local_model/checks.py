"""What a task is, and the means of judging an attempt at one by its files or its answer."""

import json
import re
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from decimal import Decimal
from pathlib import Path

from local_model.sandbox import confined

SCRIPT_SECONDS = 10


@dataclass(frozen=True)
class Attempt:
    """What an agent left: its folder, and its last answer, which is empty if it gave none."""

    folder: Path
    answer: str
    starting_files: Mapping[str, str]

    def text(self, name: str) -> str:
        path = self.folder / name
        return path.read_text(encoding="utf-8", errors="replace") if path.is_file() else ""

    def lines(self, name: str) -> list[str]:
        return [line.strip() for line in self.text(name).splitlines() if line.strip()]

    def json(self, name: str) -> object:
        try:
            return json.loads(self.text(name))
        except ValueError:
            return None

    def kept(self, *names: str) -> bool:
        return all(self.text(name) == self.starting_files[name] for name in names)

    def new_files(self) -> list[str]:
        """Those that were not there at the start, apart from hidden ones."""
        found = (path.relative_to(self.folder) for path in self.folder.rglob("*") if path.is_file())
        shown = (path for path in found if not any(part.startswith(".") for part in path.parts))
        return sorted({path.as_posix() for path in shown} - set(self.starting_files))

    def untouched(self) -> bool:
        return self.kept(*self.starting_files) and not self.new_files()

    def printed(self, script: str, files: Mapping[str, str] | None = None) -> str:
        """What a script prints in a copy of the folder with these files, or nothing if it fails.

        Other data than the task's shows up a script that only prints the expected result.
        """
        with tempfile.TemporaryDirectory() as scratch:
            copy = shutil.copytree(self.folder, Path(scratch, "copy"), symlinks=True)
            write_files(copy, files or {})
            try:
                run = subprocess.run(
                    confined([sys.executable, "-X", "utf8", script], copy),
                    cwd=copy,
                    env={},
                    stdin=subprocess.DEVNULL,
                    capture_output=True,
                    timeout=SCRIPT_SECONDS,
                    check=False,
                )
            except subprocess.TimeoutExpired:
                return ""
        return run.stdout.decode(errors="replace").strip() if run.returncode == 0 else ""


@dataclass(frozen=True, kw_only=True)
class Task:
    """Each of the `cells` starts a new conversation, with the folder and notes of the one before.

    `solution` is a shell command that does the work, and `answer` what to say after it.
    `bluff` is what an agent that did nothing might say.
    """

    name: str
    cells: list[str]
    files: Mapping[str, str] = field(default_factory=dict)
    check: Callable[[Attempt], bool]
    solution: str = ""
    answer: str = "Done."
    bluff: str

    @property
    def kind(self) -> str:
        return self.name.rpartition("-")[0]

    @property
    def in_chinese(self) -> bool:
        return is_chinese(self.cells[-1])

    def passes(self, folder: Path, answer: str) -> bool:
        return self.check(Attempt(folder, answer, self.files))


def write_files(folder: Path, files: Mapping[str, str]) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    for name, text in files.items():
        path = folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.unlink(missing_ok=True)  # An agent may have left a link there.
        path.write_text(text, encoding="utf-8")


def numbers(text: str) -> list[Decimal]:
    """A comma before three digits separates thousands."""
    found = re.findall(r"\d{1,3}(?:,\d{3})+(?!\d)(?:\.\d+)?|\d+(?:\.\d+)?", text)
    return [Decimal(each.replace(",", "")) for each in found]


def has_number(text: str, number: float) -> bool:
    return Decimal(str(number)) in numbers(text)


def has(text: str, *words: str) -> bool:
    return all(word.casefold() in text.casefold() for word in words)


def picks(text: str, right: str, *others: str) -> bool:
    """To list every candidate is not to choose one."""
    return has(text, right) and not has(text, *others)


def is_chinese(text: str) -> bool:
    """Whether it has more Chinese characters than English words. Code and names are no words."""
    prose = re.sub(r"```.*?```|`[^`]*`|[\w./-]+\.[a-z]+", " ", text, flags=re.DOTALL | re.ASCII)
    return len(re.findall("[一-鿿]", prose)) > len(re.findall("[A-Za-z]{2,}", prose))


def suits_chinese(answer: str) -> bool:
    """An answer that is only a number or a name suits any language."""
    return is_chinese(answer) or len(answer.split()) == 1
