"""When the agent asks first. Risky commands here touch only the test's own folder.

What needs no process of its own is in JUnit: AskingFirstTest.
"""

from fake_model import call


def removing(name):
    return call("bash", command=f"rm -rf {name}")


def test_yes_no_with_a_reason_and_always(agent, model, tmp_path):
    for name in "abcd":
        (tmp_path / name).mkdir()
    model.will(*map(removing, "abcd"), call("bash", command="echo result"))
    result = agent.run("Tidy up.", answers=["no, keep a", "Yes, please", "always"])
    assert len(result.prompts) == 3
    assert "deletes whole folders" in result.text
    assert "refused this call, and said: keep a" in model.sent("tool")[0]
    assert [name for name in "abcd" if (tmp_path / name).exists()] == ["a"]

    model.will(call("bash", command="rm -rf a; git push"))
    assert len(agent.run("Another kind.", answers=[""]).prompts) == 1
    assert (tmp_path / "a").exists()


def test_a_refusal_and_a_tools_error_are_shown_in_chinese(agent, model, tmp_path):
    (tmp_path / "a").mkdir()
    model.will(removing("a"), call("calculator", expression="1/0"))
    result = agent.run("%config language=zh\nTidy up.", answers=["不，留着"])
    assert "用户拒绝了这次调用，并说：留着" in result.text
    assert "除以零" in result.text
    assert "The user refused this call, and said: 留着" in model.sent("tool")[0]
