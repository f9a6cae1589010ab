"""Python's end of the wire that Wire.java describes."""

from __future__ import annotations

import json
import os
import select
import threading
from typing import Any

Json = dict[str, Any]

STDIN, STDOUT, STDERR = 0, 1, 2
MARK = b"\0\x1eiagent"
# A write of this size is never mixed with a subprocess's.
PIECE = getattr(select, "PIPE_BUF", 4096) - len(MARK) - 2
MAX_BYTES = 64_000_000


class Channel:
    """Writes messages and printed text to one file descriptor, so that the two stay in order."""

    def __init__(self, wire: int = STDERR) -> None:
        self._wire = wire
        self._sending = threading.RLock()
        self.is_fork = False

    def take_standard_streams(self) -> None:
        """Leaves code one output and an empty input, and keeps a wire that code cannot close."""
        self._wire = os.dup(STDERR)
        os.dup2(STDERR, STDOUT)
        with open(os.devnull, "rb") as nothing:  # noqa: PTH123
            os.dup2(nothing.fileno(), STDIN)
        if hasattr(os, "register_at_fork"):
            os.register_at_fork(after_in_child=lambda: setattr(self, "is_fork", True))

    def send(self, kind: str, /, **fields: object) -> None:
        """Only the process that the kernel started is heard."""
        if self.is_fork:
            return
        data = json.dumps({"type": kind, **fields}, allow_nan=False).encode()
        if len(data) > MAX_BYTES:
            raise ValueError("That is over 64 MB, which is too much to send to the notebook.")
        with self._sending:
            for start in range(0, len(data), PIECE):
                place = b"%d" % ((start == 0) + 2 * (start + PIECE >= len(data)))
                os.write(self._wire, MARK + place + data[start : start + PIECE] + b"\n")

    def print(self, text: str) -> None:
        data = text.encode("utf-8", "backslashreplace")
        while data:
            data = data[os.write(self._wire, data) :]
