"""What the kernel learns of the cells' globals."""

import json
import sys
import types

import pytest

import iagent
from iagent import variables


@pytest.fixture
def cells(monkeypatch):
    """The globals of a new __main__."""
    monkeypatch.setitem(sys.modules, "__main__", types.ModuleType("__main__"))
    return vars(sys.modules["__main__"])


def look(*names, rows=False):
    return variables.look({"names": names, "rows": rows})


def check(code, run=None):
    return variables.check({"code": code, "run": run})


def test_the_names_that_ipython_sets_are_not_the_users(cells):
    cells.update(dict.fromkeys(["In", "Out", "_", "_i3", "_7", "exit", "_mine", "Input"]))
    assert list(variables.own()) == ["_mine", "Input"]


def test_shapes_give_no_value_away_and_leave_imports_out(cells):
    exec("import json\nfrom iagent import llm, tools\nkey = 'secret'\n_hidden = 1", cells)
    exec("def f(): ...\nclass C: ...", cells)
    assert look()["shapes"] == {"key": "str, length 6", "f": "function", "C": "class"}


def test_only_the_latest_variables_are_described(cells):
    names = [f"v{number}" for number in range(variables.MAX_DESCRIBED + 1)]
    cells.update(dict.fromkeys(names, 0))
    assert list(look()["shapes"]) == names[1:]


def test_values_are_text_or_compact_json(cells):
    cells.update(text="中", data={"a": [1, None]}, pairs={(1, 2): 3})
    found = look("text", "data", "pairs", "missing")["values"]
    assert found == {"text": "中", "data": '{"a":[1,null]}', "pairs": "{(1, 2): 3}"}


def test_a_blank_in_a_table_leaves_whole_numbers_whole(cells):
    cells["table"] = pytest.importorskip("pandas").DataFrame({"n": [1, None], "x": [0.1, 2.5]})
    assert look("table", rows=True)["values"]["table"] == '[{"n":1,"x":0.1},{"n":null,"x":2.5}]'


def test_a_check_sees_the_globals_and_sets_none(cells):
    cells["total"] = 3
    assert check(" (rest := total - 3) ") == {"holds": False, "text": "0"}
    assert "rest" not in cells


@pytest.mark.parametrize(
    ("other", "holds"), [(42, True), ("42", True), ("42.0", True), ("43", False), ("many", False)]
)
def test_a_cases_number_equals_its_text(cells, other, holds):
    assert check(f"{json.dumps(other)} == __number__('42')")["holds"] == holds
    assert check(f"{json.dumps(other)} != __number__('42')")["holds"] != holds


def test_a_check_sees_the_run_as_agent_gives_it(cells):
    cells["Run"] = iagent.Run
    usage = {"input_tokens": 5, "output_tokens": 2, "cached_tokens": 0}
    run = {"answer": "Hi", "steps": 1, "max_steps": 9, "calls": [], "usage": usage, "cost": None}
    assert check("type(run) is Run, run.usage.total_tokens", run)["text"] == "(True, 7)"
