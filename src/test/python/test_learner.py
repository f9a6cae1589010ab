"""Stepping through calls, and playing the model."""

from fake_model import call, calls


def writing(name):
    return call("write_file", path=name, content="model")


def test_each_choice_of_a_step_and_its_replay(agent, model, kernel, tmp_path):
    model.will(calls(*map(writing, "abcd")), "Done.")
    answers = ["", "what?", "edit contnt=x", "edit content='by hand'", "result Full", "h", "Try e"]
    result = agent.run("%record r.jsonl\n%agent --step Write", answers=answers)
    assert (result.status, len(result.prompts)) == ("ok", len(answers))
    _, edited, supplied, hinted = model.sent("tool")
    assert ("by hand" in edited, supplied, "Try e" in hinted) == (True, "Full", True)

    kernel.run("%workspace again\n%replay r.jsonl --strict")
    assert "differs" not in kernel.run("%agent --step Write").text
    for folder in (tmp_path, tmp_path / "again"):
        files = {path.name: path.read_text() for path in folder.glob("[a-d]")}
        assert files == {"a": "model", "b": "by hand"}


def test_stopping_and_having_nobody_to_ask(agent, model, tmp_path):
    assert "allow_stdin" in agent.run("%agent --step Write").evalue
    assert model.requests == []
    model.will(calls(writing("a"), writing("b")))
    assert agent.run("%agent --step Write", answers=["stop"]).status == "error"
    assert agent.run("Next").status == "ok"
    assert (len(model.sent("tool")), list(tmp_path.glob("[ab]"))) == (2, [])


def test_a_person_plays_the_model_and_scripts_a_lesson(kernel, start_kernel, tmp_path):
    kernel.run("%model human\n%record r.jsonl")
    assert "allow_stdin" in kernel.run("Write").evalue
    answers = ["", "%tool write_fiel", "%tool write_file path=a content=你好", "!cat a", "Done."]
    result = kernel.run("Write", answers=answers)
    assert result.status == "ok"
    for fact in ["user: Write", "write_file(path, content)", "Did you mean", "result: 你好"]:
        assert fact in result.text

    (tmp_path / "a").unlink()
    student = start_kernel()
    replayed = student.run("%replay r.jsonl\nWrite")
    assert ("scripted" in replayed.text, (tmp_path / "a").exists()) == (True, True)
    assert "%model human" in student.run("Something else").evalue
    assert "Mine." in student.run("%model human\nSomething else", answers=["Mine."]).text
