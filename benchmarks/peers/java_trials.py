"""Java cells in iagent-java beside jjava, on the same JDK."""

from statistics import median

from peers.contest import IAGENT, JJAVA, Contestant, Figures, Trial
from shared.kernels import KernelFailure

CELL = "int x = 1;"
CELLS = 100
LOOP = "long sum = 0; for (int i = 0; i < 2_000_000_000; i++) sum += i % 7;"
LOOP_IN_METHOD = f"long work() {{ {LOOP} return sum; }}"


def first_java_cell(contestant: Contestant) -> Figures:
    """From spawning the process to the end of a cell that declares a variable."""
    with contestant.speaking("java").start() as kernel:
        return {"java-start": (kernel.run(CELL).ended - kernel.spawned) * 1000}


def java_cells(contestant: Contestant) -> Figures:
    """The median of 100 such cells, and what the process tree then has resident. After that, a
    cell whose time goes on its own loop.
    """
    with contestant.speaking("java").start() as kernel:
        seconds = [kernel.run(CELL).seconds for _ in range(CELLS)]
        megabytes = kernel.megabytes()
        kernel.run(LOOP_IN_METHOD)
        loop = kernel.run("work()")
    if loop.text != "5999999995":
        raise KernelFailure(f"The loop gave {loop.text!r}.")
    return {
        "java-cell": median(seconds) * 1000,
        "java-memory": megabytes,
        "java-loop": loop.seconds * 1000,
    }


FIRST_JAVA_CELL = Trial(first_java_cell, (IAGENT, JJAVA), rounds=10)
JAVA_CELLS = Trial(java_cells, (IAGENT, JJAVA), rounds=3)
