"""Runs lessons and saves them with their outputs. It needs the kernels, pandas and smolagents."""

import argparse
import copy
import json
import os
import re
import shutil
import sys
import tempfile
from pathlib import Path

import nbformat
from nbclient import NotebookClient

FOLDER = Path(__file__).resolve().parent
REPLAY = re.compile(r"^%replay (\S+\.jsonl)$", re.MULTILINE)

# What would describe the author's computer, and what is saved in its place.
PLACEHOLDERS = {
    r"(/[\w.-]+)*/iagent-work-[\w-]+": "[workspace]",
    r"(/[\w.-]+)*/undone/[\w-]+": "~/.iagent/undone/[time]",
    r"([d-][rwx-]{9}\S? +\d+) \S+ +\S+": r"\1 user group",  # A line of ls -l
}
# Durations, the time of day, and the bar that shares a run's time between model and tools.
TIMINGS = re.compile(r"[\d.]+ m?s\b|\d\d:\d\d(:\d\d)?|(width|flex):[\d.]+%?")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("notebooks", nargs="*", type=Path, help="default: all")
    parser.add_argument(
        "--record", action="store_true", help="first record anew, from the configured model"
    )
    options = parser.parse_args()
    for path in options.notebooks or sorted(FOLDER.rglob("*.ipynb")):
        # The notebook in "downloaded" is saved unrun, for the learner to be asked.
        if path.parent.name not in {".ipynb_checkpoints", "downloaded"}:
            refresh(path.resolve(), record=options.record)


def refresh(path: Path, *, record: bool) -> None:
    saved = nbformat.reads(path.read_text(encoding="utf-8"), as_version=4)  # type: ignore[no-untyped-call]
    if record:
        live = copy.deepcopy(saved)
        for cell in live.cells:
            cell.source = REPLAY.sub(r"%record \1", cell.source)
        execute(live, path, dict(os.environ))
    notebook = replayed(saved, path)
    for cell, before in zip(notebook.cells, saved.cells, strict=True):
        if cell.cell_type == "code":
            outputs = [with_placeholders(output) for output in cell.outputs]
            # Outputs that differ only in timings are kept, so that a diff shows what matters.
            same = without_timings(outputs) == without_timings(before.outputs)
            cell.outputs = before.outputs if same else outputs
    path.write_text(nbformat.writes(notebook) + "\n", encoding="utf-8")  # type: ignore[no-untyped-call]
    print(f"Saved {path.name}")


def replayed(saved: nbformat.NotebookNode, path: Path) -> nbformat.NotebookNode:
    """Runs it in a copy of the course and an empty home, away from the author's settings."""
    notebook = copy.deepcopy(saved)
    private = shutil.ignore_patterns(".*", "iagent.yaml", "config.yaml")
    with tempfile.TemporaryDirectory() as home:
        course = shutil.copytree(FOLDER, Path(home, "lessons"), ignore=private)
        Path(home, ".m2").symlink_to(Path.home() / ".m2")  # %maven needs the author's mirrors.
        search_path = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
        execute(notebook, course / path.relative_to(FOLDER), {"PATH": search_path, "HOME": home})
    return notebook


def execute(notebook: nbformat.NotebookNode, path: Path, environment: dict[str, str]) -> None:
    client = NotebookClient(notebook, record_timing=False, coalesce_streams=True)
    client.execute(cwd=str(path.parent), env=environment | {"JPY_SESSION_NAME": path.name})


def with_placeholders(output: nbformat.NotebookNode) -> nbformat.NotebookNode:
    for media_type in output.get("data", {}):
        for pattern, placeholder in PLACEHOLDERS.items():
            output.data[media_type] = re.sub(pattern, placeholder, output.data[media_type])
    return output


def without_timings(outputs: list[nbformat.NotebookNode]) -> str:
    return TIMINGS.sub("", json.dumps(outputs, sort_keys=True))


if __name__ == "__main__":
    main()
