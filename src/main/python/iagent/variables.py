"""What the kernel asks about the cells' variables: for a task, for cases and for a check."""

from __future__ import annotations

import json
import math
import re
import sys
import types
from decimal import Decimal, InvalidOperation
from typing import Any

from iagent.channel import Json
from iagent.results import as_run
from iagent.toolbox import Tools
from iagent.values import as_json, is_labelled

# The globals that Python and IPython set.
BUILT_IN = re.compile(r"__.*|_|_i+|_i?\d+|_[iod]h|In|Out|get_ipython|exit|quit|open")
MAX_DESCRIBED = 60
MAX_COLUMNS = 40
MAX_VALUES = 400_001


def own() -> dict[str, Any]:
    every = list(vars(sys.modules["__main__"]).items())
    return {name: value for name, value in every if not BUILT_IN.fullmatch(name)}


def look(request: Json) -> Json:
    """The values of some names, as text or as rows, and a few words on the latest variables."""
    values = own()
    write = _as_rows if request["rows"] else _as_words
    data = [(name, value) for name, value in values.items() if _is_users(name, value)]
    return {
        "values": {name: write(values[name]) for name in request["names"] if name in values},
        "shapes": {name: _shape(value) for name, value in data[-MAX_DESCRIBED:]},
    }


def check(request: Json) -> Json:
    scope = {**vars(sys.modules["__main__"]), "__number__": _number}
    if run := request["run"]:
        scope["run"] = as_run(run, None)
    value = eval(compile(request["code"].strip(), "<check>", "eval"), scope)
    return {"holds": bool(value), "text": repr(value)[:200]}


def _number(written: str) -> Any:
    """A case's 42 is a number, and an answer is text, so it equals "42" too."""
    kind: Any = int if written.lstrip("-").isdigit() else float

    def equals(self: Any, other: object) -> bool:
        try:
            other = Decimal(other) if isinstance(other, str) else other
        except InvalidOperation:
            return False
        return bool(other == (Decimal(written) if isinstance(other, Decimal) else kind(self)))

    methods = {"__eq__": equals, "__ne__": lambda a, b: not equals(a, b), "__hash__": kind.__hash__}
    return type(kind.__name__, (kind,), methods)(written)


def _as_words(value: Any) -> str:
    """All of it, or enough of it for the kernel to refuse it as too long."""
    if is_labelled(value):
        rows = value.head(MAX_VALUES // max(1, value.shape[-1] if value.ndim > 1 else 1))
        with sys.modules["pandas"].option_context("display.max_colwidth", None):
            return str(rows.to_string(float_format=str))
    if getattr(value, "ndim", 0) and hasattr(value, "tolist"):
        value = value.reshape(-1)[:MAX_VALUES] if math.prod(value.shape) > MAX_VALUES else value
        value = value.tolist()
    if isinstance(value, (dict, list, tuple, bool, type(None))):
        try:
            return json.dumps(value, ensure_ascii=False, separators=(",", ":"), default=_whole)
        except (TypeError, ValueError):  # Keys that are not text, or a value that holds itself.
            return repr(value)
    return str(value)


def _whole(value: object) -> object:
    return _as_words(value) if is_labelled(value) else as_json(value)


def _as_rows(value: Any) -> str:
    if not is_labelled(value) or value.ndim == 1:
        return _as_words(value)
    frame = value.reset_index() if any(value.index.names) else value
    # A column with a blank has made its 1 into 1.0.
    columns = {str(name): _cells(column) for name, column in frame.convert_dtypes().items()}
    return _as_words([{name: columns[name][i] for name in columns} for i in range(len(frame))])


def _cells(column: Any) -> list[object]:
    """As pandas writes them in a CSV file: a date has no midnight, and 0.1 no stray digits."""
    kind, texts = column.dtype.kind, column.astype(str).tolist()
    values = texts if kind in "Mm" else column.tolist()
    return [
        None if is_blank else float(texts[i]) if kind == "f" else values[i]
        for i, is_blank in enumerate(column.isna())
    ]


def _is_users(name: str, value: object) -> bool:
    is_code = callable(value) or isinstance(value, types.ModuleType)
    home = value.__module__ if isinstance(value, (type, types.FunctionType)) else None
    is_ours = type(value) is Tools
    return not (name.startswith("_") or is_ours) and (not is_code or home == "__main__")


def _shape(value: Any) -> str:
    """No value is given away, and no code of the user's is run."""
    kind = type(value)
    library = kind.__module__.partition(".")[0]
    if isinstance(value, type):
        return "class"
    if library == "pandas" and kind.__name__ == "DataFrame":
        columns = [f"{name} ({dtype})" for name, dtype in list(value.dtypes.items())[:MAX_COLUMNS]]
        return f"DataFrame, shape {value.shape}, columns {', '.join(columns)}"[:2000]
    if library in ("numpy", "pandas", "torch", "polars", "scipy") and hasattr(kind, "shape"):
        return f"{kind.__name__}, shape {tuple(value.shape)}, {getattr(value, 'dtype', '')}"
    if kind in (str, bytes, list, tuple, dict, set):
        return f"{kind.__name__}, length {len(value)}"
    return kind.__name__
