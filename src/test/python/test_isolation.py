"""Each run of a comparison has its own interpreters and servers."""

import pytest
from fake_model import call
from test_mcp import awkward, configure

PYTHON = """%%python
import dataclasses, enum, functools, threading
from pathlib import Path
HERE, SIGN = Path.cwd(), "!"
class Mood(enum.Enum):
    GLAD = 1
@dataclasses.dataclass
class Entry:
    text: str
    mood: Mood = Mood.GLAD
@functools.cache
def loud(text): return text + SIGN
entries = same = [Entry("first")]
lock = threading.Lock()
@tool
def save(text: str):
    entries.append(Entry(loud(text)))
    (HERE / "out.txt").write_text(" ".join(each.text for each in same))"""
JAVA = """%%java
record Sign(String text) {}
var sign = new Sign("!");
List<String> entries = new ArrayList<>();
entries.add("first");
@Tool("Saves.")
void save(String text) throws IOException {
  entries.add(text + sign.text());
  Files.writeString(Path.of("out.txt"), String.join(" ", entries));
}"""


def call_once(model, tool, **arguments):
    asked = call(tool, **arguments)
    model.otherwise = lambda request: "Done." if len(request["messages"]) > 2 else asked


@pytest.mark.parametrize(
    ("cell", "count"),
    [(PYTHON, "%python len(entries) * 1111"), (JAVA, "%java entries.size() * 1111")],
    ids=["python", "java"],
)
def test_a_cells_tool_works_on_its_runs_own_files_and_globals(agent, model, tmp_path, cell, count):
    agent.run(cell)
    call_once(model, "save", text="two")
    result = agent.run(
        """%%compare fake --runs 2 --check 'shell grep -x "first two!" out.txt'\nGo"""
    )
    assert "2/2 (100%)" in result.text
    assert not (tmp_path / "out.txt").exists()
    assert "1111" in agent.run(count).text


def test_a_tool_that_needs_what_cannot_be_copied_is_refused_beforehand(agent, model):
    agent.run("%%python\nrows = (n for n in [1])\n@tool\ndef more(): return next(rows)")
    assert "more uses rows" in agent.run("%%compare fake\nGo").evalue
    assert model.requests == []
    agent.run("%%agent --define coder --tools python\nCode.")
    assert "cannot be copied: rows" in agent.run("%%compare coder\nGo").text


def test_a_server_is_started_in_each_runs_copy(agent, model, tmp_path):
    configure(agent, odd=awkward("odd"))
    call_once(model, "spawn")
    result = agent.run('%%compare fake --runs 2 --check "called spawn" --check "file pids"\nGo')
    assert "2/2 (100%)" in result.text
    assert not (tmp_path / "pids").exists()


def test_a_servers_relative_path_follows_the_workspace_and_one_above_is_refused(
    agent, model, tmp_path
):
    (tmp_path / "proj").mkdir()
    agent.run("%workspace proj")
    call_once(model, "write")
    configure(agent, odd=awkward("./proj"))
    assert "1/1 (100%)" in agent.run('%%compare fake --runs 1 --check "file written"\nGo').text
    configure(agent, odd=awkward("."))
    assert "holds the real workspace" in agent.run("%%compare fake\nGo").evalue
    assert list(tmp_path.rglob("written")) == []
