"""The Python half of `mvn verify`: lints, checks types, then tests the jar as a real kernel.

With --prepare, it only installs what those need.
"""

import os
import shutil
import subprocess
import sys
import venv
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

ROOT = Path(__file__).resolve().parents[3]
ENVIRONMENT = ROOT / "target" / "venv"
PYTHON = ENVIRONMENT / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
REQUIREMENTS = Path(__file__).with_name("requirements.txt")
UV = "uv==0.13.15"
MCP_SERVERS = ROOT / "target" / "mcp-servers"
MCP_PACKAGES = [
    "@modelcontextprotocol/server-everything@2026.8.31",
    "@modelcontextprotocol/server-filesystem@2026.8.31",
]
IMPORTED_BY_CELLS = [
    "IPython",
    "anthropic.resources",
    "jedi",
    "langchain_openai",
    "langgraph.prebuilt",
    "matplotlib.pyplot",
    "openai.resources",
    "pandas",
    "pip._internal.commands.install",
    "smolagents",
]
SOURCES = [
    "benchmarks/**/*.py",
    "install/**/*.py",
    "notebooks/*.py",
    "notebooks/materials/servers/*.py",
    "src/main/**/*.py",
]


def run(*arguments):
    print("python -m", *arguments, flush=True)
    if subprocess.run([PYTHON, "-m", *arguments], cwd=ROOT, check=False).returncode:
        sys.exit(f"{arguments[0]} failed.")


def make_environment():
    installed = ENVIRONMENT / REQUIREMENTS.name
    if not installed.exists() or installed.read_bytes() != REQUIREMENTS.read_bytes():
        venv.create(ENVIRONMENT, with_pip=True, symlinks=os.name != "nt")
        # pip takes two minutes over these packages, and uv some seconds.
        run("pip", "install", "--quiet", "--disable-pip-version-check", UV)
        run("uv", "pip", "install", "--quiet", "-r", REQUIREMENTS)
        # A sandbox can keep no bytecode, so it is written now for what cells import.
        subprocess.run([PYTHON, "-c", f"import {', '.join(IMPORTED_BY_CELLS)}"], check=True)
        installed.write_bytes(REQUIREMENTS.read_bytes())


def install_mcp_servers():
    npm = shutil.which("npm")
    installed = MCP_SERVERS / "installed.txt"
    if not npm:
        print("There is no npm, so the test of the reference MCP servers will be skipped.")
    elif not installed.exists() or installed.read_text().split() != MCP_PACKAGES:
        flags = ["--ignore-scripts", "--no-audit", "--no-fund", "--loglevel=error"]
        subprocess.run([npm, "install", "--prefix", MCP_SERVERS, *flags, *MCP_PACKAGES], check=True)
        installed.write_text("\n".join(MCP_PACKAGES))


def typed_sources():
    programs = [*ROOT.glob("benchmarks/**/*"), *ROOT.glob("install/*")]
    scripts = [path.resolve() for path in programs if is_python_script(path)]
    return sorted({*scripts, *(path for pattern in SOURCES for path in ROOT.glob(pattern))})


def is_python_script(path):
    return path.is_file() and path.read_bytes().startswith(b"#!/usr/bin/env python")


if __name__ == "__main__":
    # Containers often set it, and every test would then compile its libraries again.
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
    # Both mostly wait for the network.
    with ThreadPoolExecutor() as pool:
        servers = pool.submit(install_mcp_servers)
        make_environment()
        servers.result()
    if "--prepare" in sys.argv:
        sys.exit()
    run("ruff", "check", ".", *typed_sources())
    run("ruff", "format", "--check", ".", *typed_sources())
    # The tests begin by installing the kernel, which leaves a core free for mypy.
    with ThreadPoolExecutor() as pool:
        types = pool.submit(run, "mypy", "--strict", *typed_sources())
        # Three keep two cores busy, since a test often waits.
        workers = ["--numprocesses=3", "--dist=loadscope", "--no-loadscope-reorder"]
        run("pytest", *workers, "--durations=5")
        types.result()
