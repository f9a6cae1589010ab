"""Runs install/start in a clone, on a Python with no packages, and then two lessons."""

import os
import signal
import subprocess
import sys
import tempfile
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parents[3]
# A lesson for watching, and one for building, each with something that it must show.
LESSONS = {"07-*.ipynb": "18.02", "20-*.ipynb": "17 rulers cost 85"}


def start_and_stop(clone, env):
    command = [clone / "install/start", "--no-browser"]
    with subprocess.Popen(command, env=env, stderr=subprocess.PIPE, text=True) as lab:
        said = []
        for line in lab.stderr:
            said.append(line)
            if "is running at" in line:
                lab.send_signal(signal.SIGTERM)
                lab.stderr.read()
                return
    sys.exit("JupyterLab did not start:\n" + "".join(said))


with tempfile.TemporaryDirectory() as scratch:
    clone, bare = Path(scratch, "iagent"), Path(scratch, "bare")
    subprocess.run(["git", "clone", "--quiet", ROOT, clone], check=True)
    venv.create(bare, symlinks=True)
    env = os.environ | {
        "PATH": f"{bare / 'bin'}{os.pathsep}{os.environ['PATH']}",
        "IAGENT_HOME": str(Path(scratch, "home")),
    }
    start_and_stop(clone, env)
    nbconvert = [clone / ".venv/bin/python", "-m", "nbconvert", "--log-level=ERROR", "--execute"]
    for pattern, fact in LESSONS.items():
        [lesson] = (clone / "lessons").glob(pattern)
        shown = subprocess.check_output([*nbconvert, "--to=markdown", "--stdout", lesson], env=env)
        assert fact in shown.decode(), f"{lesson.name} did not show {fact}"
        print(f"{lesson.name} ran in what install/start made.", flush=True)
