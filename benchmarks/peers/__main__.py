"""Measures iagent beside ipykernel, xeus-python, jjava and smolagents, against a scripted model.

They take turns, in a shuffled order. Each *_trials.py says exactly what it measures. The exit
status is 1 if a must is missed or could not be measured, or if anything failed to run.
"""

import argparse
import sys
import tempfile
from importlib import metadata
from pathlib import Path

from peers.agent_trials import GROWTH, LONG_RUNS, SHORT_RUNS, TOKEN_DELAY, WINDOWED_RUN
from peers.contest import (
    EARLIER,
    IAGENT,
    IPYKERNEL,
    JJAVA,
    PEER_KERNELSPECS,
    SMOLAGENTS,
    XEUS,
    Contest,
    Contestant,
    peer,
)
from peers.fork_trials import FORK_START, KINDS_OF_STEP, UNDO_STORE
from peers.java_trials import FIRST_JAVA_CELL, JAVA_CELLS
from peers.kernel_trials import START, TRIVIAL_CELLS
from peers.note_trials import NOTES
from peers.python_trials import FIRST_CELL, MODEL_CALLS, PYTHON_CELLS
from peers.scoreboard import Row, Scoreboard
from shared.kernels import install
from shared.scripted_model import scripted_model

ROWS = [
    Row("start", "Start to kernel_info, ms", START, IPYKERNEL, 0.8, 0.5),
    Row("cell", "Round trip of a trivial cell, ms", TRIVIAL_CELLS, IPYKERNEL, 0.35, XEUS),
    Row("memory", "Memory after 300 trivial cells, MB", TRIVIAL_CELLS, IPYKERNEL, 1.4, 1.0),
    Row("python-cell", "Round trip of a Python cell, ms", PYTHON_CELLS, IPYKERNEL, 0.6, 0.4),
    Row("python-start", "Start to the end of a Python cell, ms", FIRST_CELL, IPYKERNEL, 1.2, 0.9),
    Row("llm", "Own time of a model call from Python, ms", MODEL_CALLS, IPYKERNEL, 1.5, 1.0),
    Row("print", "Printing 100,000 lines, ms", PYTHON_CELLS, IPYKERNEL, 0.7, 0.4),
    Row("java-start", "Start to the end of a Java cell, ms", FIRST_JAVA_CELL, JJAVA, 0.9, 0.6),
    Row("java-cell", "Round trip of a Java cell, ms", JAVA_CELLS, JJAVA, 0.3, 0.2),
    Row("java-memory", "Memory after 100 Java cells, MB", JAVA_CELLS, JJAVA, 1.0, 0.6),
    Row("java-loop", "A Java cell with a heavy loop, ms", JAVA_CELLS, JJAVA),
    Row("first-task", "Start to the end of a first task, ms", SHORT_RUNS, SMOLAGENTS, 0.5, 0.3),
    Row("step", "Own time a step in a 50-step run, ms", SHORT_RUNS, SMOLAGENTS, 0.22, 0.1),
    Row("long-run", "Own time at step 500 over step 50", LONG_RUNS, must=2, aim=1.2),
    Row("second-run", "The same, in a kernel's second run", LONG_RUNS),
    Row("window", "The first run, with context_window set", WINDOWED_RUN, must=1.5, aim=1.2),
    Row("run-memory", "Memory after the first such run, MB", LONG_RUNS, SMOLAGENTS, 1.0, 0.7),
    Row("notes", "A note at 100,000 notes over at 1,000", NOTES, must=3, aim=1.5),
    Row("growth", "Bytes a step at 500 steps over at 50", GROWTH, must=1.1),
    Row("fork", "A fork's start at step 500 over step 50", FORK_START, must=2),
    Row("undo-store", "The undo store at 500 steps over at 50", UNDO_STORE, must=12),
    Row("read-step", "Own time of a step that reads, ms", KINDS_OF_STEP, EARLIER, 1.1),
    Row("write-step", "Own time of a step that writes, ms", KINDS_OF_STEP, EARLIER, 1.1),
    Row("command-step", "Own time of a step with a command, ms", KINDS_OF_STEP, EARLIER, 1.1),
    Row("tokens", "Delay from a token to the client", TOKEN_DELAY),
]


def positive(text: str) -> int:
    if int(text) < 1:
        raise ValueError(text)
    return int(text)


def options() -> argparse.Namespace:
    parser = argparse.ArgumentParser("benchmarks/run peers", description=__doc__)
    rows, peers = [row.name for row in ROWS], list(PEER_KERNELSPECS)
    parser.add_argument("--rows", nargs="+", choices=rows, metavar="ROW", help=", ".join(rows))
    parser.add_argument(
        "--earlier", type=Path, metavar="JAR", help="another build of iagent, for the *-step rows"
    )
    parser.add_argument(
        "--peers", nargs="*", choices=peers, default=peers, help="with none, iagent runs alone"
    )
    parser.add_argument("--rounds", type=positive, help="by default 1 to 15, as each row needs")
    parser.add_argument(
        "--java-options",
        metavar="TEXT",
        help="for iagent's JVM, such as --java-options=-XX:StartFlightRecording=filename=/tmp",
    )
    chosen = parser.parse_args()
    if chosen.earlier and not chosen.earlier.is_file():
        parser.error(f"there is no file {chosen.earlier}")
    possible = [row.name for row in ROWS if chosen.earlier or row.over != EARLIER]
    chosen.rows = chosen.rows or possible
    if lacking := set(chosen.rows) - set(possible):
        parser.error(f"--earlier is needed for {', '.join(sorted(lacking))}")
    return chosen


def version(package: str) -> str:
    try:
        return f"{package} {metadata.version(package)}"
    except metadata.PackageNotFoundError:
        return f"{package} (not installed)"


def hold_contest(rows: list[Row], chosen: argparse.Namespace) -> Contest:
    with tempfile.TemporaryDirectory() as folder, scripted_model() as model:
        scratch = Path(folder)
        env = model.env | ({"JDK_JAVA_OPTIONS": chosen.java_options} if chosen.java_options else {})
        iagent = Contestant(IAGENT, install(scratch), scratch / IAGENT, model, env)
        peers = [peer(name, scratch, model) for name in PEER_KERNELSPECS if name in chosen.peers]
        if chosen.earlier:
            spec = install(scratch / "earlier", chosen.earlier)
            peers.append(Contestant(EARLIER, spec, scratch / "earlier-home", model, env))
        contest = Contest([iagent, *peers])
        for trial in dict.fromkeys(row.trial for row in rows):
            contest.hold(trial, chosen.rounds or trial.rounds)
    return contest


def main() -> None:
    chosen = options()
    rows = [row for row in ROWS if row.name in chosen.rows]
    print("Peers:", ", ".join(map(version, chosen.peers)) or "none", flush=True)
    contest = hold_contest(rows, chosen)
    board = Scoreboard(contest, rows)
    print("\nMedians over the rounds, with the least and the greatest in brackets.\n")
    print(*filter(None, [board.ratio_table(), board.detail_table()]), sep="\n")
    for failure in contest.failures:
        print(f"Could not measure {failure}")
    if unmet := board.unmet():
        print(f"Musts missed or not measured: {', '.join(unmet)}.")
    sys.exit(1 if unmet or contest.failures else 0)


if __name__ == "__main__":
    main()
