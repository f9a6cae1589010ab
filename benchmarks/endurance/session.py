"""A long session of mixed cells with interrupts, after which the kernel must hold no more."""

import random
import re
import time
from collections import Counter
from pathlib import Path

from endurance.cells import SWITCH, Cell, draw
from endurance.usage import Usage, settle, usage
from shared.kernels import TIMEOUT, Kernel, KernelFailure, Result, started
from shared.scripted_model import ScriptedModel

INTERRUPTED_SHARE = 0.15
# Pools keep idle threads and connections for a while. The heap keeps each cell's text, for a
# console's history, and each change of a file, for %undo.
ALLOWED_GROWTH = Usage(threads=6, descriptors=6, children=0, heap_megabytes=4)


def long_session(
    spec: Path, model: ScriptedModel, cells: int, seed: int, samples: int = 10
) -> list[str]:
    """Returns the faults. The later half has one workspace, since leaving one frees all of it."""
    print("| Cells | Threads | Descriptors | Child processes | Heap, MB |\n|---|---|---|---|---|")
    with started(spec, env=model.env) as kernel:
        session = Session(kernel, random.Random(seed))
        kernel.run(SWITCH)
        levels = []
        for sample in range(1, samples + 1):
            while session.count < cells * sample // samples:
                session.run_next(may_switch=sample <= samples // 2)
            levels.append(at_rest(kernel))
            row = "| {:,} | {} | {} | {} | {:.1f} |".format(session.count, *levels[-1])
            print(row, flush=True)
        log = kernel.log.read_text()
    print(f"\nEach cell had its reply and idle status: {dict(session.endings)}.")
    return session.faults + growth(levels) + ([f"The kernel logged: {log[:2000]}"] if log else [])


def at_rest(kernel: Kernel) -> Usage:
    """Measures in the same state each time: no conversation, no command, both interpreters up."""
    for code in ("%reset", "%python 1", "%java 1"):
        kernel.run(code)
    settle(kernel.home, "sleep")
    return usage(kernel)


def growth(levels: list[Usage]) -> list[str]:
    return [
        f"{name} grew from {values[0]:g} to {max(values):g}, which is more than {allowed}."
        for name, allowed, *values in zip(Usage._fields, ALLOWED_GROWTH, *levels, strict=True)
        if max(values) > values[0] + allowed
    ]


class Session:
    def __init__(self, kernel: Kernel, chance: random.Random) -> None:
        self.kernel = kernel
        self.chance = chance
        self.count = 0
        self.job = "1"
        self.endings: Counter[str] = Counter()
        self.faults: list[str] = []

    def run_next(self, may_switch: bool) -> None:
        self.count += 1
        cell = draw(self.chance, self.count, self.job, may_switch)
        result = self.send(cell)
        interrupted = self.chance.random() < INTERRUPTED_SHARE
        if interrupted:
            self.interrupt_after(self.chance.expovariate(1 / 0.01))
        reply = self.kernel.wait(result).reply
        if job := re.search(r"bash_id (\d+)", result.text):
            self.job = job[1]
        # An error of any other name, such as InternalError, is never right.
        ending = reply.get("ename", "ok").lower()
        self.endings[ending] += 1
        if ending not in cell.outcomes and not (
            interrupted and ending in ("interrupted", "keyboardinterrupt")
        ):
            gave = f"{ending}: {reply.get('evalue')}"
            self.faults.append(f"Cell {self.count}, {cell.code[:80]!r}, gave {gave}")

    def send(self, cell: Cell) -> Result:
        content = {"code": cell.code, "allow_stdin": False, "stop_on_error": False}
        message = self.kernel.session.msg("execute_request", content, metadata={"cellId": cell.id})
        self.kernel.session.send(self.kernel.shell, message)
        return Result(message["msg_id"], time.monotonic())

    def interrupt_after(self, seconds: float) -> None:
        """Waits for the answer, so that the interrupt cannot reach the next cell."""
        time.sleep(seconds)
        self.kernel.interrupt()
        if not self.kernel.control.poll(int(TIMEOUT * 1000)):
            raise KernelFailure(f"The interrupt of cell {self.count} was not answered.")
        self.kernel.control.recv_multipart()
