"""What a task is told of the notebook, what it leaves behind, and what a replay keeps steady."""

import json
import subprocess

import nbformat
from fake_model import KEY, call
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook, new_output

TASK = "%agent --fresh Sum up @notebook"


def save_notebook(path, words="Sales fell."):
    table = {"text/plain": "a table", "text/html": "<b>markup</b>", "image/png": "cGxvdA==\n"}
    outputs = [new_output("display_data", table), new_output("stream", text="x" * 50_000)]
    cells = [new_markdown_cell(f"{words} {KEY}"), new_code_cell("df.plot()", outputs=outputs)]
    cells += [new_code_cell(TASK, id="task"), new_markdown_cell("Below.")]
    nbformat.write(new_notebook(cells=cells), path)


def test_the_cells_above_are_attached_and_a_change_is_marked(agent, kernel, model, tmp_path):
    assert "attaches nothing" in agent.run(TASK, "task").text
    save_notebook(tmp_path / "report.ipynb")
    result = agent.run("%record r.jsonl\n" + TASK, "task")
    [sent] = model.sent("user")
    assert all(part in sent for part in ("Sales fell.", "df.plot()", "a table"))
    assert not any(part in sent for part in ("markup", "Below.", KEY, "x" * 2000))
    assert "base64,cGxvdA==" in json.dumps(model.requests[-1])
    assert "2 cells above from `report.ipynb` as it was saved" in result.text
    assert "seconds ago" in result.text or "1 second ago" in result.text

    replay = "%replay r.jsonl --strict\n" + TASK
    assert "differs" not in kernel.run(replay).text
    save_notebook(tmp_path / "report.ipynb", "Sales rose.")
    changed = kernel.run(replay)
    assert (changed.status, "differs from the recording, in `@notebook`" in changed.text) == (
        "ok",
        True,
    )

    (tmp_path / "notebook").write_text("A file.")
    agent.run(TASK, "task")
    assert "Sales" not in model.sent("user")[0]


def test_a_task_sees_pythons_values_and_shapes(notebook, shared_model):
    notebook.run("""%set city Lima
import pandas as pd
city, df, secret = 'Quito', pd.DataFrame({'销量': [1, 2, 3]}), 'hush'
df.plot();""")
    result = notebook.run("%record r.jsonl\n%agent --fresh {{city}}, {{nobody}}: {{df}}")
    [sent] = shared_model.sent("user")
    assert "Quito, {{nobody}}:    销量\n0" in sent
    assert "df: DataFrame, shape (3, 1), columns 销量 (int64)" in sent
    assert ("hush" in sent, "llm" in sent) == (False, False)
    assert "data:image/png" not in json.dumps(shared_model.requests[-1])
    assert "no variable `nobody`" in result.text

    notebook.run("%agent --fresh --tools none Hi")
    assert shared_model.sent("user") == ["Hi"]
    notebook.run("%record off\n%replay r.jsonl --strict\ncity = 'Bogotá'")
    assert "`{{city}}`" in notebook.run("%agent --fresh {{city}}, {{nobody}}: {{df}}").text
    notebook.run("%replay off")


def test_a_value_is_one_word_in_a_command(agent, tmp_path):
    agent.run('%%set verdict\n\'; touch ran; echo "$(touch ran)" `touch ran`')
    for test in ("test {{verdict}} != PASS", "test '{{verdict}}' != \\\"{{verdict}}.\\\""):
        assert "skipped" not in agent.run(f'%agent --if "{test}" Go.').text
    assert not (tmp_path / "ran").exists()
    assert (
        "skipped" in agent.run('%set verdict PASS\n%agent --if "test {{verdict}} != PASS" Go.').text
    )


def test_kept_code_runs_again_with_no_model(agent, kernel, model, tmp_path):
    assert "No task" in agent.run("%keep").evalue
    model.will(
        call("ls"),
        call("write_file", path="n.txt", content="21"),
        call("bash", command="true", run_in_background=False),
        call("python", code="1 / 0"),
        call("python", code="2 * int(open('n.txt').read())"),
        "42",
    )
    agent.run("Work it out.")
    [payload] = agent.run("%keep").reply["payload"]
    assert (payload["source"], payload["replace"]) == ("set_next_input", False)
    assert ("1 / 0" in payload["text"], '"ls"' in payload["text"]) == (False, False)
    (tmp_path / "n.txt").unlink()
    assert kernel.run(payload["text"]).value == "42"


def test_cells_stay_on_the_computer_but_for_the_last_if_it_failed(start_notebook, model, home):
    kernel = start_notebook(model.env)
    kernel.run("import os; os.environ['HF_TOKEN'] = 'hf_' + 'abcdefgh123'; print('patient Li')")
    kernel.run("import getpass; word = getpass.getpass()", answers=["s3cret-w0rd"])
    kernel.run("earlier_failure")
    assert kernel.run("print(word, os.environ['HF_TOKEN'], len(word))").printed == (
        "[key hidden] [key hidden] 11\n"
    )
    kernel.run("hidden_failure", store_history=False)
    kernel.run("%agent --tools none Hi")
    assert model.sent("user") == ["Hi"]

    kernel.run("print('patient ' + 'Wu'); mistake; api_key = 'never-got-this-far'")
    kernel.run("'run by an editor'", store_history=False)
    assert "Your last cell failed" in kernel.run("%agent --tools none Why?").text
    assert "NameError" in model.sent("user")[-1]
    stored = str(model.requests) + "".join(log.read_text() for log in home.rglob("*.jsonl"))
    assert not any(each in stored for each in ("patient Wu", "this-far", "editor", "hf_abc"))


def test_only_what_really_ran_is_kept(agent, model):
    model.will(call("bash", command="rm -r raw"), call("bash", command="echo theirs"))
    agent.run("%agent --step Tidy.", answers=["result Gone.", 'edit command="echo mine"'])

    assert agent.run("%keep").reply["payload"][0]["text"] == '%tool bash {"command":"echo mine"}'


def test_a_kept_cell_shows_what_the_run_showed(start_notebook, model, tmp_path):
    kernel = start_notebook(model.env)
    first = """import matplotlib.pyplot as plt
def note(): return '''a
b'''
sizes = [1]
sizes.append(2)
open('log', 'a').write('x')
plt.plot(sizes); print('old')"""
    model.will(call("python", code=first), "Ready.")
    model.will(
        call("python", code="scale = 10\nmistake\nscale = 0"),
        call("python", code="sum(sizes) * scale, note()  # The total"),
        call("python", code="plt.bar(['a', 'b'], sizes);"),
        call("python", code="plt.pie(sizes);"),
    )
    kernel.run("%agent Prepare.")
    [payload] = kernel.run("%agent Chart it.\n%keep").reply["payload"]
    assert payload["replace"]
    assert payload["text"].startswith("# %agent Chart it.")

    result = start_notebook().run(payload["text"])
    assert ["image/png" in each for each in result.outputs] == [False, True, True]
    assert result.outputs[0]["text/plain"] == "(30, 'a\\nb')"
    assert (tmp_path / "log").read_text() == "x"

    kernel.run("sizes = [5]")
    model.will(call("python", code="len(sizes)"))
    kept = kernel.run("%agent Count.") and kernel.run("%keep")
    assert ("`sizes` from your own" in kept.text, kept.reply["payload"][0]["text"]) == (
        True,
        "len(sizes)",
    )


def test_a_kept_cell_gets_values_however_they_were_changed(start_notebook, model, tmp_path):
    kernel = start_notebook(model.env)
    earlier = [
        "rows = [{'p': 1}]",
        "for r in rows: r['p'] *= 100",
        "def clean(xs): xs.pop(); return len(xs) * scale\nxs = [1, 2, 3]; ys = xs",
        "scale = 2",
        "n = clean(ys)",
        "import random; random.seed(0); first = random.random()",
        "with open('notes.txt', 'w') as f: f.write('draft'); k = 5",
        "import os; unrelated = os.getcwd()",
    ]
    last = "import random\nprint(rows, xs, n, k, random.random())"
    model.will(*(call("python", code=each) for each in earlier), "Ready.")
    model.will(call("python", code=last))
    kernel.run("%agent Prepare.")
    kernel.run("%agent Show.")
    kept = kernel.run("%keep")
    code = kept.reply["payload"][0]["text"]

    assert start_notebook().run(code).printed.strip() == model.sent("tool")[-1].strip()
    assert "unrelated" not in code
    assert "repeats earlier code that wrote or ran `notes.txt`" in kept.text


def test_after_a_resume_the_model_is_told_that_python_is_empty(agent, model):
    agent.run("Remember.", "a")
    agent.restart()
    agent.run("%history --resume\nGo on.", "b")
    assert "interpreter is empty" in model.sent("user")[-1]


def test_a_notebook_pays_once_for_each_task(start_kernel, model, tmp_path):
    numbers = iter(range(100))
    model.otherwise = lambda request: f"Reply {next(numbers)}."
    cells = ["%replay r.jsonl --add", "One.", "Two.", "%agent --fresh Roll.\n%agent --fresh Roll."]

    def run_all(kernel):
        return [kernel.run(code, code).text for code in cells]

    first = start_kernel(env=model.env)
    run_all(first)
    saved = (tmp_path / "r.jsonl").read_bytes()
    assert "Reply 1." in first.run("Two.", "Two.").text
    again = run_all(start_kernel(env=model.env))
    assert ("Reply 2." in again[3], "Reply 3." in again[3]) == (True, True)
    assert (len(model.requests), (tmp_path / "r.jsonl").read_bytes()) == (4, saved)

    cells.insert(3, "Three.")
    run_all(start_kernel(env=model.env))
    assert len(model.requests) == 5
    assert "Reply 4." in run_all(start_kernel())[3]

    for instructions, reply in {"Be brief.": "Reply 5.", "Be kind.": "Reply 6."}.items():
        first.run(f"%agent --define other {instructions}")
        assert reply in first.run("%agent --as other --fresh One.").text


def test_only_a_variable_that_a_task_names_makes_it_another_request(start_notebook, model):
    kernel = start_notebook(model.env)
    kernel.run("%replay r.jsonl --add\nxs = [1]")
    paid = []
    for change in ("", "ys = [1, 2]", "xs = [1, 2]"):
        kernel.run(change + "\n%agent --into said How long is xs?", "cell")
        paid.append(len(model.requests))
    assert paid == [1, 1, 2]


def test_only_the_same_request_from_code_is_not_paid_again(start_notebook, model):
    model.otherwise = lambda request: str([each["content"] for each in request["messages"]])
    ask = """%replay r.jsonl --add
shots = [dict(role="user", content="1+1"), dict(role="assistant", content="2")]
said = [llm("Hello", system=each).text for each in ("French", "German", "Chinese")]
said += [llm([*shots, dict(role="user", content=each)]).text for each in ("2+2", "3+3")]
len(set(said))"""

    assert [start_notebook(model.env).run(ask).value for _ in range(2)] == ["5", "5"]
    assert len(model.requests) == 5


def test_a_replayed_notebook_and_its_folder_stay_as_they_were(agent, start_kernel, model, tmp_path):
    cells = ["%workspace --temp", "Where?", "%%compare fake other\nHi."]
    model.will(call("bash", command="pwd"), "There.")
    for cell in ["%record r.jsonl\n%note A note", *cells]:
        agent.run(cell)

    def replayed():
        kernel = start_kernel()
        return [kernel.run(cell).outputs for cell in ["%replay r.jsonl", *cells]]

    first = replayed()
    assert first == replayed()
    assert "Today is [the date]" in str(first)
    subprocess.run(["git", "init", "-q"], cwd=tmp_path, check=True)
    assert subprocess.check_output(["git", "status", "-s"], cwd=tmp_path) == b"?? r.jsonl\n"
