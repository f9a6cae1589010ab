"""The package as a whole: what importing it does, and how it reaches a child process."""

import base64
import importlib.util
import re
import subprocess
import sys
import traceback
from pathlib import Path

import pytest

import iagent

PACKAGE = Path(iagent.__file__).parent
MODULES = sorted(file.stem for file in PACKAGE.glob("*.py") if file.stem != "__init__")
STARTER = PACKAGE.parents[1] / "java/dev/iagent/tool/interpreters/Python.java"
IMPORTS_AND_COMPARES = """
import builtins, importlib, os, signal, sys, threading

def state():
    files = [os.fstat(number).st_ino for number in range(3)]
    os.close(next_file := os.dup(0))
    hooks = [builtins.input, os.putenv, threading.Thread.start, signal.getsignal(signal.SIGINT)]
    streams = [sys.stdin, sys.stdout, sys.stderr]
    return files, next_file, hooks, streams, threading.enumerate(), [*sys.path, *sys.meta_path]

before = state()
for name in sys.argv[1:]:
    importlib.import_module("iagent." + name)
print(state() == before)
"""


def test_the_kernel_sends_every_module():
    listed = re.search(r'MODULES =.*?"""(.*?)"""', STARTER.read_text(encoding="utf-8"), re.DOTALL)
    assert listed[1].split() == MODULES


def test_importing_leaves_the_process_as_it_was():
    names = [name for name in MODULES if name != "shell" or importlib.util.find_spec("IPython")]
    command = [sys.executable, "-B", "-c", IMPORTS_AND_COMPARES, *names]
    done = subprocess.run(
        command, cwd=PACKAGE.parent, input="", capture_output=True, text=True, timeout=60
    )
    assert (done.stdout, done.stderr) == ("True\n", "")


def test_a_star_brings_the_documented_names():
    names = {}
    exec("from iagent import *", names)
    assert " ".join(sorted(names.keys() - {"__builtins__"})) == (
        "AgentError Call Reply Result Run Usage after_tool agent before_tool embed llm tool tools"
    )


def test_no_module_takes_a_public_name():
    assert set(MODULES).isdisjoint([*iagent.__all__, "show", "quiet"])


def test_a_call_outside_a_kernel_fails_by_the_name_that_users_know():
    with pytest.raises(iagent.AgentError) as caught:
        iagent.llm("Hi")
    (line,) = traceback.format_exception_only(caught.type, caught.value)
    assert line.startswith("iagent.AgentError: No cell is running.")


def test_the_bootstrap_takes_no_file_of_the_users_for_ours(tmp_path):
    for name in ["iagent", "types", "cells"]:
        (tmp_path / f"{name}.py").write_text("raise SystemExit('Shadowed')")
    package, cells = (
        base64.b64encode(source).decode()
        for source in (b"pass", b"def serve(requests, is_ahead): print(requests.read().decode())")
    )
    command = [sys.executable, "-c", (PACKAGE.parent / "bootstrap.py").read_text()]
    given = f"now iagent {package} iagent.cells {cells}\nThe first job"
    done = subprocess.run(
        command, cwd=tmp_path, input=given, capture_output=True, text=True, timeout=60
    )
    assert (done.stdout, done.stderr) == ("The first job\n", "")


def test_tab_offers_no_inner_module():
    assert [name for name in dir(iagent) if name.startswith("l")] == ["llm"]
