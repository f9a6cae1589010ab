"""Who is measured, and how they take turns."""

import random
import sys
import time
from collections import defaultdict
from collections.abc import Callable, Mapping
from contextlib import AbstractContextManager
from dataclasses import dataclass, field, replace
from pathlib import Path

from shared.kernels import Kernel, KernelFailure, spec_folder, started
from shared.scripted_model import ScriptedModel

SEED = 1
IAGENT, IPYKERNEL, XEUS, JJAVA = "iagent", "ipykernel", "xeus-python", "jjava"
SMOLAGENTS = "smolagents"
EARLIER = "the earlier jar"
PEER_KERNELSPECS = {IPYKERNEL: "python3", XEUS: "xpython", JJAVA: "java", SMOLAGENTS: "python3"}

Figures = dict[str, float]


@dataclass(frozen=True)
class Contestant:
    """Its home lasts for the whole benchmark, so that what a kernel sets up once is done once."""

    name: str
    spec: Path
    home: Path
    model: ScriptedModel
    env: Mapping[str, str]

    def start(self, cwd: Path | None = None) -> AbstractContextManager[Kernel]:
        return started(self.spec, cwd, self.home, self.env)

    def speaking(self, language: str) -> "Contestant":
        """iagent has a kernel for each language, and a peer has only its own."""
        if self.name != IAGENT:
            return self
        return replace(self, spec=self.spec.with_name(f"iagent-{language}"))


def peer(name: str, scratch: Path, model: ScriptedModel) -> Contestant:
    return Contestant(name, spec_folder(PEER_KERNELSPECS[name]), scratch / name, model, {})


@dataclass(frozen=True)
class Trial:
    """What each of those named does once a round, in a new kernel."""

    measure: Callable[[Contestant], Figures]
    names: tuple[str, ...]
    rounds: int


@dataclass
class Contest:
    contestants: list[Contestant]
    # By figure, then by contestant: one value for each round.
    figures: dict[str, dict[str, list[float]]] = field(default_factory=lambda: defaultdict(dict))
    failures: list[str] = field(default_factory=list)

    def hold(self, trial: Trial, rounds: int) -> None:
        """Whoever fails in any round gets no figure from the trial, and the failure is kept."""
        began = time.monotonic()
        order = random.Random(SEED)
        entered = [each for each in self.contestants if each.name in trial.names]
        results: dict[str, list[Figures]] = defaultdict(list)
        for number in range(rounds):
            for contestant in order.sample(entered, len(entered)):
                try:
                    if number == 0:
                        warm_up(contestant)
                    results[contestant.name].append(trial.measure(contestant))
                except KernelFailure as failure:
                    self.failures.append(f"{contestant.name}, {trial.measure.__name__}: {failure}")
                    entered.remove(contestant)
        for contestant in entered:
            for figures in results[contestant.name]:
                for figure, value in figures.items():
                    self.figures[figure].setdefault(contestant.name, []).append(value)
        took = time.monotonic() - began
        print(f"{trial.measure.__name__}: rounds {rounds}, {took:.0f} s", file=sys.stderr)


def warm_up(contestant: Contestant) -> None:
    """The very first start is not timed: it fills the home folder and the system's file cache."""
    if not contestant.home.exists():
        with contestant.start():
            pass
