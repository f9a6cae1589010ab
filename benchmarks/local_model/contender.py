"""What the contenders have in common: their limits, and what they report of a try."""

from dataclasses import dataclass
from pathlib import Path
from typing import Protocol

MAX_STEPS = 8
MAX_TOKENS = 512
TEMPERATURE = 0.3
TOP_P = 0.95
NO_THINKING = {"reasoning_effort": "none", "chat_template_kwargs": {"enable_thinking": False}}
PLAIN_TASK = "Write hello.py and run it."
WARM_UP_SECONDS = 1800


@dataclass
class Try:
    """`problem` is why a cell ended with no answer. `first_call` is in seconds from the start.

    `read` counts the tokens sent, less those that the server says it had cached.
    """

    folder: Path
    answer: str = ""
    problem: str = ""
    capped: bool = False
    seconds: float = 0.0
    first_call: float | None = None
    read: int = 0
    written: int = 0
    trace: str = ""


class Contender(Protocol):
    def warm_up(self) -> int:
        """Sends the plain task's first request, and returns the server's count of its tokens."""

    def attempt(self, cells: list[str], template: Path, seconds: float) -> Try:
        """Works in a copy of the template, which lasts until the next attempt."""
