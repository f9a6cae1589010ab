"""An answer counts for its own question, and only if it is understood.

What needs no process of its own is in JUnit: AskingFirstTest.
"""

from fake_model import call
from kernel_driver import TIMEOUT


def removing(name):
    return call("bash", timeout=30, command=f"rm -rf {name}")


def test_a_reply_counts_only_for_the_question_or_cell_that_it_names(agent, model, tmp_path):
    stdin = agent.client.stdin_channel

    def reply(words, parent):
        stdin.send(agent.client.session.msg("input_reply", {"value": words}, parent=parent))

    (tmp_path / "thesis").mkdir()
    model.will(removing("build"), *[removing("thesis")] * 4)
    sent = agent.send("Clean up.", answers=[])
    old = stdin.get_msg(timeout=TIMEOUT)
    agent.interrupt()
    agent.wait(sent)

    sent = agent.send("Go on.", answers=[])
    for header in ("header", "parent_header", None, "other"):
        question = stdin.get_msg(timeout=TIMEOUT)
        reply("yes", old["header"])
        reply("yes", old["parent_header"])
        question["other"] = agent.client.session.msg_header("kernel_info_request")
        reply(f"no, {header}", question.get(header))
    agent.wait(sent)
    reasons = [result.split("said: ")[-1] for result in model.sent("tool")[-4:]]
    assert reasons == ["header", "parent_header", "None", "other"]
    assert (tmp_path / "thesis").exists()
