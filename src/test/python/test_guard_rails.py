"""A guard rail, through a real kernel.

What needs no process of its own is in JUnit: GuardRailsTest and SmallModelTest.
"""

from fake_model import Reply


def test_an_empty_reply_is_asked_for_again_once(agent, model):
    model.will(Reply(), "Here.", Reply(), Reply())
    result = agent.run("Speak.")
    assert "Here." in result.text and "asked again" in result.text
    assert "1 step · 200 tokens in" in result.text
    assert "empty" in model.sent("user")[-1]
    assert "said nothing" in agent.run("Again.").text
    assert len(model.requests) == 4 and model.sent("user", 2) == ["Speak.", "Again."]
