"""What counts as a pass, for each task of the first four lessons."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from datetime import date
from pathlib import Path
from typing import Any
from xml.etree import ElementTree

DOTS = 300
NUMBERS = ("no|zero", "one", "two", "three")


@dataclass(frozen=True)
class Attempt:
    """A task that the model has answered: its messages as the log has them, and its folder."""

    messages: list[dict[str, Any]]
    workspace: Path

    @property
    def answer(self) -> str:
        return str(self.messages[-1]["text"])

    def results(self, *tools: str) -> str:
        """What the calls of those tools gave, where they succeeded."""
        calls = [call for message in self.messages for call in message.get("calls", [])]
        ids = {call["id"] for call in calls if call["name"] in tools}
        return "\n".join(m["text"] for m in self.messages if m.get("call") in ids and m["ok"])

    def file(self, name: str) -> str:
        path = self.workspace / name
        return path.read_text(encoding="utf-8", errors="replace") if path.is_file() else ""


def drew_a_flower(attempt: Attempt) -> bool:
    """flower.py is there, and flower.svg is XML with 300 circles or more, in several colours."""
    try:
        dots = ElementTree.fromstring(attempt.file("flower.svg")).findall(".//{*}circle")
    except ElementTree.ParseError:
        return False
    colours = {(dot.get("fill"), dot.get("style")) for dot in dots}
    return bool(attempt.file("flower.py")) and len(dots) >= DOTS and len(colours) > 1


def greeted(attempt: Attempt) -> bool:
    """hello.py defines greet, and a command printed the greeting."""
    printed = attempt.results("bash")
    return "def greet(" in attempt.file("hello.py") and bool(re.search("Hello, +World", printed))


def counted(attempt: Attempt) -> bool:
    """The shell gave the date and the files' names, and the answer has their number."""
    names = [file.name for file in attempt.workspace.glob("*.py")]
    printed = attempt.results("bash")
    number = "|".join([str(len(names)), *NUMBERS[len(names) : len(names) + 1]])
    said = rf"\b({number})\b\W+(python\W+)?file|(files?|count|total)\b[^\n\d]*\b({number})\b"
    return (
        str(date.today().year) in printed
        and all(name in printed for name in names)
        and bool(re.search(said, attempt.answer, re.IGNORECASE))
    )


def wrote_the_takings(attempt: Attempt) -> bool:
    """A file holds 15."""
    texts = (attempt.file(str(path)) for path in attempt.workspace.rglob("[!.]*"))
    return bool(attempt.results("write_file")) and any(
        re.search(r"(?<![\d.])15(\.0+)?(?!\.?\d)", text) for text in texts
    )


def took_a_note(attempt: Attempt) -> bool:
    """record_note succeeded, and was given both facts."""
    calls = [call for message in attempt.messages for call in message.get("calls", [])]
    noted = " ".join(call["arguments"] for call in calls if call["name"] == "record_note").lower()
    return bool(attempt.results("record_note")) and "green tea" in noted and "biology" in noted


def recalled(attempt: Attempt) -> bool:
    """recall_notes gave one of the facts, and the answer has it."""
    found, answer = attempt.results("recall_notes").lower(), attempt.answer.lower()
    return any(fact in found and fact in answer for fact in ("green tea", "biology"))


# Each by words that its cell has, and no other.
CHECKS: dict[str, Callable[[Attempt], bool]] = {
    "Write flower.py": drew_a_flower,
    "Create hello.py": greeted,
    "count the Python files": counted,
    "Write the takings": wrote_the_takings,
    "record a note": took_a_note,
    "Do you remember me": recalled,
}
