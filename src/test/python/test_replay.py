"""Recording with one kernel, and replaying with another that has no model."""

import shutil
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from fake_model import Refusal, Reply, call
from kernel_driver import ROOT, wait_until


@pytest.fixture
def recorded(agent, model, tmp_path):
    """Two turns in r.jsonl, the first of which writes a file by its absolute path."""
    path = str(tmp_path / "a.txt")
    model.will(call("write_file", path=path, content="1"), "Written.")
    model.will(call("bash", command="cat b.txt"), "Read.")
    (tmp_path / "b.txt").write_text("as recorded")
    files = agent.run("%record r.jsonl\nWrite a.txt").outputs[-2]["text/plain"]
    assert ("a.txt" in files, "r.jsonl" in files) == (True, False)
    agent.run("Read b.txt")
    return tmp_path / "r.jsonl"


def test_a_recording_plays_elsewhere_and_the_tools_really_run(recorded, kernel, tmp_path):
    assert str(tmp_path) not in recorded.read_text()
    kernel.run("%workspace elsewhere\n%replay r.jsonl --strict")
    first = kernel.run("Write a.txt")
    assert all(fact in first.text for fact in ["replayed", "fake", "r.jsonl", "Written."])
    assert "differs" not in first.text
    assert (tmp_path / "elsewhere" / "a.txt").read_text() == "1"

    second = kernel.run("!echo direct calls do not count\nRead b.txt")
    assert second.status == "ok"
    assert "differs from the recording, where the model saw: as recorded" in second.text
    assert "free" in kernel.run("%usage").text


def test_a_miss_goes_out_of_order_then_live_then_to_an_error(recorded, agent, model, kernel):
    assert "out of order" in kernel.run("%replay r.jsonl\nRead b.txt").text
    miss = kernel.run("Write c.txt")
    assert "recorded: Write a.txt\n  now:      Write c.txt" in miss.evalue

    asked = len(model.requests)
    assert "live" in agent.run("%record off\n%reset\n%replay r.jsonl\nWrite c.txt").text
    strict = agent.run("%replay r.jsonl --strict\nRead b.txt")
    assert "the conversation before it differs" in strict.evalue
    assert len(model.requests) == asked + 1


def test_an_older_recording_stays_until_the_first_reply(recorded, agent, model):
    before = recorded.read_text()
    model.will(Refusal(400, "{}"))
    agent.run("%record r.jsonl\nFail")
    assert recorded.read_text() == before
    agent.run("Succeed")
    assert "Succeed" in recorded.read_text().splitlines()[1]


def test_a_replay_says_that_the_recording_goes_on(agent):
    agent.run("%record a.jsonl\nHello")
    assert "Still recording to `a.jsonl`" in agent.run("%replay a.jsonl").text
    assert "Still recording" not in agent.run("%record off\n%replay a.jsonl").text


def test_a_recording_begun_late_plays_after_the_same_past(recorded, agent, model, kernel):
    model.will("Late answer.")
    agent.run("%record late.jsonl\nThird")
    kernel.run("%replay r.jsonl\n%agent Write a.txt\n%agent Read b.txt")
    assert "Late answer." in kernel.run("%replay late.jsonl --strict\nThird").text


def test_takes_play_in_order_and_a_cell_run_again_replaces_its_take(agent, model, kernel):
    model.will("discarded", "first", "second")
    agent.run("%record r.jsonl")
    for cell in ["a", "a", "b"]:
        agent.run("%agent --fresh Roll", cell_id=cell)
    kernel.run("%replay r.jsonl --strict")
    for cell, answer in [("x", "first"), ("x", "first"), ("y", "second")]:
        assert answer in kernel.run("%agent --fresh Roll", cell_id=cell).text


def test_the_stored_sample_plays_however_it_was_saved(kernel, tmp_path):
    sample = (ROOT / "src/test/resources/formats/recording-1.jsonl").read_text(encoding="utf-8")
    (tmp_path / "r.jsonl").write_bytes(("\ufeff" + sample.replace("\n", "\r\n\r\n")).encode())
    kernel.run("%replay r.jsonl --strict")
    assert "scripted" in kernel.run("写一个文件").text
    assert (tmp_path / "你好.txt").read_text(encoding="utf-8") == "你好\n"
    assert "One line." in kernel.run("How long is it?").text


def test_files_that_are_not_recordings_are_refused(kernel, tmp_path):
    header = '{"format":"iagent-recording","version":%d}\n'
    for text, cause in [
        (header % 99, "version 99"),
        ("hello", "not an iagent recording"),
        (header % 1 + "oops\n{}", "Line 2"),
    ]:
        (tmp_path / "r.jsonl").write_text(text)
        assert cause in kernel.run("%replay r.jsonl").evalue
    assert "no such file" in kernel.run("%replay missing.jsonl").evalue
    shutil.copy(ROOT / "LICENSE", tmp_path)
    assert "not a recording" in kernel.run("%record LICENSE").evalue


@pytest.mark.parametrize("start", ["", "%record r.jsonl\n"])
def test_only_a_finished_take_replaces(agent, model, kernel, start):
    model.will("Good.")
    agent.run("%record r.jsonl\nFirst", cell_id="a")
    model.will(call("bash", command="echo $((6*7)); sleep 30"))
    sent = agent.send(f"{start}First", cell_id="a")
    agent.wait(sent, until=lambda result: "42" in result.text.split())
    agent.interrupt()
    assert "keeps what it had" in agent.wait(sent).text
    assert "Good." in kernel.run("%replay r.jsonl --strict\nFirst").text


def test_a_new_take_names_the_tasks_that_it_outdates(agent, model):
    model.will("One.", "Two.", "Uno.")
    agent.run("%record r.jsonl")
    results = [agent.run(f"Task {cell}", cell_id=cell) for cell in "aba"]
    assert "run again: “Task b”" in results[-1].text


def test_recording_a_replay_keeps_a_difference_marked(recorded, kernel, tmp_path):
    (tmp_path / "b.txt").write_text("changed")
    for start in ["%replay r.jsonl\n%record r.jsonl", "%reset\n%record off\n%replay r.jsonl"]:
        result = kernel.run(f"{start}\n%agent Write a.txt\n%agent Read b.txt")
        assert "the model saw: as recorded" in result.text


def test_samples_that_end_in_another_order_replay_as_they_began(start_notebook, model, tmp_path):
    second_ended = threading.Event()
    model.will(Reply("First", hold=second_ended), "Second")
    kernel = start_notebook(model.env)
    kernel.run("%record r.jsonl")
    code = """import asyncio, os
async def later():
    while not os.path.exists("go"):
        await asyncio.sleep(0.01)
    return await llm.aio("Roll.")
await asyncio.gather(llm.aio("Roll."), later())"""
    with ThreadPoolExecutor() as pool:
        pool.submit(kernel.run, code)
        wait_until(lambda: model.requests)
        (tmp_path / "go").touch()
        wait_until((tmp_path / "r.jsonl").exists)
        second_ended.set()

    replayed = kernel.run("%record off\n%replay r.jsonl\n[llm('Roll.').text for _ in 'ab']")
    assert replayed.value == "['First', 'Second']"


def test_a_reworded_comparison_or_loop_asks_once_and_goes_on(start_notebook, model):
    loop = """def price(): "Gives it."
llm("What does a pen cost?", system="Shop")
said = [dict(role="user", content="{}")]
first = llm(said, tools=[price])
said += [first.message, dict(role="tool", tool_call_id=first.calls[0].id)]
llm(said, tools=[price]).text"""
    compare = '%%compare fake --runs 3 --check "contains OK"\n{}'
    model.will("3", call("price"), "85")
    teacher, learner = start_notebook(model.env), start_notebook()
    teacher.run("%record r.jsonl\n" + loop.format("17 rulers?"))
    teacher.run(compare.format("Say so."))

    learner.run("%replay r.jsonl")
    assert learner.run(loop.format("What does a pen cost, twice?"), answers=[""]).value == "'85'"
    assert "3/3" in learner.run(compare.format("Tell me."), answers=[""]).text


def test_a_recording_of_version_3_replays_a_failure_in_its_place(start_notebook):
    sample = Path(__file__).parents[1] / "resources/formats/recording-3.jsonl"
    kernel = start_notebook()

    assert kernel.run(f"%replay {sample} --strict\nllm('Roll.')").evalue == "The server is busy."
    assert kernel.run("llm('Roll.').text").value == "'6'"
