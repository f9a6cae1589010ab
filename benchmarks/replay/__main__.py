"""What `iagent replay` takes over calls of the openai client, beside vcrpy, with their starts.

vcrpy has its default matching, by method and address, so it does not compare the requests' bodies.
It exits with 1 if a limit is broken.
"""

import argparse
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from statistics import median

from shared.kernels import JAR, clean_environment
from shared.scripted_model import scripted_model
from shared.tables import spread, table

MOST_RATIO = 1
MOST_GROWTH = 12
ROUNDS = 3
PROGRAM = [sys.executable, str(Path(__file__).with_name("program.py"))]


def iagent(verb: str, count: int) -> list[str]:
    return ["java", "-jar", str(JAR), verb, f"{count}.jsonl", "--", *PROGRAM, str(count)]


def seconds(command: list[str], folder: Path, env: dict[str, str]) -> float:
    start = time.monotonic()
    subprocess.run(command, cwd=folder, env=clean_environment(folder) | env, check=True)
    return time.monotonic() - start


def main() -> None:
    argparse.ArgumentParser("benchmarks/run replay", description=__doc__).parse_args()
    vcrpy = [*PROGRAM, "1000", "cassette.yaml"]
    commands = {
        "vcrpy, 1,000": vcrpy,
        "iagent, 1,000": iagent("replay", 1_000),
        "iagent, 10,000": iagent("replay", 10_000),
    }
    times: dict[str, list[float]] = {name: [] for name in commands}
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        with scripted_model() as model:
            client = {"OPENAI_BASE_URL": model.url, "OPENAI_API_KEY": "none"}
            seconds(vcrpy, folder, client)
            for count in (1_000, 10_000):
                seconds(iagent("record", count), folder, model.env)
        for _ in range(ROUNDS):
            for each, command in commands.items():
                times[each].append(seconds(command, folder, client))
    peer, small, large = map(median, times.values())
    print(table(["Calls", "Seconds"], [[each, spread(taken)] for each, taken in times.items()]))
    print(f"iagent over vcrpy: {small / peer:.2f}. 10,000 over 1,000: {large / small:.1f}.")
    sys.exit(small / peer > MOST_RATIO or large / small > MOST_GROWTH)


if __name__ == "__main__":
    main()
