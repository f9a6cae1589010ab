"""Long conversations, and looking inside them.

What needs no process of its own is in JUnit: LongConversationTest.
"""

from fake_model import Refusal, call

TOO_LONG = Refusal(400, '{"error": {"message": "maximum context length exceeded"}}')


def summarising(request):
    return "SUMMARY" if request["messages"][0]["content"].startswith("Summarise") else "OK."


def test_an_overflow_in_mid_task_keeps_the_task_and_pairs_calls(agent, model):
    model.otherwise = summarising
    model.will(*(call("bash", command=f"seq {n}00") for n in range(1, 5)), TOO_LONG)
    assert agent.run("Count a lot").status == "ok"
    [sent] = model.sent("user")
    assert ("SUMMARY" in sent, "Count a lot" in sent) == (True, True)
    assert len(model.sent("tool")) == 1

    model.will(TOO_LONG)
    assert "too long" in agent.run("%reset\nNothing to summarise").evalue
