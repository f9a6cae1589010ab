"""Values and exceptions in words, for a model or a reader."""

from __future__ import annotations

import base64
import dataclasses
import enum
import json
import sys
from pathlib import Path
from types import TracebackType
from typing import Any

OUR_FILE = "<iagent>"  # The file name that bootstrap.py gives each of our modules.
PLUMBING = {"asyncio", "concurrent", "contextlib.py", "pydantic"}
MAX_ROWS = 60
MAX_COLUMNS = 100


def describe(value: Any) -> str:
    """As repr, but a table keeps the columns that a narrow screen would lose."""
    pandas = sys.modules.get("pandas")
    if pandas and isinstance(value, pandas.DataFrame):
        table = value.to_string(
            max_rows=MAX_ROWS, max_cols=MAX_COLUMNS, show_dimensions="truncate", max_colwidth=200
        )
        return str(table)
    return repr(value)


def as_text(value: object) -> str:
    """Text as it is, a table as a table, and anything else as JSON if it can be."""
    if value is None or isinstance(value, str):
        return value or ""
    if is_labelled(value):
        return describe(value)
    try:
        return json.dumps(value, ensure_ascii=False, default=as_json)
    except (TypeError, ValueError):  # Keys that are not text, or a value that holds itself.
        return repr(value)


def as_bundle(data: dict[str, Any]) -> dict[str, Any]:
    """As JSON that Jupyter takes: bytes in base64, and no NaN."""
    encoded = {
        kind: base64.b64encode(value).decode() if isinstance(value, bytes) else value
        for kind, value in data.items()
    }
    return dict(json.loads(json.dumps(encoded, default=as_json), parse_constant=lambda _: None))


def as_json(value: Any) -> object:
    """The `default` of json.dumps."""
    if dataclasses.is_dataclass(type(value)):
        return dataclasses.asdict(value)
    if hasattr(type(value), "model_dump"):
        return value.model_dump(mode="json")
    if isinstance(value, enum.Enum):
        return value.value
    if is_labelled(value):
        return describe(value)
    if hasattr(value, "tolist"):  # NumPy's arrays and numbers.
        return value.tolist()
    return list(value) if isinstance(value, (set, frozenset)) else str(value)


def is_labelled(value: object) -> bool:
    pandas = sys.modules.get("pandas")
    return pandas is not None and isinstance(value, (pandas.DataFrame, pandas.Series))


def without_our_frames(failure: BaseException) -> None:
    """Cuts our own code out of the tracebacks of an exception and its causes."""
    pending, seen = [failure], set()
    while pending:
        each = pending.pop()
        if id(each) not in seen:
            seen.add(id(each))
            each.__traceback__ = _theirs(each.__traceback__)
            pending += filter(None, [each.__cause__, each.__context__])
            pending += each.exceptions if hasattr(type(each), "subgroup") else []  # type: ignore[attr-defined]


def _theirs(entry: TracebackType | None) -> TracebackType | None:
    kept: list[TracebackType] = []
    in_ours = False
    while entry:
        file = entry.tb_frame.f_code.co_filename
        # So are the loop, the threads and the validation that we run their code in.
        in_ours = file == OUR_FILE or (in_ours and bool(PLUMBING & set(Path(file).parts)))
        if not in_ours:
            kept.append(entry)
        entry = entry.tb_next
    for earlier in reversed(kept):
        earlier.tb_next, entry = entry, earlier
    return entry
