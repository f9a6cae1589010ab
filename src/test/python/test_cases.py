"""The checks that judge an answer, and %%compare over cases."""

import json
import threading

import openpyxl
import pytest
from fake_model import Refusal, Reply, call

ROWS = [{"question": "一", "expected": "一"}, {"question": "a, b", "expected": "other"}]
COMPARE = (
    '%%compare fake --cases {} --check "equals {{{{expected}}}}" --into rows\n{{{{question}}}}'
)


def echo(request):
    return request["messages"][-1]["content"].rpartition("\n")[2]


@pytest.fixture
def model(shared_model):
    shared_model.reset()
    shared_model.otherwise = echo
    return shared_model


@pytest.mark.parametrize(
    ("check", "passes"),
    [
        ("equals  it is 42", True),
        ("equals 42", False),
        (r"matches \d+$", True),
        ("not matches ^It", False),
        ("not called bash", True),
        ("not file none.txt", True),
        ("not not contains 42", True),
        ("python run.steps == 1 and str(limit) in run.answer", True),
        ('python "42" in run.answer and limit > 50', False),
        ("python {{limit}} == 42 and '{{odd}}' == {{odd}} == odd", True),
        ("python run.answer[-2:] == {{limit}} == run.answer[-2:] + '.0'", True),
        ("python run.answer != {{limit}} != 43", True),
        ("python missing", False),
        ("not python missing", False),
        ("matches 4{{odd}}", False),
    ],
)
def test_checks(notebook, model, check, passes):
    notebook.run("limit, odd = 42, '.|\\'\"{\\n'\n%agent --fresh It is 42")
    result = notebook.run(f"%check --soft {check}")
    assert (result.status, "Passed" in result.text) == ("ok", passes)


def test_a_check_that_is_written_wrongly_or_has_no_run_fails(notebook):
    assert "not a Python expression" in notebook.run("%check --soft python 1 +").evalue
    assert notebook.run("%check --soft matches (").status == "error"
    notebook.run("%agent")
    assert "Nothing has run" in notebook.run("%check not contains x").evalue


def test_a_judges_verdict_is_shown_as_a_models_and_is_replayed(notebook, model):
    notebook.run("%record r.jsonl\n%agent --fresh Roses are red.")
    model.will('{"reason": "No rhyme.", "passed": false}', "Who knows?", "Hard to say.")
    for _ in ("live", "replayed"):
        failed = notebook.run("%check judge It rhymes")
        assert "A model's verdict (fake): not met. No rhyme." in failed.evalue
        assert "not a verdict" in notebook.run("%check not judge It is long").evalue
        notebook.run("%record off\n%replay r.jsonl --strict")
    assert "Roses are red." in model.sent("user")[0]
    notebook.run("%replay off")


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.csv", 'question,expected\n一,一\n"a, b",other\n'.encode()),
        (
            "b.csv",
            "\ufeffWeek 1;\r\n\r\nQuestion;Expected\r\n一;一\r\na, b;other\r\n;\r\n".encode(),
        ),
        ("c.txt", "question\texpected\n一\t一\na, b\tother".encode("utf-16")),
        ("d.json", json.dumps(ROWS).encode()),
        ("e.jsonl", "\n\n".join(map(json.dumps, ROWS)).encode()),
        ("f.xlsx", None),
        ("frame", None),
    ],
)
def test_cases_come_from_any_usual_file_or_a_variable(notebook, model, name, content):
    book = openpyxl.Workbook()
    for row in [ROWS[0].keys(), *(each.values() for each in ROWS)]:
        book.active.append(list(row))
    book.save(notebook.cwd / "f.xlsx")
    if content:
        (notebook.cwd / name).write_bytes(content)
    notebook.run(f"import pandas as pd\nframe = pd.DataFrame({ROWS})\nquestion = 'not this'")

    assert "1/2 (50%)" in notebook.run(COMPARE.format(name)).text
    seen = notebook.run("pd.DataFrame(rows)[['answer', 'passed', 'failed']].values.tolist()")
    assert seen.value == "[['一', True, []], ['a, b', False, ['equals other']]]"


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("question,expecte\na,b", "Did you mean expecte"),
        ("question,expected\n", "no cases"),
        ("question,expected\na,b\nc,d,e", "Case 2"),
        ('{"question": 1, "expected": 1}\n{"question": 2}', "Case 2 has no expected"),
        ('{"question": 1}\n{oops', "Line 2"),
    ],
)
def test_bad_cases_are_refused_before_any_run(notebook, model, content, cause):
    (notebook.cwd / "bad").write_text(content)
    before = len(model.requests)
    assert cause in notebook.run(COMPARE.format("bad")).evalue
    assert len(model.requests) == before


def test_a_cases_text_stays_text_and_one_failure_spares_the_rest(notebook, model):
    texts = ["$(touch ran)'\"", "<b>@a.csv</b>", "refuse"]
    model.otherwise = lambda r: Refusal(400, "{}") if echo(r) == "refuse" else echo(r)
    notebook.run(f"cases = [dict(q=q) for q in {texts}]")
    checks = """--check "shell test {{q}} != '' -a ! -e ran" --check "python run.answer == q" """
    result = notebook.run(f"%%compare fake --cases cases {checks} --into rows\n{{{{q}}}}")
    assert notebook.run("[row['passed'] for row in rows]").value == "[True, True, None]"
    assert "34% to 100%" in result.text
    assert "<b>@" not in result.html
    assert "HTTP 400" in result.html
    mean = "import pandas as pd; float(pd.DataFrame(rows).groupby('name').passed.mean().iloc[0])"
    assert notebook.run(mean).value == "1.0"


def test_an_interrupt_keeps_what_is_finished(notebook, model):
    held = threading.Event()
    model.otherwise = lambda r: "0" if echo(r) == "0" else Reply("Wait.", hold=held)
    notebook.run("cases = [dict(q=n) for n in range(20)]")
    result = notebook.interrupt_at("1 of 20", "%%compare fake --cases cases --into rows\n{{q}}")
    held.set()
    assert result.ename == "Interrupted"
    assert notebook.run("[row['case'] for row in rows]").value == "[{'q': 0}]"


def test_hundreds_of_failures_each_have_a_trace_in_a_small_notebook(start_kernel, model, tmp_path):
    agent = start_kernel(env=model.env)
    (tmp_path / "many.csv").write_text(
        "question,expected\n" + "".join(f"q{n},x\n" for n in range(250))
    )
    result = agent.run(COMPARE.format("many.csv"))
    assert "250 failed" in result.text
    assert result.html.count("The answer was") == 250
    assert result.html.count("What the model saw") == 250
    assert len(json.dumps(result.outputs)) < 2_600_000


def test_a_run_cannot_read_what_it_is_checked_against(notebook, model):
    peek = call("python", code="[name for name in ('secret', 'want', 'old') if name in globals()]")
    model.will(peek)
    notebook.run("secret = [dict(q='Look.', want='[]')]\n%set old earlier results")
    notebook.run(
        '%%compare fake --cases secret --check "python run.answer == want" --into old\n{{q}}'
    )
    assert notebook.run("old[0]['passed'], old[0]['answer']").value == "(True, '[]')"

    (notebook.cwd / "key.csv").write_text("q,want\nLook.,4711")
    model.will(call("bash", command="cat key.csv"))
    notebook.run("%%compare fake --cases key.csv\n{{q}}")
    assert "No such file" in model.sent("tool")[0]
    assert (notebook.cwd / "key.csv").exists()


def test_a_second_variable_that_holds_the_cases_is_hidden_too(notebook, model):
    notebook.run("""import pandas as pd
pairs = [('Look.', 4711), ('Wait.', 815)]
table = pd.DataFrame(pairs, columns=['q', 'want']).assign(note='')
by_task, wants, nested = dict(pairs), [4711, 815], {'test': table.to_dict('records')[1:]}
first, data = [dict(q=q, want=want) for q, want in pairs], [4711, 3, 815]""")
    names = ["pairs", "table", "by_task", "wants", "nested", "first", "data"]
    peek = call("python", code=f"[name for name in {names} if name in globals()]")
    model.otherwise = lambda r: echo(r) if r["messages"][-1]["role"] == "tool" else peek

    result = notebook.run(
        '%%compare fake --cases first --check "python want in wants" --into rows\n{{q}}'
    )

    seen = notebook.run("{(row['answer'], row['passed']) for row in rows}").value
    assert seen == """{("['data']", True)}"""
    assert "`table` holds the cases too" in result.text
    assert "by_task" not in json.dumps(model.requests[0])


def test_a_frames_blanks_and_index_do_not_change_its_values(notebook, model):
    notebook.run("import pandas as pd\nframe = pd.DataFrame({'q': [1, None]})")
    notebook.run("frame[:1].astype(int).to_csv('i.csv')")
    for cases, answers in {"frame": "['<1>', '<>']", "i.csv": "['<1>']"}.items():
        notebook.run(f"%%compare fake --cases {cases} --into rows\n<{{{{q}}}}>")
        assert notebook.run("[row['answer'] for row in rows]").value == answers


def test_a_run_cannot_get_at_the_cases_another_way(start_kernel, model, tmp_path):
    kernel = start_kernel(env={**model.env, "JPY_SESSION_NAME": "a.ipynb"})
    (tmp_path / ".ipynb_checkpoints").mkdir()
    for name in ("key.csv", ".ipynb_checkpoints/key-checkpoint.csv", "a.ipynb"):
        (tmp_path / name).write_text("q,want\nLook.,4711")
    kernel.run("!git init -q && git add . && git -c user.name=a -c user.email=a@b commit -qm a")
    look = "git show HEAD:key.csv; cat key.csv a.ipynb .ipynb_checkpoints/*"
    peek = call("bash", command=f"{look}; cd {tmp_path} && {{ {look}; }}")
    model.will(peek, "Nothing.", peek, "Got it.")
    kernel.run("%%compare fake --cases key.csv\n{{q}}")
    assert "4711" not in model.sent("tool")[0]

    kernel.run("%config sandbox=off")
    assert "holds its answers" in kernel.run("%%compare fake --cases key.csv\n{{q}}").evalue


def test_a_frames_and_an_arrays_values_arrive_whole(notebook, model):
    notebook.run("""import numpy as np, pandas as pd
array = np.arange(2000) / 7
frame = pd.DataFrame({'d': pd.to_datetime(['2026-01-05']), 'x': [0.123456789012345]})
frame['y'] = np.float32(0.1)""")
    notebook.run("%%compare fake --cases frame --into rows\n{{d}} {{x}} {{y}}")
    assert notebook.run("rows[0]['answer']").value == "'2026-01-05 0.123456789012345 0.1'"
    notebook.run("%agent --fresh {{array}}")
    assert json.loads(echo(model.requests[-1])) == [n / 7 for n in range(2000)]
    assert "lacks a part" in notebook.run("text = tools.bash('seq 9000').text").text
