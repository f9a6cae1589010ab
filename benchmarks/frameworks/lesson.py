"""Runs cells as a teacher records them, and as a learner replays them, each in a new kernel."""

import json
import os
import re
import tempfile
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from shared.kernels import JAR, Kernel, Result, started
from shared.scripted_model import ScriptedModel

RECORDING = "lesson.jsonl"
RECORD = f"%config gateway=on\n%record {RECORDING} --web"
REPLAY = f"%config gateway=on network=off\n%replay {RECORDING} --strict"


@contextmanager
def with_maven(spec: Path, variables: Mapping[str, str]) -> Iterator[Kernel]:
    """A kernel whose home is empty, but for the Maven folder of whoever runs this."""
    maven = Path.home() / ".m2"
    maven.mkdir(exist_ok=True)
    with started(spec, env=variables) as kernel:
        (kernel.home / ".m2").symlink_to(maven)
        yield kernel


def fetch_libraries(lines: str) -> None:
    """Runs lines of %maven while there is a network."""
    network = {n: v for n, v in os.environ.items() if re.fullmatch("(?i).*_proxy|SSL_CERT_FILE", n)}
    argv = ["java", "-jar", str(JAR), "kernel", "{connection_file}"]
    with tempfile.TemporaryDirectory() as spec:
        Path(spec, "kernel.json").write_text(json.dumps({"argv": argv}))
        with with_maven(Path(spec), network) as kernel:
            kernel.run(lines)


@dataclass(frozen=True)
class Lesson:
    spec: Path
    variables: Mapping[str, str]
    cells: list[str]

    def record(self, model: ScriptedModel) -> bytes:
        with with_maven(self.spec, {**self.variables, **model.env}) as kernel:
            for cell in [RECORD, *self.cells]:
                kernel.run(cell)
            return (kernel.cwd / RECORDING).read_bytes()

    def replay(self, recording: bytes) -> Result:
        """Returns what the last cell gave."""
        with with_maven(self.spec, self.variables) as kernel:
            (kernel.cwd / RECORDING).write_bytes(recording)
            return [kernel.run(cell) for cell in [REPLAY, *self.cells]][-1]
