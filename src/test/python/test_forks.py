"""%fork, from a run that fails to one that is mended.

What needs no process of its own is in JUnit: ForkTest and ForkSamplingTest.
"""

from fake_model import call, text_of


def test_the_step_that_decided_is_found_changed_and_applied(agent, model, tmp_path):
    def reply(request):
        said = [text_of(message) for message in request["messages"]]
        if len(said) < 5 or said[-1] == "Use 23.":
            return call("bash", command="echo $((17 * 23)) > total.txt")
        return "Done."

    model.will(
        call("write_file", path="total.txt", content="?"),
        call("bash", command="echo $((17 * 22)) > total.txt"),
        "Done.",
    )
    agent.run("Write the total.")
    model.otherwise = reply
    check = '--check "shell grep -qx 391 total.txt"'

    sample = agent.run(f"%fork all --into rows {check}")
    assert "Step 2 decided" in sample.text
    assert len(sample.outputs) == 2
    assert agent.run("%python sorted({r['step'] for r in rows if r['passed']})").value == "[1, 2]"
    assert (tmp_path / "total.txt").read_text() == "374\n"

    assert agent.run(f'%fork 3 --hint "Use 23." --apply {check}').status == "ok"
    assert (tmp_path / "total.txt").read_text() == "391\n"
