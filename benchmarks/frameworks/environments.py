"""The clients' Python environments. There are several, since their requirements conflict."""

import os
import re
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

from shared.kernels import JAR

LISTS = Path(__file__).with_name("environments")
UV = [sys.executable, "-m", "uv", "--quiet"]


@dataclass(frozen=True)
class Environment:
    requirements: Path

    @property
    def folder(self) -> Path:
        return JAR.with_name(f"frameworks-{self.requirements.stem}-venv")

    @property
    def python(self) -> Path:
        return self.folder / "bin" / "python"

    @property
    def variables(self) -> dict[str, str]:
        """What makes a kernel's cells run in it."""
        return {"PATH": f"{self.python.parent}{os.pathsep}{os.environ['PATH']}"}

    @property
    def releases(self) -> dict[str, str]:
        return dict(re.findall(r"(?m)^([\w-]+)\S*==(\S+)", self.requirements.read_text()))

    def install(self) -> None:
        installed = self.folder / "installed.txt"
        if installed.exists() and installed.read_bytes() == self.requirements.read_bytes():
            return
        print(f"Installing {self.requirements.name} in {self.folder}.", flush=True)
        subprocess.check_call([*UV, "venv", "--clear", "--python", sys.executable, self.folder])
        # A sandbox can keep no bytecode, so every kernel would compile the frameworks again.
        flags = ["--compile-bytecode", "--python", str(self.python)]
        subprocess.check_call([*UV, "pip", "install", *flags, "-r", self.requirements])
        installed.write_bytes(self.requirements.read_bytes())


def environment_of(package: str) -> Environment:
    [found] = [each for each in map(Environment, LISTS.glob("*.txt")) if package in each.releases]
    return found
