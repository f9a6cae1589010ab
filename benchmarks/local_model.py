"""How often a local model passes the tasks of the first four lessons, in a real kernel.

Each try runs the lessons' own cells in a new workspace, with no recording and with no pause for
--step. llama-server must be on the PATH, and is given your LLAMA_ARG_* variables.
"""

import argparse
import json
import os
import re
import shutil
import sys
import tempfile
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

import kernels
from kernels import Kernel, KernelFailure, Result, install, started
from local_model_checks import CHECKS, Attempt

ROOT = Path(__file__).resolve().parents[1]
TRACES = ROOT / "target" / "local-model-traces.txt"
LESSONS = ("01-tools-by-hand", "02-first-agent", "03-be-the-model", "04-memory-and-notes")
LIMITS = "max_steps=6 max_tokens=700"
LONGEST_CELL_SECONDS = 3600


def task_in(cell: str) -> str | None:
    return next((task for task in CHECKS if task in cell), None)


def live_cells(lesson: Path) -> list[str]:
    """A lesson's code up to its last task, without what needs a recording or a person."""
    cells = [
        re.sub(r"^%replay .*\n?| --step\b", "", "".join(cell["source"]), flags=re.MULTILINE)
        for cell in json.loads(lesson.read_bytes())["cells"]
        if cell["cell_type"] == "code"
    ]
    while cells and not task_in(cells[-1]):
        cells.pop()
    return cells


def last_attempt(kernel: Kernel, workspace: Path) -> Attempt:
    [log] = (kernel.home / ".iagent" / "logs").glob("*.jsonl")
    lines = [json.loads(line) for line in log.read_bytes().splitlines()]
    messages = [line for line in lines if line.get("type") == "message"]
    return Attempt([each for each in messages if each["turn"] == messages[-1]["turn"]], workspace)


def run_lesson(kernel: Kernel, cells: list[str]) -> Iterator[tuple[str, bool, Result]]:
    """Yields each task, whether it passed, and what its cell showed."""
    for cell in cells:
        if task := task_in(cell):
            workspace = Path(kernel.run("%workspace").text.split("`")[1])
            result = kernel.wait(kernel.send(cell))
            answered = result.reply["status"] == "ok"
            yield task, answered and CHECKS[task](last_attempt(kernel, workspace)), result
        else:
            kernel.run(cell)
    for setting in re.findall(r"^%config (\w+)=", "\n".join(cells), re.MULTILINE):
        kernel.run(f"%config {setting}=")


def measure(kernel: Kernel, lessons: list[list[str]], tries: int) -> Counter[str]:
    passes: Counter[str] = Counter()
    with TRACES.open("w", encoding="utf-8") as traces:
        for number in range(1, tries + 1):
            for cells in lessons:
                for task, passed, result in run_lesson(kernel, cells):
                    passes[task] += passed
                    verdict = "pass" if passed else "FAIL"
                    line = f"Try {number}  {task:<24}{verdict}  {result.seconds:4.0f} s"
                    print(line, result.reply.get("evalue", "")[:80], flush=True)
                    print(f"===== {line}\n{result.text}\n", file=traces, flush=True)
    return passes


def main() -> None:
    parser = argparse.ArgumentParser(prog="benchmarks/run local-model", description=__doc__)
    parser.add_argument("--gguf", type=Path, help="a model's file; else that of %%model local")
    parser.add_argument("--tries", type=int, default=5, help="default: %(default)s")
    options = parser.parse_args()
    lessons = [live_cells(ROOT / "notebooks" / f"{name}.ipynb") for name in LESSONS]
    if lost := set(CHECKS) - {task_in(cell) for cells in lessons for cell in cells}:
        sys.exit(f"No lesson says {min(lost)!r} now. Update local_model_checks.py.")

    kernels.TIMEOUT = LONGEST_CELL_SECONDS
    env = {name: value for name, value in os.environ.items() if name.startswith(("LLAMA_", "HF_"))}
    env["XDG_CACHE_HOME"] = os.environ.get("XDG_CACHE_HOME", str(Path.home() / ".cache"))
    file = json.dumps(str(options.gguf.absolute())) if options.gguf else ""
    with tempfile.TemporaryDirectory() as scratch:
        folder = shutil.copytree(ROOT / "notebooks", Path(scratch, "notebooks"))
        with started(install(Path(scratch)), cwd=folder, env=env) as kernel:
            kernel.run(f"%config {LIMITS}")
            print(kernel.run(f"%model local {file}").text, flush=True)
            passes = measure(kernel, lessons, options.tries)
    print(f"\nWith {LIMITS}; the traces are in {TRACES.relative_to(ROOT)}.")
    for task in CHECKS:
        print(f"{task:<24}{passes[task]} of {options.tries}")


if __name__ == "__main__":
    try:
        main()
    except KernelFailure as failure:
        sys.exit(str(failure))
