"""What the model, an agent or a tool gives back to code."""

from __future__ import annotations

from collections.abc import Generator
from dataclasses import dataclass, field
from typing import Any, TypeVar

from iagent.channel import Json

T = TypeVar("T")


@dataclass
class Call:
    """A call of a tool that a model asks for. `error` says why its arguments cannot be read."""

    id: str
    name: str
    arguments: dict[str, Any]
    error: str | None = field(default=None, repr=False)


@dataclass(frozen=True)
class Result:
    """What a tool gave. A tool that fails raises nothing: `ok` is then False."""

    ok: bool
    text: str

    def __str__(self) -> str:
        return self.text


@dataclass(frozen=True)
class Usage:
    """Tokens read and written. `usage["input_tokens"]` works too."""

    input_tokens: int
    output_tokens: int
    cached_tokens: int

    @property
    def total_tokens(self) -> int:
        return self.input_tokens + self.output_tokens

    def __getitem__(self, name: str) -> int:
        return int(getattr(self, name))


class _Finished:
    """Awaiting one gives itself, so that `await llm(...)` is no mistake."""

    def __await__(self: T) -> Generator[None, None, T]:
        yield from ()
        return self


@dataclass(eq=False)
class Reply(_Finished):
    """What the model said to one request.

    Attributes:
        text: Its words.
        calls: The tool calls that it asks for. None of them has been run.
        message: The reply as a dict, to append to your messages.
        data: With `schema`, the value that the text holds.
        cut_short: Whether the limit of tokens ended it.
    """

    text: str
    calls: list[Call]
    message: Json = field(repr=False)
    data: Any = field(repr=False)
    usage: Usage = field(repr=False)
    cut_short: bool = field(repr=False)

    def __str__(self) -> str:
        return self.text


@dataclass(eq=False)
class Run(_Finished):
    """What came of a task.

    Attributes:
        steps: How many times the model was asked.
        max_steps: How many times it could have been.
        calls: The tool calls that it made.
        cost: In US dollars; None if the model's price is not known.
        data: With `schema`, the value that the answer holds.
    """

    answer: str
    steps: int
    max_steps: int = field(repr=False)
    calls: list[Call] = field(repr=False)
    usage: Usage = field(repr=False)
    cost: float | None = field(repr=False)
    data: Any = field(repr=False)

    def __str__(self) -> str:
        return self.answer


def as_reply(got: Json, schema: Any) -> Reply:
    """Reads the kernel's answer to `llm`."""
    usage, data = Usage(**got["usage"]), _data(schema, got.get("data"))
    return Reply(got["text"], _calls(got), got["message"], data, usage, got["cut_short"])


def as_run(got: Json, schema: Any) -> Run:
    """Reads the kernel's answer to `agent`."""
    usage, data = Usage(**got["usage"]), _data(schema, got.get("data"))
    return Run(got["answer"], got["steps"], got["max_steps"], _calls(got), usage, got["cost"], data)


def _calls(got: Json) -> list[Call]:
    return [Call(**each) for each in got["calls"]]


def _data(schema: Any, value: object) -> Any:
    if value is None or isinstance(schema, (dict, str)):
        return value
    from iagent import schemas

    return schemas.instance(schema, value)
