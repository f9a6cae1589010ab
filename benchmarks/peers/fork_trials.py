"""What it costs to be able to go back to any step. The steps write one small file anew."""

from dataclasses import replace
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from peers.agents import Run, forget, read_files, write_files
from peers.contest import EARLIER, IAGENT, Contestant, Figures, Trial
from shared.kernels import Kernel, KernelFailure
from shared.scripted_model import Json, call, say, task

EARLY, LATE = 50, 500
FORKS = 7
CONTENT = "Step {n}.\n" + "A line that stays.\n" * 10
WRITE = call("write_file", path="a.txt", content=CONTENT)
COMMAND = call("bash", command=f"printf '{CONTENT}' > a.txt")


def write_often(contestant: Contestant, kernel: Kernel, steps: int, each: Json = WRITE) -> Run:
    """The answer comes after those steps."""
    text = task(each | {"times": steps}, say("Done."))
    contestant.model.take_exchanges()
    cell = kernel.run(f"%agent --max-steps {steps + 1} {text}")
    if (kernel.cwd / "a.txt").read_text() != CONTENT.format(n=steps):
        raise KernelFailure(f"Step {steps} did not write the file.")
    return Run(cell, contestant.model.take_exchanges())


def kinds_of_step(contestant: Contestant) -> Figures:
    """Own time a step in three runs of 50 steps, after a short one of each kind."""
    figures = {}
    with contestant.start() as kernel:
        write_files(kernel.cwd, EARLY)
        for steps in (3, EARLY):
            forget(contestant, kernel)
            figures["read-step"] = read_files(contestant, kernel, steps).own_ms_a_step
            for name, each in {"write-step": WRITE, "command-step": COMMAND}.items():
                forget(contestant, kernel)
                (kernel.cwd / "a.txt").unlink(missing_ok=True)
                figures[name] = write_often(contestant, kernel, steps - 1, each).own_ms_a_step
    return figures


def fork_start(contestant: Contestant) -> Figures:
    """From sending the cell to the last byte of its first request, in one run of 500 steps.

    The two steps take turns. Each fork stops after one step, which is that cell's error.
    """
    times: dict[int, list[float]] = {EARLY: [], LATE: []}
    with contestant.start() as kernel:
        write_often(contestant, kernel, LATE)
        for _ in range(FORKS):
            for step, taken in times.items():
                cell = kernel.wait(kernel.send(f"%fork {step} --max-steps {step}"))
                requests = contestant.model.take_exchanges()
                if [each.step for each in requests] != [step]:
                    raise KernelFailure(f"A fork did not ask for step {step}: {cell.reply}")
                taken.append((requests[0].arrived + requests[0].waited - cell.sent) * 1000)
    figures = {f"fork: at step {step}, ms": median(taken) for step, taken in times.items()}
    return figures | {"fork": median(times[LATE]) / median(times[EARLY])}


def undo_store(contestant: Contestant) -> Figures:
    """The bytes in its files, each length of run with a new home."""
    sizes = {}
    for steps in (EARLY, LATE):
        with TemporaryDirectory() as home:
            with replace(contestant, home=Path(home)).start() as kernel:
                write_often(contestant, kernel, steps)
            files = [each for each in Path(home, ".iagent", "undo").rglob("*") if each.is_file()]
            sizes[steps] = sum(each.stat().st_size for each in files)
        if len(files) < steps - 1:
            raise KernelFailure(f"The store has {len(files)} files after {steps} steps.")
    figures = {f"undo-store: after {steps} steps, bytes": size for steps, size in sizes.items()}
    return {**figures, "undo-store": sizes[LATE] / sizes[EARLY]}


KINDS_OF_STEP = Trial(kinds_of_step, (IAGENT, EARLIER), rounds=15)
FORK_START = Trial(fork_start, (IAGENT,), rounds=3)
UNDO_STORE = Trial(undo_store, (IAGENT,), rounds=1)
