"""Runs tutorials and saves them with their outputs. See docs/contributing.md."""

import argparse
import copy
import os
import re
import tempfile
from pathlib import Path

import nbformat
from nbclient import NotebookClient

FOLDER = Path(__file__).resolve().parent
REPLAY = re.compile(r"^%replay (\S+)$", re.MULTILINE)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("notebooks", nargs="*", type=Path, help="default: all")
    parser.add_argument(
        "--record", action="store_true", help="first record anew, from the configured model"
    )
    options = parser.parse_args()
    for path in options.notebooks or sorted(FOLDER.rglob("[0-9]*.ipynb")):
        if ".ipynb_checkpoints" not in path.parts:
            refresh(path, record=options.record)


def refresh(path: Path, *, record: bool) -> None:
    notebook = nbformat.reads(path.read_text(encoding="utf-8"), as_version=4)  # type: ignore[no-untyped-call]
    if record:
        live = copy.deepcopy(notebook)
        for cell in live.cells:
            cell.source = REPLAY.sub(r"%record \1", cell.source)
        execute(live, path.parent, dict(os.environ))
    # With a home of its own, so that no setting or path of the author's is saved.
    with tempfile.TemporaryDirectory() as home:
        execute(notebook, path.parent, {"PATH": os.environ["PATH"], "HOME": home})
    path.write_text(nbformat.writes(notebook) + "\n", encoding="utf-8")  # type: ignore[no-untyped-call]
    print(f"Saved {path.name}")


def execute(notebook: nbformat.NotebookNode, folder: Path, environment: dict[str, str]) -> None:
    NotebookClient(notebook, record_timing=False).execute(cwd=str(folder), env=environment)


if __name__ == "__main__":
    main()
