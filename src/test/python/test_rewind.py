"""Files and notes follow the conversation, and a conversation outlives its kernel.

What needs no process of its own is in JUnit: RewindTest.
"""

import json

from fake_model import Reply, call, calls


def working(word):
    return calls(call("bash", command=f"echo {word} >> log"), call("record_note", content=word))


def state(kernel):
    files = kernel.run("!echo is: $(cat log *.txt 2>&-)").text.split("is: ")[-1].split()
    notes = kernel.run("%note").text
    return files, [word for word in ("one", "two", "three", "mine") if f" {word} " in notes]


def test_a_temporary_workspace_rewinds_what_turns_did_and_keeps_the_users_own(agent, model):
    agent.run("%workspace --temp\n%%agent --define other\nBe brief.")
    for cell, task in [("one", "One"), ("two", "Two"), ("three", "%agent --as other Three")]:
        model.will(working(cell), "Done.")
        agent.run(task, cell_id=cell)
    agent.run("!echo mine > mine.txt\n%note mine", cell_id="direct")

    assert "1 file and 2 notes" in agent.run("Two, edited", cell_id="two").text
    assert state(agent) == (["one", "mine"], ["one", "mine"])
    agent.run("%agent --as other Again")
    assert len(model.sent("user")) == 1


def test_resume_after_a_kill_in_mid_call_with_a_torn_line(agent, model, start_kernel, home):
    agent.run("One", cell_id="a")
    model.will(Reply(calls=(("bash", {"command": "echo $((6*7)); sleep 30"}),)))
    sent = agent.send("Two", cell_id="b")
    agent.wait(sent, until=lambda result: "42" in result.text.split())
    agent.process.kill()
    [log] = home.glob(".iagent/logs/*.jsonl")
    with log.open("ab") as torn:
        torn.write(json.dumps({"text": "你"}, ensure_ascii=False).encode()[:-3])

    again = start_kernel(env=model.env)
    assert "2 turns" in again.run("%history --resume\nThree").text
    assert [sent.splitlines()[-1] for sent in model.sent("user")] == ["One", "Two", "Three"]
    assert "cancelled" in model.sent("tool")[0]
    again.run("Two, edited", cell_id="b")
    assert model.sent("user") == ["One", "Two, edited"]
