"""Tasks, from the cell to the request and back to the output.

What needs no process of its own is in JUnit: TaskCellsTest.
"""

import json
import threading

from fake_model import KEY, Reply, call, calls

HELLO = 'def greet(name):\n    print(f"Hello, {name}!")\n\ngreet("World")\n'


def test_a_task_shows_its_steps_answer_files_and_totals(agent, model):
    write = call("write_file", path="hello.py", content=HELLO)
    write.thinking = "First the file."
    model.will(write, call("bash", command="python3 hello.py"), "It **greets**.")

    result = agent.run("Write hello.py and run it.")

    assert result.status == "ok"
    assert "Hello, World!" in model.sent("tool")[1]
    facts = ["fake", ".jsonl", "Step 1/50", "First the file.", "write_file", "exit 0", "greets"]
    for fact in [*facts, "def greet", "3 steps", "300"]:
        assert fact in result.text
    assert "<b>greets</b>" in result.html
    assert all(output.keys() == {"text/html", "text/plain"} for output in result.outputs)


def test_text_is_shown_before_the_reply_ends(agent, model):
    hold = threading.Event()
    model.will(Reply("The first half", hold=hold))
    sent = agent.send("Talk.")
    assert agent.wait(sent, until=lambda result: "The first half" in result.text).reply is None
    hold.set()
    assert agent.wait(sent).status == "ok"


def test_an_interrupt_gives_every_call_a_cancelled_result(agent, model):
    model.will(
        calls(call("bash", command="echo $((6*7)); sleep 30"), call("bash", command="sleep 30"))
    )
    sent = agent.send("Sleep twice.")
    agent.wait(sent, until=lambda result: "42" in result.text.split())
    agent.interrupt()
    assert agent.wait(sent).status == "error"
    assert agent.run("Next.").status == "ok"
    assert ["cancelled" in result.lower() for result in model.sent("tool")] == [True, True]


def test_keys_reach_no_output_log_recording_or_model(agent, model, tmp_path, home):
    (tmp_path / "key.txt").write_text(KEY)
    model.will(
        call("bash", command="cp key.txt copy.txt; cat key.txt; env"),
        call("read_file", path="key.txt"),
    )
    result = agent.run(f"%record r.jsonl\nMy key is {KEY}.")
    assert result.status == "ok"
    saved = [path.read_text() for path in [tmp_path / "r.jsonl", *home.glob(".iagent/logs/*")]]
    assert len(saved) == 2
    shown = [message for message in result.messages if message["msg_type"] != "execute_input"]
    assert KEY not in json.dumps([shown, saved, model.requests], default=str)


def test_log_level_decides_what_the_kernel_reports(agent, model):
    agent.run("Quietly")
    assert agent.log == ""
    model.will(call("get_current_time"))
    agent.run("%config log_level=debug")
    agent.run("Loudly")
    assert "Ran get_current_time" in agent.log
