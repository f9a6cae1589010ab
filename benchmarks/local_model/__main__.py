"""How often a local model finishes a task of several steps, with iagent and with smolagents.

All use the llama-server that the kernel's %model local starts, which is given your LLAMA_*
variables. A try that reaches the cap fails. One that runs out of steps is judged by its files.
"""

import argparse
import json
import os
import sys
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from importlib import import_module
from itertools import product
from pathlib import Path
from typing import TextIO

from local_model.checks import Task, suits_chinese, write_files
from local_model.contender import MAX_STEPS, MAX_TOKENS, TEMPERATURE, WARM_UP_SECONDS, Contender
from local_model.iagent import Iagent
from local_model.peer import Peer
from local_model.sandbox import has_sandbox
from local_model.scores import (
    EARLIER,
    IAGENT,
    PEERS,
    UNGUARDED,
    Musts,
    Score,
    musts,
    score_table,
    verdicts,
)
from local_model.server import server_under
from local_model.speed import compare, llama_server
from shared import kernels
from shared.kernels import Kernel, KernelFailure, install, started

ROOT = Path(__file__).resolve().parents[2]
TRACES = ROOT / "target" / "local-model-traces.txt"
HALVES = {"tuning": "local_model.tuning", "held-out": "local_model.held_out"}
# iagent-unguarded comes after iagent, since the kernel keeps its setting.
CONTENDERS = (IAGENT, UNGUARDED, *PEERS)
LIMITS = f"max_steps={MAX_STEPS} max_tokens={MAX_TOKENS} temperature={TEMPERATURE} thinking=off"
PASSED_ON = ("LLAMA_", "HF_")
INTERRUPTED = 130


def read_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="benchmarks/run local-model", description=__doc__)
    add = parser.add_argument
    add("--gguf", type=file, help="a model's file; else that of %%model local")
    add("--half", choices=HALVES, default="held-out", help="default: %(default)s")
    add("--tries", type=positive, default=1, help="of each task; default: %(default)s")
    add("--seconds", type=positive, default=150, help="the cap for a try; default: %(default)s")
    add("--only", type=names, default=CONTENDERS, metavar="NAME,…", help=", ".join(CONTENDERS))
    add("--tasks", type=names, metavar="NAME,…", help="of that half, such as edit-1")
    add("--config", default="", metavar="'K=V …'", help="further settings for iagent")
    add("--jar", type=file, default=kernels.JAR, help="default: target/iagent.jar")
    add("--earlier", type=file, metavar="JAR", help="a build to take turns with, task by task")
    add("--speed", action="store_true", help="measure tokens a second, in place of the tasks")
    add("--against", type=file, metavar="LLAMA_SERVER", help="a program for --speed to compare")
    options = parser.parse_args()
    tasks = {task.name: task for task in import_module(HALVES[options.half]).TASKS}
    for chosen, known in ((options.only, CONTENDERS), (options.tasks or [], tasks)):
        if unknown := set(chosen) - set(known):
            parser.error(f"{min(unknown)} is not one of {', '.join(known)}")
    if options.against and not (options.speed and options.gguf):
        parser.error("--against needs --speed and --gguf")
    if options.earlier and IAGENT not in options.only:
        parser.error(f"--earlier needs {IAGENT} among --only")
    options.tasks = [tasks[name] for name in options.tasks or tasks]
    return options


def file(text: str) -> Path:
    if not Path(text).is_file():
        raise argparse.ArgumentTypeError(f"there is no file {text}")
    return Path(text).absolute()


def positive(text: str) -> int:
    if int(text) < 1:
        raise argparse.ArgumentTypeError("must be at least 1")
    return int(text)


def names(text: str) -> list[str]:
    return text.split(",")


@contextmanager
def kernel_with_model(jar: Path, options: argparse.Namespace, scratch: Path) -> Iterator[Kernel]:
    kernels.TIMEOUT = 2 * max(WARM_UP_SECONDS, options.seconds)
    env = {name: value for name, value in os.environ.items() if name.startswith(PASSED_ON)}
    env["XDG_CACHE_HOME"] = os.environ.get("XDG_CACHE_HOME", str(Path.home() / ".cache"))
    env["IAGENT_TRUST"] = "1"
    gguf = json.dumps(str(options.gguf), ensure_ascii=False) if options.gguf else ""
    with started(install(scratch, jar), env=env) as kernel:
        kernel.run(f"%config {LIMITS} {options.config}")
        print(kernel.run(f"%model local {gguf}").text)
        yield kernel


def contender_called(name: str, kernel: Kernel, scratch: Path) -> Contender:
    if name in PEERS:
        return Peer(name, server_under(kernel.process.pid), scratch / "peer")
    if name == UNGUARDED:
        kernel.run("%config guard_rails=off")
    return Iagent(kernel)


def try_task(
    name: str, contender: Contender, task: Task, seconds: int, score: Score, traces: TextIO
) -> None:
    with tempfile.TemporaryDirectory() as template:
        write_files(Path(template), task.files)
        tried = contender.attempt(task.cells, Path(template), seconds)
    passed = not tried.capped and task.passes(tried.folder, tried.answer)
    score.tries.append(tried)
    score.finished += passed
    if task.in_chinese:
        score.in_chinese.append(suits_chinese(tried.answer))
    remark = "hit the cap" if tried.capped else tried.problem.partition("\n")[0][:80]
    verdict = "pass" if passed else "FAIL"
    cost = f"{tried.seconds:4.0f} s {tried.read:5} read {tried.written:4} written"
    line = f"{name:<18}{task.name:<13}{verdict} {cost}  {remark}".rstrip()
    print(line)
    print(f"===== {line}\n{tried.trace}", file=traces, flush=True)


@contextmanager
def taking_turns(
    name: str, kernel: Kernel, options: argparse.Namespace, scratch: Path
) -> Iterator[dict[str, Contender]]:
    """The contender, and with iagent any earlier build, which has its own kernel and server."""
    contenders = {name: contender_called(name, kernel, scratch)}
    with ExitStack() as stack:
        if name == IAGENT and options.earlier:
            other = kernel_with_model(options.earlier, options, scratch / "earlier")
            contenders[EARLIER] = Iagent(stack.enter_context(other))
        yield contenders


def run_tasks(kernel: Kernel, options: argparse.Namespace, scratch: Path) -> Musts:
    if not has_sandbox():
        print("There is no working bwrap, so what the model writes runs unconfined.")
    scores: dict[str, Score] = {}
    TRACES.parent.mkdir(exist_ok=True)
    try:
        with TRACES.open("w", encoding="utf-8") as traces:
            # On one server, a contender's tries come in a row, so that its prompt stays cached.
            for chosen in (each for each in CONTENDERS if each in options.only):
                with taking_turns(chosen, kernel, options, scratch) as contenders:
                    for name, contender in contenders.items():
                        scores[name] = Score(contender.warm_up())
                        print(f"{name:<18}warmed up with {scores[name].first_tokens:,} tokens")
                    for task, name in product(options.tasks * options.tries, contenders):
                        score = scores[name]
                        try_task(name, contenders[name], task, options.seconds, score, traces)
    finally:
        limits = f"{LIMITS} {options.config}".strip()
        print(f"\nThe {options.half} tasks, with {limits} and {options.seconds} s a try.")
        print(f"The traces are in {TRACES.relative_to(ROOT)}.\n\n{score_table(scores)}")
    return musts(scores)


def run_speed(kernel: Kernel, options: argparse.Namespace) -> Musts:
    own = server_under(kernel.process.pid)
    if not options.against:
        return compare(own, None)
    with llama_server(options.against, options.gguf) as other:
        return compare(own, other)


def main() -> int:
    options = read_options()
    with tempfile.TemporaryDirectory() as folder:
        scratch = Path(folder)
        with kernel_with_model(options.jar, options, scratch) as kernel:
            if options.speed:
                held = run_speed(kernel, options)
            else:
                held = run_tasks(kernel, options, scratch)
    print(verdicts(held))
    return int(False in held.values())


if __name__ == "__main__":
    sys.stdout.reconfigure(line_buffering=True)  # type: ignore[union-attr]
    try:
        sys.exit(main())
    except KernelFailure as failure:
        sys.exit(str(failure))
    except KeyboardInterrupt:
        sys.exit(INTERRUPTED)
