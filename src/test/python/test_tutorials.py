"""The tutorials run with no key, exactly as recorded, and are saved with their outputs."""

import re
import shutil

import nbformat
import pytest
from kernel_driver import ROOT
from nbclient import NotebookClient

NOTEBOOKS = ROOT / "notebooks"
TUTORIALS = sorted(path.name for path in NOTEBOOKS.glob("*.ipynb"))
FACTS = {
    "01": ["image/svg+xml", "green apples", "Hello from the shell", "outside the workspace"],
    "02": ["def greet", "Hello, World", "limit of 1 step"],
    "04": ["user_preference", '"timestamp"', "colleague", "green tea"],
    "05": ["FAILED", "OK", "README.md", "Turn 4", "Imported 1 note"],
    "08": ["outside the workspace", "recorded answer", "those are my drafts", "My essay"],
    "03": ["POST", "monday.txt", "14.45"],
    "07": ["Turn 3", "Saved 3 turns", "Summarised 12", "Chengdu"],
    "11": ["✓ Passed", "called only read_file", "Not yet", "2/3 (67%)", "3/3 (100%)"],
    "09": ["Sent back", "88.5", "skipped", "should be pass", "mark >= 60"],
    "06": ["defined the tool get_weather", "小雨", "5 个字", "98.6", "FRIDAY"],
    "10": ["get_skill", "Indexed 2 documents", "Laboratory > Clothing", "图书馆 > 借书"],
    "12": ["119", "840", "A cash box", "38.70", "router", "round 2", "10,080 minutes"],
}


def shown(notebook):
    outputs = [output for cell in notebook.cells for output in cell.get("outputs", [])]
    return "\n".join(each.get("evalue") or each["data"]["text/plain"] for each in outputs)


@pytest.mark.parametrize("name", TUTORIALS)
def test_a_tutorial_runs_as_recorded(name, tmp_path, jupyter_env, monkeypatch):
    folder = shutil.copytree(NOTEBOOKS, tmp_path / "notebooks")
    saved = nbformat.read(folder / name, as_version=4)
    notebook = nbformat.read(folder / name, as_version=4)
    for cell in notebook.cells:
        cell.source = re.sub(r"(?m)^%replay \S+\.jsonl$", r"\g<0> --strict", cell.source)
    monkeypatch.setenv("JUPYTER_PATH", jupyter_env["JUPYTER_PATH"])

    NotebookClient(notebook, timeout=120).execute(cwd=str(folder), env=jupyter_env)

    for fact in ["replayed", *FACTS[name[:2]]]:
        assert fact in shown(notebook)
        assert fact in shown(saved)
    assert not re.search(r"/(home|root|Users)/|" + re.escape(str(ROOT)), shown(saved))
