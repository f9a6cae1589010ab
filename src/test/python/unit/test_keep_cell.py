"""What %keep brings along with the last task's code."""

import pytest

from iagent import audit, keep

QUIETLY = "import iagent\n\nwith iagent.quiet():  # Earlier code that is needed\n"


def earlier(code, **more):
    return {"code": code, "last": False, "drew": False} | more


def last(code, **more):
    return earlier(code, last=True, **more)


def kept(*steps):
    return keep.as_cell(list(steps))


def brought(*steps):
    """The lines that run quietly before the last task's own."""
    return [line[4:] for line in kept(*steps)["code"].splitlines() if line.startswith("    ")]


@pytest.fixture
def effects(monkeypatch):
    """For each piece of code, the lines that wrote a file, and the file."""
    noted = {}
    monkeypatch.setattr(audit, "effects_of", lambda code: noted.get(code, set()))
    return noted


def test_code_that_stands_alone_is_kept_as_it_is():
    cell = kept(earlier("unused = 1"), last("2 + 2"), earlier("later = 1"))
    assert cell == {"code": "2 + 2", "needs": [], "repeats": [], "skips": []}


def test_earlier_code_runs_quietly():
    assert kept(earlier("x = 1"), last("x + 1"))["code"] == QUIETLY + "    x = 1\n\nx + 1"


@pytest.mark.parametrize(
    ("before", "code", "needed"),
    [
        pytest.param(["a = 1", "b = a", "c = 3"], "b", ["a = 1", "b = a"], id="a chain"),
        pytest.param(["a = 1", "a = 2"], "a", ["a = 2"], id="a value replaced"),
        pytest.param(["a = 1", "a += 2"], "a", ["a = 1", "a += 2"], id="a value added to"),
        pytest.param(["a = []", "a.append(1)"], "a", ["a = []", "a.append(1)"], id="a change"),
        pytest.param(["a = 1", "if 0: a = 2"], "a", ["a = 1", "if 0: a = 2"], id="a branch"),
        pytest.param(
            ["def f(): return k", "k = 2"],
            "f()",
            ["def f(): return k", "k = 2"],
            id="a late global",
        ),
        pytest.param(
            ["k = 1", "def f(k): return k"], "f(2)", ["def f(k): return k"], id="a parameter"
        ),
        pytest.param(["i = 1"], "[i for i in range(3)]", [], id="a comprehension"),
        pytest.param(["import math\nslow = 1"], "math.pi", ["import math"], id="only the import"),
        pytest.param(["import math", "math.pi / 2"], "math.e", ["import math"], id="a module read"),
        pytest.param(
            ["import random", "random.seed(0)"],
            "random.random()",
            ["import random", "random.seed(0)"],
            id="a module set up",
        ),
        pytest.param(
            ["import os", "os.chdir('a')"], "1", ["import os", "os.chdir('a')"], id="the folder"
        ),
        pytest.param(["from math import *"], "pi", ["from math import *"], id="a star"),
        pytest.param(["from math import *"], "len('')", [], id="a builtin"),
        pytest.param(["a = 1", "a = ("], "a", ["a = 1"], id="a syntax error"),
    ],
)
def test_only_the_calls_that_are_needed_come_along(before, code, needed):
    assert brought(*map(earlier, before), last(code)) == needed


def test_a_failed_call_gives_the_statements_that_ran():
    failed = last("a = 1\n1 / 0\na = 2", error='File "<cell 3>", line 2, in <module>')
    assert brought(failed, last("a")) == ["a = 1"]


def test_the_users_values_are_named_and_not_made_again():
    own = earlier("%pip install x\nimport math\nradius = 2\nother = 3", by_user=True)
    cell = kept(own, last("math.pi * radius"))
    assert cell["needs"] == ["radius"]
    assert cell["code"] == QUIETLY + "    import math\n\nmath.pi * radius"


def test_a_write_is_not_repeated(effects):
    code = "a = 1\nsave(a)"
    effects[code] = {(2, "a.txt")}
    cell = kept(earlier(code), last("a"))
    assert "save" not in cell["code"]
    assert (cell["skips"], cell["repeats"]) == (["a.txt"], [])


def test_a_write_that_made_a_needed_value_is_repeated(effects):
    effects["size = save()"] = {(1, "a.txt")}
    cell = kept(earlier("size = save()"), last("size"))
    assert "size = save()" in cell["code"]
    assert (cell["skips"], cell["repeats"]) == ([], ["a.txt"])


@pytest.mark.parametrize(
    ("step", "written"),
    [
        (last("a = '中'; a  # Why"), "a = '中'; iagent.show(a)  # Why"),
        (last("1, 2"), "iagent.show((1, 2))"),
        (last("print(1)"), "print(1)"),
        (last("1;"), "1;"),
        (last("a = plot()", drew=True), "a = plot()\niagent.show()"),
        (
            {"tool": "ls", "arguments": {"path": "."}, "last": True},
            "iagent.tools['ls'](**{'path': '.'})",
        ),
    ],
)
def test_a_call_before_the_last_still_shows_what_it_showed(step, written):
    assert kept(step, last("0"))["code"].removeprefix("import iagent\n\n") == written + "\n\n0"


def test_the_cell_gives_the_same_text_and_prints_nothing_earlier(capsys):
    cell = kept(earlier('text = """a\n b"""\nprint("old")'), last("print(text)"))
    exec(cell["code"], {})
    assert capsys.readouterr().out == "a\n b\n"
