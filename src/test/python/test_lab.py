"""Memory follows the notebook, in real JupyterLab."""

import json
import re
from pathlib import Path

import nbformat
import pytest
from fake_model import call, calls, text_of
from kernel_driver import TIMEOUT
from lab_driver import CHROMIUM, NO_CHROMIUM, open_in_lab
from nbclient import NotebookClient

pytestmark = pytest.mark.skipif(not CHROMIUM, reason=NO_CHROMIUM)

CELLS = ["%workspace --temp", "Pack", "Visit Paris", "Sum up", "%note --export notes.json"]
SECOND_TASK = 2


def work_for(task):
    """Work that cannot be done twice, or for another city, without leaving a mark."""
    city = task.split()[-1]
    command = {
        "Pack": "echo ticket > Paris.ticket; echo ticket > Rome.ticket; pwd",
        "Visit": f"rm {city}.ticket; mkdir {city}; echo photo >> {city}/album.txt",
        "Sum": "cat diary.txt; ls",
    }[task.split()[0]]
    return calls(
        call("bash", command=f"echo {task} >> diary.txt; {command}"),
        call("record_note", content=f"Did: {task}"),
        call("recall_notes"),
    )


class Traveller:
    """Answers for the fake model, and looks at the workspace, which goes when the kernel does."""

    def __call__(self, request):
        messages = request["messages"]
        if messages[-1]["role"] == "user":
            return work_for(text_of(messages[-1]).splitlines()[-1])
        first_result = next(text_of(m) for m in messages if m["role"] == "tool")
        workspace = Path(re.search(r"^/.*", first_result, re.MULTILINE).group())
        self.files = {
            path.relative_to(workspace).as_posix(): path.read_text() if path.is_file() else None
            for path in workspace.rglob("*")
            if ".iagent" not in path.relative_to(workspace).parts
        }
        sent = json.dumps(request, ensure_ascii=False).replace(str(workspace), "WORKSPACE")
        self.request = json.loads(re.sub(r"call_\d+_", "call_", sent))
        return "Done."

    def outcome(self, notebook, folder):
        outputs = [output for cell in notebook.cells for output in cell.outputs]
        assert [output for output in outputs if output.output_type == "error"] == []
        notes = json.loads((folder / "notes.json").read_text(encoding="utf-8"))
        return {
            "files": self.files,
            "notes": [(note["category"], note["content"]) for note in notes],
            "request": self.request,
        }


def test_editing_a_cell_and_running_on_equals_a_fresh_run(model, jupyter_env, tmp_path_factory):
    in_lab, afresh, scratch = map(tmp_path_factory.mktemp, ("lab", "afresh", "scratch"))
    env = jupyter_env | model.env
    traveller = model.otherwise = Traveller()
    notebook = nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(c) for c in CELLS])
    notebook.metadata.kernelspec = {"name": "iagent", "display_name": "iagent"}
    nbformat.write(notebook, in_lab / "trip.ipynb")

    with open_in_lab(in_lab / "trip.ipynb", env, scratch) as lab:
        lab.run_from(0)
        first = traveller.outcome(lab.contents(), in_lab)
        lab.edit(SECOND_TASK, "Visit Rome")
        lab.run_from(SECOND_TASK)
        edited = lab.contents()
        second = traveller.outcome(edited, in_lab)

    assert [cell.execution_count for cell in edited.cells] == [1, 2, 6, 7, 8]
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("JUPYTER_PATH", env["JUPYTER_PATH"])
        client = NotebookClient(edited, timeout=TIMEOUT, startup_timeout=TIMEOUT)
        fresh = traveller.outcome(client.execute(cwd=str(afresh), env=env), afresh)

    assert "Paris.ticket" not in first["files"]
    assert fresh["files"] == {
        "diary.txt": "Pack\nVisit Rome\nSum up\n",
        "Paris.ticket": "ticket\n",
        "Rome": None,
        "Rome/album.txt": "photo\n",
    }
    assert [text for _, text in fresh["notes"]] == ["Did: Pack", "Did: Visit Rome", "Did: Sum up"]
    assert second == fresh
