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
