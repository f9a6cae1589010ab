"""Hatchling's hooks: they take the version from pom.xml, and have Maven build the jar."""

import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any
from xml.etree import ElementTree

from hatchling.builders.hooks.plugin.interface import BuildHookInterface
from hatchling.metadata.plugin.interface import MetadataHookInterface

HERE = Path(__file__).resolve().parent
# An sdist cannot reach above its own folder, so it holds a copy of the sources.
IN_SDIST = "project"
PROJECT = HERE / IN_SDIST if (HERE / "PKG-INFO").exists() else HERE.parent
SOURCE_FILES = ["pom.xml", "LICENSE"]
SOURCE_FOLDERS = [".mvn", "kernel", "notebooks", "src/main"]
# These may hold the builder's keys or notes. runnable.xml keeps the same out of the jar.
LEFT_OUT = shutil.ignore_patterns(".*", "iagent.yaml", "config.yaml", "__pycache__")
# A field that is named like a key, and is neither empty nor a ${VARIABLE}.
WRITTEN_KEY = re.compile(rb'(?i)(key|token|secret|password|authorization)"\s*:\s*"[^"$]+"')
GET_A_JDK = "Install JDK 17 or later, from https://adoptium.net for example."


class VersionHook(MetadataHookInterface):
    def update(self, metadata: dict[str, Any]) -> None:
        metadata["version"] = ElementTree.parse(PROJECT / "pom.xml").findtext("{*}version")


class JarHook(BuildHookInterface):  # type: ignore[type-arg]
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        # Maven works on a copy, so that the checkout's target/ is neither used nor changed.
        self.scratch = tempfile.TemporaryDirectory(prefix="iagent-build-")
        sources = copy_sources(Path(self.scratch.name, "sources"))
        if self.target_name == "sdist":
            build_data["force_include"][str(sources)] = IN_SDIST
            return
        folder = make_kernelspec(Path(self.scratch.name, "kernelspec"), build_jar(sources))
        build_data["shared_data"][str(folder)] = "share/jupyter/kernels/iagent"
        for language in ("Python", "Java"):
            name = f"iagent-{language.lower()}"
            other = make_kernelspec_beside(Path(self.scratch.name, name), folder, language)
            build_data["shared_data"][str(other)] = f"share/jupyter/kernels/{name}"
        licence = f"iagent_kernel-{self.metadata.version}.dist-info/licenses/LICENSE"
        build_data["force_include"][str(PROJECT / "LICENSE")] = licence

    def finalize(self, version: str, build_data: dict[str, Any], artifact_path: str) -> None:
        self.scratch.cleanup()


def copy_sources(copy: Path) -> Path:
    for servers in (PROJECT / "notebooks").rglob("mcp.json"):
        if WRITTEN_KEY.search(servers.read_bytes()):
            sys.exit(f"{servers} would hand out a key. Move it to .env, and write ${{NAME}} there.")
    for folder in SOURCE_FOLDERS:
        shutil.copytree(PROJECT / folder, copy / folder, ignore=LEFT_OUT)
    for file in SOURCE_FILES:
        shutil.copy(PROJECT / file, copy)
    return copy


def build_jar(sources: Path) -> Path:
    maven = shutil.which("mvn")
    if not maven:
        sys.exit("Maven is not on the PATH. Install it: https://maven.apache.org/install.html")
    require_jdk()
    command = [maven, "--quiet", "--batch-mode", "-DskipTests", "package"]
    if subprocess.run(command, cwd=sources, check=False).returncode:
        sys.exit("Maven could not build iagent. Mend the cause shown above, then try again.")
    return sources / "target" / "iagent.jar"


def require_jdk() -> None:
    """Tries the compiler that Maven will use, since Maven's own complaint names no remedy."""
    home = os.environ.get("JAVA_HOME")
    javac = shutil.which("javac", path=str(Path(home, "bin")) if home else None)
    trial = ["--release", "17", "-version"]
    if not javac or subprocess.run([javac, *trial], capture_output=True, check=False).returncode:
        where = f"in JAVA_HOME ({home})" if home else "on the PATH"
        sys.exit(f"There is no JDK that is new enough {where}. {GET_A_JDK}")


def make_kernelspec(folder: Path, jar: Path) -> Path:
    """Fills a folder that works wherever it is put, with whichever Python runs Jupyter."""
    shutil.copytree(PROJECT / "kernel", folder)
    shutil.copytree(HERE / "launcher", folder / "launcher", ignore=LEFT_OUT)
    shutil.copy(jar, folder)
    spec = json.loads((folder / "kernel.json").read_bytes())
    for_java = [word.replace("@jar@", "{resource_dir}/iagent.jar") for word in spec["argv"][1:]]
    # Jupyter replaces "python" with its own. -S saves the time of reading site-packages.
    spec["argv"] = ["python", "-S", "-B", "{resource_dir}/launcher/launch.py", *for_java]
    del spec["env"]  # It is for Linux alone, so the launcher sets it.
    (folder / "kernel.json").write_text(json.dumps(spec, indent=2) + "\n", encoding="utf-8")
    return folder


def make_kernelspec_beside(folder: Path, main: Path, language: str) -> Path:
    """Fills the folder of a language's kernel, which runs the jar in the folder beside it."""
    shutil.copytree(PROJECT / "kernel", folder)
    spec = json.loads((main / "kernel.json").read_bytes())
    argv = [word.replace("{resource_dir}", "{resource_dir}/../iagent") for word in spec["argv"]]
    name = language.lower()
    spec |= {"argv": [*argv, f"--{name}"], "display_name": f"iagent ({language})", "language": name}
    (folder / "kernel.json").write_text(json.dumps(spec, indent=2) + "\n", encoding="utf-8")
    return folder
