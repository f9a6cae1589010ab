"""What only a front end can show, in real JupyterLab. The tests share one server and one page."""

import json
import re
import shutil
import threading
from pathlib import Path

import nbformat
import pytest
from fake_model import Reply, call, calls, text_of
from kernel_driver import ROOT, TIMEOUT, clean_environment, run_jar
from lab_driver import CHROMIUM, NO_CHROMIUM, start_lab
from nbclient import NotebookClient
from playwright.sync_api import expect

pytestmark = pytest.mark.skipif(not CHROMIUM, reason=NO_CHROMIUM)

# Each element's look, and not its size, which depends on what has been scrolled into view.
LOOKS = """elements => elements.map(element => {
    const style = getComputedStyle(element);
    const names = ["display", "color", "backgroundColor", "opacity", "font", "border", "padding"];
    const facts = [element.tagName, element.textContent, element.open, element.src];
    return [...facts, ...names.map(name => style[name])];
})"""
DRAWN = ".jp-OutputArea .mathjax_ignore, .jp-OutputArea .mathjax_ignore *"


@pytest.fixture(scope="module")
def lab_home(tmp_path_factory):
    return tmp_path_factory.mktemp("home")


@pytest.fixture(scope="module")
def lab(prefix, lab_home, tmp_path_factory):
    root, scratch = map(tmp_path_factory.mktemp, ("lab", "scratch"))
    env = clean_environment(lab_home) | {"JUPYTER_PATH": str(prefix / "share" / "jupyter")}
    with start_lab(root, env, scratch) as started:
        yield started


@pytest.fixture
def folder(lab, tmp_path):
    """A test's own folder in Lab."""
    made = lab.root / tmp_path.name
    made.mkdir()
    return made


@pytest.fixture
def open_cells(lab, lab_home, folder):
    """Opens a new notebook of these cells, beside a .env that chooses `model`, if one is given."""

    def open_new(*cells, model=None):
        if model:
            (folder / ".env").write_text("".join(f"{k}={v}\n" for k, v in model.env.items()))
            assert run_jar("trust", folder, env=clean_environment(lab_home)).returncode == 0
        notebook = nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(c) for c in cells])
        notebook.metadata.kernelspec = {"name": "iagent", "display_name": "iagent"}
        nbformat.write(notebook, folder / "new.ipynb")
        return lab.open(folder / "new.ipynb")

    return open_new


@pytest.fixture
def hold():
    """Keeps the rest of a reply back until it is set."""
    event = threading.Event()
    yield event
    event.set()


@pytest.fixture(scope="module")
def lesson(lab):
    """The first lesson after Run All, with no key and no saved outputs, and how it looked."""
    path = min(shutil.copytree(ROOT / "notebooks", lab.root / "lessons").glob("*.ipynb"))
    with lab.open(path) as notebook:
        notebook.command("notebook:clear-all-cell-outputs")
        expect(notebook.page.locator(DRAWN)).to_have_count(0)
        notebook.command("notebook:run-all-cells")
        return contents(notebook), looks(notebook)


def contents(notebook):
    return nbformat.from_dict(notebook.contents())


def outputs_of(saved):
    return [output for cell in saved.cells for output in cell.get("outputs", [])]


def looks(notebook):
    """Waits until every output has been drawn, since Lab puts that off."""
    outputs = notebook.page.locator(".jp-OutputArea-output:has(.mathjax_ignore)")
    expect(outputs).to_have_count(
        sum("mathjax_ignore" in str(each) for each in outputs_of(contents(notebook)))
    )
    return notebook.page.locator(DRAWN).evaluate_all(LOOKS)


def answer(notebook, question, words):
    prompt = notebook.page.locator(".jp-Stdin", has_text=question).locator("input")
    prompt.fill(words)
    prompt.press("Enter")


def test_the_first_lesson_runs_with_no_key(lesson):
    saved, seen = lesson
    assert {output.output_type for output in outputs_of(saved)} == {"display_data"}
    assert all(cell.execution_count for cell in saved.cells if "outputs" in cell and cell.source)
    assert {"replayed", "Step 1", "Answer", "✓ Done"} <= {text for _, text, *_ in seen}


def test_untrusted_it_looks_the_same_and_its_cards_open(lab, lesson, folder):
    saved, seen = lesson
    # Written here and not by Lab, which would sign it. Only a trusted notebook runs a script.
    script = {"text/html": "<p>Canary</p><script>window.canaryRan = true</script>"}
    canary = nbformat.v4.new_code_cell(outputs=[nbformat.v4.new_output("display_data", script)])
    nbformat.write(
        nbformat.from_dict(saved | {"cells": [canary, *saved.cells]}), folder / "a.ipynb"
    )

    with lab.open(folder / "a.ipynb") as notebook:
        expect(notebook.output(0)).to_contain_text("Canary")
        assert notebook.page.evaluate("window.canaryRan") is None
        assert looks(notebook) == seen

        card = notebook.page.locator("details", has_text="What the model saw").first
        body = card.locator("> div")
        expect(body).to_be_hidden()
        card.locator("> summary").click()
        expect(body).to_be_visible()


def test_export_as_html_is_readable_and_runs_nothing(lab, lesson, folder):
    saved, _ = lesson
    harmful = {
        "text/html": '<script>ran()</script><a href="data:text/html,x" onclick="ran()">A</a>'
    }
    canary = nbformat.v4.new_code_cell(outputs=[nbformat.v4.new_output("display_data", harmful)])
    nbformat.write(
        nbformat.from_dict(saved | {"cells": [canary, *saved.cells]}), folder / "a.ipynb"
    )

    address = f"/nbconvert/html/{folder.name}/a.ipynb?sanitize_html=true"
    page = lab.page.evaluate("async address => (await fetch(address)).text()", address)

    for drawn in ["<h1", "<details", "<summary", 'src="data:image/svg+xml;base64,']:
        assert drawn in page
    assert not re.search(r"&lt;/?(p|h1|details|img)\b|ran\(\)|data:text/html", page)


def test_the_contents_open_drawn(lab, lesson):
    lab.page.evaluate(
        "void jupyterapp.commands.execute('docmanager:open', {path: 'lessons/zh/README.md'})"
    )
    link = lab.page.locator(".jp-MarkdownViewer").get_by_role("link", name="第 1 课")
    expect(link.first).to_be_visible()
    lab.page.evaluate("jupyterapp.shell.currentWidget.dispose()")


def test_a_reply_shows_while_it_is_being_written(open_cells, model, hold):
    model.will(Reply("Once upon **a time**", hold=hold, rest=" there was a kernel."))
    with open_cells("Tell a story.", model=model) as notebook:
        notebook.start(0)
        expect(notebook.output(0).get_by_text("a time", exact=True)).to_be_visible()
        expect(notebook.output(0)).not_to_contain_text("there was")
        hold.set()
        expect(notebook.output(0)).to_contain_text("✓ Done")
        assert notebook.output(0).inner_text().count("Once upon a time") == 1
        expect(notebook.output(0)).to_contain_text("Once upon a time there was a kernel.")


def test_the_toolbar_button_interrupts_and_the_next_cell_runs(open_cells, model, hold):
    model.will(Reply("Let me see", hold=hold), "Here again.")
    with open_cells("Think.", "Go on.", model=model) as notebook:
        notebook.start(0)
        expect(notebook.output(0)).to_contain_text("Let me see")
        notebook.page.get_by_role("button", name="Interrupt the kernel").click()
        expect(notebook.output(0)).to_contain_text("✕ Stopped")
        notebook.wait_for_end(0)
        expect(notebook.output(0)).to_contain_text("was interrupted")
        notebook.start(1)
        expect(notebook.output(1)).to_contain_text("Here again.")


def test_a_question_and_an_approval_are_answered_in_the_cell(open_cells, model, folder):
    (folder / "草稿").mkdir()
    model.will(call("user_input", question="Which folder?"), call("bash", command="rm -rf 草稿"))
    with open_cells("Tidy up.", model=model) as notebook:
        notebook.start(0)
        answer(notebook, "Which folder?", "草稿")
        expect(notebook.output(0).get_by_text("asks first")).to_be_visible()
        assert (model.sent("tool"), (folder / "草稿").exists()) == (["草稿"], True)
        answer(notebook, "Allow", "y")
        expect(notebook.output(0)).to_contain_text("✓ Done")
    assert not (folder / "草稿").exists()


def test_a_yes_in_an_interrupted_questions_box_approves_nothing(open_cells, model, folder):
    (folder / "thesis").mkdir()
    model.will(call("bash", command="rm -rf build"), call("bash", command="rm -rf thesis"))
    with open_cells("Clean up.", "Go on.", model=model) as notebook:
        notebook.start(0)
        expect(notebook.output(0).locator("input")).to_be_visible()
        notebook.page.get_by_role("button", name="Interrupt the kernel").click()
        notebook.wait_for_end(0)
        notebook.start(1)
        expect(notebook.output(1).locator("input")).to_be_visible()
        answer(notebook, "rm -rf build", "yes")
        answer(notebook, "rm -rf thesis", "no, it is my only copy")
        expect(notebook.output(1)).to_contain_text("✓ Done")
    assert (folder / "thesis").exists()
    assert "it is my only copy" in model.sent("tool")[-1]


def test_a_typed_key_is_neither_shown_nor_saved(open_cells):
    key = "sk-typed-0123456789"
    with open_cells("%model deepseek\n%model") as notebook:
        notebook.start(0)
        expect(notebook.output(0).locator("input")).to_have_attribute("type", "password")
        answer(notebook, "DEEPSEEK_API_KEY", key)
        answer(notebook, "Keep it", "n")
        expect(notebook.output(0)).to_contain_text("Protocol")
        expect(notebook.output(0)).not_to_contain_text("not set")
        assert key not in notebook.page.content() + json.dumps(notebook.contents())


def test_tab_completes_and_shift_tab_explains(open_cells):
    with open_cells("") as notebook:
        page = notebook.page
        notebook.edit(0, "%tool bash_")
        # Lab decides a moment after each key whether Tab completes or indents.
        expect(notebook.cell(0).locator(".jp-mod-completer-enabled")).to_be_attached()
        page.keyboard.press("Tab")
        choices = page.locator(".jp-Completer-item")
        expect(choices).to_have_text([re.compile("bash_kill"), re.compile("bash_output")])
        choices.last.click()
        expect(notebook.editor(0)).to_have_text("%tool bash_output")

        page.keyboard.press("Shift+Tab")
        expect(page.locator(".jp-Tooltip")).to_contain_text("filter_str")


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


def test_editing_a_cell_and_running_on_equals_a_fresh_run(
    open_cells, folder, model, jupyter_env, tmp_path
):
    env = jupyter_env | model.env
    traveller = model.otherwise = Traveller()

    with open_cells(*CELLS, model=model) as notebook:
        notebook.run_from(0)
        first = traveller.outcome(contents(notebook), folder)
        notebook.edit(SECOND_TASK, "Visit Rome")
        notebook.run_from(SECOND_TASK)
        edited = contents(notebook)
        second = traveller.outcome(edited, folder)

    assert [cell.execution_count for cell in edited.cells] == [1, 2, 6, 7, 8]
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("JUPYTER_PATH", env["JUPYTER_PATH"])
        client = NotebookClient(edited, timeout=TIMEOUT, startup_timeout=TIMEOUT)
        fresh = traveller.outcome(client.execute(cwd=str(tmp_path), env=env), tmp_path)

    assert "Paris.ticket" not in first["files"]
    assert fresh["files"] == {
        "diary.txt": "Pack\nVisit Rome\nSum up\n",
        "Paris.ticket": "ticket\n",
        "Rome": None,
        "Rome/album.txt": "photo\n",
    }
    assert [text for _, text in fresh["notes"]] == ["Did: Pack", "Did: Visit Rome", "Did: Sum up"]
    assert second == fresh
