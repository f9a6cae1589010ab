"""Kills kernels that are recording notes and running tasks, then looks for what they confirmed."""

import itertools
import json
import random
import re
import tempfile
import threading
from collections import Counter
from dataclasses import dataclass, field
from pathlib import Path

from endurance.usage import processes_of, settle
from shared.kernels import Kernel, KernelFailure, started
from shared.scripted_model import ScriptedModel, call, say, task

LONGEST_LIFE_SECONDS = 0.5


@dataclass
class Confirmed:
    """What cells that ended well have promised: notes, and for each log a number of turns."""

    notes: list[str] = field(default_factory=list)
    turns: dict[Path, int] = field(default_factory=dict)


def kills(spec: Path, model: ScriptedModel, count: int, seed: int) -> list[str]:
    """Returns the faults. All the kernels share one workspace, so each meets the last's remains."""
    chance, confirmed = random.Random(seed), Confirmed()
    with tempfile.TemporaryDirectory() as scratch:
        work, home, temp = (Path(scratch, name) for name in ("work", "home", "temp"))
        temp.mkdir()
        env = model.env | {"JAVA_TOOL_OPTIONS": f"-Djava.io.tmpdir={temp}"}
        for life in range(count):
            with started(spec, work, home, env) as kernel:
                work_until_killed(kernel, life, chance.uniform(0, LONGEST_LIFE_SECONDS), confirmed)
        settle(home)
        survivors = processes_of(home)
        with started(spec, work, home, env) as kernel:
            faults = lost_notes(kernel, confirmed) + lost_turns(kernel, confirmed)
        print(f"{count} kills, after {len(confirmed.notes):,} confirmed notes", end=" and ")
        print(f"{sum(confirmed.turns.values()):,} turns in {len(confirmed.turns)} logs.")
        print(f"Left behind: {len(survivors)} processes; in the temp folder, {remains(temp)}.")
    return faults + [f"A process outlived its kernel: {name}." for name in survivors]


def work_until_killed(kernel: Kernel, life: int, seconds: float, confirmed: Confirmed) -> None:
    """The clock starts after a first task, or most kills would come while classes load."""
    timer = threading.Timer(seconds, kernel.process.kill)
    turns = 0
    try:
        for number in itertools.count():
            note = f"Note {life}.{number} 笔记"
            is_task = number % 4 == 0
            kernel.run(task_that_records(note, number) if is_task else f"%note {note}")
            confirmed.notes.append(note)
            turns += is_task
            if number == 0:
                timer.start()
    except KernelFailure:
        timer.cancel()
        if kernel.process.poll() != -9:
            raise
    logs = set(kernel.home.glob(".iagent/logs/*.jsonl")) - confirmed.turns.keys()
    if len(logs) != 1:
        raise KernelFailure(f"Kernel {life} left {len(logs)} logs.")
    confirmed.turns[logs.pop()] = turns


def task_that_records(note: str, number: int) -> str:
    # Every other task leaves a process running, which must end with the kernel.
    shell = [call("bash", command="sleep 300 &")] if number % 8 == 4 else []
    return task(call("record_note", content=note), *shell, say("记住了。" * 200))


def lost_notes(kernel: Kernel, confirmed: Confirmed) -> list[str]:
    kernel.run("%note --export notes.json")
    kept = {note["content"] for note in json.loads((kernel.cwd / "notes.json").read_bytes())}
    return [f"The note {note!r} was lost." for note in confirmed.notes if note not in kept]


def lost_turns(kernel: Kernel, confirmed: Confirmed) -> list[str]:
    faults = []
    for log, turns in confirmed.turns.items():
        loaded = int(re.findall(r"the (\d+) turn", kernel.run(f'%history --load "{log}"').text)[0])
        if loaded < turns:
            faults.append(f"{log.name} holds {loaded} of its {turns} turns.")
    return faults


def remains(temp: Path) -> str:
    kinds = Counter(re.split(r"-\d", entry.name)[0] for entry in temp.iterdir())
    size = sum(file.stat().st_size for file in temp.rglob("*") if file.is_file())
    return f"{dict(kinds)}, {size / 2**20:.1f} MB" if kinds else "nothing"
