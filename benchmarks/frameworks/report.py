"""Runs the rows that its arguments name, and prints their tables. It is started in a namespace."""

import sys
import tempfile
from pathlib import Path
from statistics import median

from frameworks import own_time
from frameworks.catalogue import PROGRAMS, Program
from shared.kernels import KernelFailure, install
from shared.scripted_model import ScriptedModel, scripted_model
from shared.tables import number, spread, table


def try_program(program: Program, kernels: Path, model: ScriptedModel) -> list[str]:
    """Its line of the table. The cause of a failure is printed at once."""
    lesson = program.lesson(kernels)
    recorded = replayed = "No"
    try:
        recording = lesson.record(model)
        recorded = "Yes"
        lesson.replay(recording)
        replayed = "Yes"
    except KernelFailure as failure:
        print(f"{program.name}: {failure}", file=sys.stderr, flush=True)
    return [program.title, program.release(), recorded, replayed]


def report_programs(names: list[str], kernels: Path, model: ScriptedModel) -> bool:
    lines = [try_program(PROGRAMS[name], kernels, model) for name in names]
    print(table(["Client or framework", "Release", "Recorded", "Replayed"], lines), flush=True)
    return all(line[-1] == "Yes" for line in lines)


def report_own_time(spec: Path, model: ScriptedModel) -> bool:
    rounds = own_time.measure(spec, model)
    ratios = [replayed / bare for replayed, bare in rounds]
    times = [f"{number(median(column))} ms" for column in zip(*rounds, strict=True)]
    line = ["Own time of a replayed request", *times, spread(ratios)]
    print(table(["What", "Through the gateway", "To a bare mock", "Ratio"], [line]))
    return median(ratios) <= own_time.MOST_RATIO


def main(rows: list[str]) -> None:
    with tempfile.TemporaryDirectory() as prefix, scripted_model() as model:
        kernels = install(Path(prefix)).parent
        works = report_programs([row for row in rows if row in PROGRAMS], kernels, model)
        quick = own_time.OWN_TIME not in rows or report_own_time(kernels / "iagent-python", model)
    sys.exit(not (works and quick))


if __name__ == "__main__":
    main(sys.argv[1:])
