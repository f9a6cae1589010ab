"""Tasks, from the cell to the request and back to the output."""

import json
import threading

import pytest
from fake_model import KEY, Refusal, Reply, call, calls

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


def test_changes_made_by_the_shell_are_shown(agent, model, tmp_path):
    (tmp_path / "old.txt").write_text("one\ntwo\n")
    (tmp_path / "gone.txt").write_text("bye\n")
    model.will(call("bash", command="echo three >> old.txt; seq 41 42 > new.txt; rm gone.txt"))
    files = agent.run("Change things.").outputs[-2]["text/plain"]
    for fact in ["old.txt", "three", "new.txt", "42", "gone.txt", "deleted"]:
        assert fact in files


@pytest.mark.parametrize(
    ("cell", "prompt"),
    [
        ('Explain: if (ok) { run(); } and {"a": 1}', None),
        ("%agent what's in this folder?", "what's in this folder?"),
        ("%%agent\nFirst\n%note hi", "First\n%note hi"),
        ("![plot](a.png) is for me@example.org, costs $5 \\n {{unset}}", None),
        ("% of what?", None),
        ("％agent　--max-steps　3　你好\r\n世界", "你好\n世界"),
        ("%set who Ada\nGreet {{who}}", "Greet Ada"),
        ("# Parameters\nwho='it'\"'\"'s me'\n", ""),
    ],
)
def test_tasks_are_sent_as_typed(shared_agent, shared_model, cell, prompt):
    assert shared_agent.run(cell).status == "ok"
    if prompt == "":
        shared_agent.run("{{who}}")
        prompt = "it's me"
    assert shared_model.sent("user")[-1] == (prompt or cell)


@pytest.mark.parametrize(
    ("cell", "hint"),
    [
        ("%agent", "Usage: %agent"),
        ("%nte x\nDo it", "%note"),
        ("%agent --max-step 3 Go", "--max-steps"),
        ("%agent -max-step 3 Go", "--max-steps"),
        ("%agent --fresh\n--tools none\nGo", "line of its own"),
        ("%agent --tools bash, Go on", "no tool named Go"),
        ("%agent --max-steps many Go", "whole number"),
        ("%agent --as nobody Go", "--define nobody"),
        ("%agent --tools read_fiel Go", "read_file"),
        ("%tool read_fiel\nGo", "read_file"),
        ("%tool read_file", "path"),
        ("%tool bash command=ls timeout=soon", "timeout"),
        ('%tool write_file path=a content="two\nlines"', "never closed"),
        ("%workspace --from x\nGo", "--temp"),
        ("%config max_step=3\nGo", "max_steps"),
    ],
)
def test_a_slip_is_an_error_and_never_a_request(shared_agent, shared_model, cell, hint):
    before = len(shared_model.requests)
    result = shared_agent.run(cell)
    assert result.status == "error"
    assert hint in "\n".join(result.reply["traceback"])
    assert len(shared_model.requests) == before


def test_bad_calls_go_back_to_the_model(agent, model):
    bad = [("read_fiel", {}), ("bash", "{not json"), ("read_file", {"path": "../x"})]
    model.will(Reply(calls=(*bad, ("calculator", {"expression": "25*4+15"}))), "115")
    assert agent.run("Try.").status == "ok"
    unknown, malformed, escape, good = model.sent("tool")
    assert "Did you mean read_file?" in unknown
    assert "not valid JSON" in malformed
    assert "outside" in escape
    assert "115" in good


def test_a_call_cut_by_the_token_limit_is_not_run(agent, model, tmp_path):
    cut = call("write_file", path="half.txt", content="a")
    cut.finish = "length"
    model.will(cut)
    agent.run("Write.")
    assert "token limit" in model.sent("tool")[0]
    assert not (tmp_path / "half.txt").exists()


def test_the_step_limit_is_an_error_and_the_agent_can_continue(agent, model):
    model.will(call("get_current_time"), call("get_current_time"))
    result = agent.run("%agent --max-steps 2 Loop.")
    assert (result.status, len(model.requests)) == ("error", 2)
    assert "limit of 2 steps" in result.evalue
    assert agent.run("Continue.").status == "ok"
    assert len(model.sent("tool")) == 2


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


def test_an_interrupt_stops_a_model_call(agent, model):
    hold = threading.Event()
    model.will(Reply("Thinking hard", hold=hold))
    sent = agent.send("First.")
    agent.wait(sent, until=lambda result: "Thinking hard" in result.text)
    agent.interrupt()
    assert "interrupted" in agent.wait(sent).evalue
    assert agent.run("Second.").status == "ok"
    assert model.sent("user") == ["Second."]
    hold.set()


def test_errors_of_the_api_leave_a_valid_conversation(agent, model):
    model.will(Refusal(401, json.dumps({"error": {"message": f"Bad key {KEY}"}})))
    refused = agent.run("One.")
    assert (refused.status, len(model.requests)) == ("error", 1)
    assert KEY not in json.dumps(refused.messages, default=str)

    model.will(call("get_current_time"), Reply("It is", finish=None))
    assert agent.run("Two.").status == "error"

    model.will(Refusal(429, "{}", [("Retry-After", "0")]))
    waited = agent.run("Three.")
    assert (waited.status, model.sent("user")) == ("ok", ["Two.", "Three."])
    assert "429" in waited.text


def test_tools_can_be_limited(agent, model):
    agent.run("%agent --tools calculator,bash Go")
    assert model.tools_offered() == ["calculator", "bash"]
    agent.run("%agent --tools none Go")
    assert model.tools_offered() == []
    model.will(call("write_file", path="a", content=""))
    agent.run("%agent --tools read-only Go")
    assert "read_file" in model.tools_offered()
    assert not {"bash", "write_file", "edit_file", "record_note"} & set(model.tools_offered())
    assert not (agent.cwd / "a").exists()


def test_the_system_prompt_has_the_users_instructions(agent, model, tmp_path):
    (tmp_path / "iagent.yaml").write_text("system_prompt_path: prompt.md\n")
    (tmp_path / "prompt.md").write_text("Be terse.")
    (tmp_path / "AGENTS.md").write_bytes("\ufeff用中文。\r\n".encode())
    agent.run("%%agent --define poet --model other\nRhyme.")
    agent.run("%agent --as poet Go")
    assert model.sent("system")[0].endswith("Be terse.\n\n用中文。\n\nRhyme.")
    assert model.requests[-1]["model"] == "other"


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


def test_with_no_model_the_error_shows_the_ways_to_get_one(kernel):
    remedy = "\n".join(kernel.run("Hello").reply["traceback"])
    assert all(way in remedy for way in ["%model", ".env", "base_url", "%replay"])


def test_log_level_decides_what_the_kernel_reports(agent, model):
    agent.run("Quietly")
    assert agent.log == ""
    model.will(call("get_current_time"))
    agent.run("%config log_level=debug")
    agent.run("Loudly")
    assert "Ran get_current_time" in agent.log
