"""iagent as a contender: cells in a real kernel, read from the trace that a user sees."""

import json
import re
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from local_model.contender import PLAIN_TASK, WARM_UP_SECONDS, Try
from shared.kernels import Kernel, KernelFailure, Result, plain_text

# A reply that a guard rail made has no count of tokens, so this finds only the model's own.
OWN_REPLY = re.compile(r"What the model saw: .*?([\d,]+) tokens?")
TOTALS = re.compile(r"([\d,]+) tokens in(?: · ([\d,]+) cached)? · ([\d,]+) out")
CALL = "▸ "


@dataclass(frozen=True)
class Iagent:
    kernel: Kernel

    def warm_up(self) -> int:
        self.kernel.run("%workspace --temp")
        deadline = time.monotonic() + WARM_UP_SECONDS
        cell = self._run(
            PLAIN_TASK, lambda r: time.monotonic() > deadline or bool(OWN_REPLY.search(r.text))
        )
        if not (reply := OWN_REPLY.search(cell.text)):
            raise KernelFailure(f"The warm-up got no count of tokens. {cell.reply.get('evalue')}")
        return int(reply[1].replace(",", ""))

    def attempt(self, cells: list[str], template: Path, seconds: float) -> Try:
        self.kernel.run(f"%workspace --temp --from {json.dumps(str(template))}")
        said = self.kernel.run("%workspace").text
        tried = Try(Path(re.sub("^~", str(self.kernel.home), said.split("`")[1])))
        if not tried.folder.is_dir():
            raise KernelFailure(f"The workspace's folder is not named in: {said}")
        start = time.monotonic()
        for number, text in enumerate(cells):
            if number:
                self.kernel.run("%reset")
            cell = self._run(text, lambda _: time.monotonic() > start + seconds)
            answered = cell.reply["status"] == "ok"
            tried.answer = self._last_answer() if answered else ""
            tried.problem = "" if answered else cell.reply["evalue"] or cell.reply["ename"]
            tried.trace += f"Task: {text}\n{cell.text}\n{tried.problem}\n"
            read, written = tokens(cell.text)
            tried.read += read
            tried.written += written
            if tried.first_call is None and (called := first_call(cell)):
                tried.first_call = called - start
            tried.seconds = min(cell.ended - start, seconds)
            tried.capped = tried.seconds == seconds
            if tried.capped:
                break
        return tried

    def _run(self, text: str, enough: Callable[[Result], bool]) -> Result:
        cell = self.kernel.wait(self.kernel.send(text), lambda r: is_over(r) or enough(r))
        if not is_over(cell):
            self.kernel.interrupt()
            self.kernel.wait(cell)
        return cell

    def _last_answer(self) -> str:
        """From the log, because the trace's text has lost the answer's Markdown."""
        logs = (self.kernel.home / ".iagent" / "logs").glob("*.jsonl")
        newest = max(logs, key=lambda log: log.stat().st_mtime_ns)
        entries = [json.loads(line) for line in newest.read_bytes().splitlines()]
        return str([each for each in entries if each.get("role") == "assistant"][-1]["text"])


def is_over(cell: Result) -> bool:
    return cell.idle and bool(cell.reply)


def tokens(trace: str) -> tuple[int, int]:
    """Those that the server read anew, and those that it wrote."""
    totals = TOTALS.search(trace)
    if not totals:
        return 0, 0
    sent, cached, written = (int(each.replace(",", "")) for each in totals.groups("0"))
    return sent - cached, written


def first_call(cell: Result) -> float | None:
    """When the trace first showed a call that the model itself chose."""
    for message in cell.published:
        steps = re.split(r"^(?=Step \d+/)", plain_text(message["content"]), flags=re.MULTILINE)
        if any(OWN_REPLY.search(step) and CALL in step for step in steps):
            return float(message["received"])
    return None
