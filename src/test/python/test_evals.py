"""%check and %%compare."""

import re
import threading

from fake_model import KEY, Refusal, Reply, call, text_of
from kernel_driver import wait_until


def row(result, label):
    """The cells of one row of a comparison's table."""
    line = next(line for line in result.text.splitlines() if line.startswith(label))
    return re.split(r"\s{2,}", line)[1:]


def test_each_kind_of_check_passes_and_fails(agent, model):
    for check in ["contains x", "called bash", "max-steps 3"]:
        assert "Nothing has run yet" in agent.run(f"%check {check}").evalue
    model.will(call("write_file", path="my notes.txt", content="a  b\n"), "It is <b>\n  DONE 好.")
    agent.run("Write it.")

    for check in [
        "contains <b> done",
        'contains "done 好"',
        "called write_file",
        "file my notes.txt",
        "file 'my notes.txt'",
        """shell grep --quiet 'a  b' "my notes.txt" """,
        """shell "test -f 'my notes.txt'" """,
        """shell "test" -d "." """,
        "max-steps 2",
    ]:
        result = agent.run(f"%check {check}")
        assert result.status == "ok", check
        assert "✓ Passed" in result.text
        assert "<b> done" not in result.html
    for check, found in {
        "contains failed": "It is <b> DONE 好.",
        "called bash": "only write_file",
        "file out/notes.txt": "holds my notes.txt",
        "shell echo $((6 * 7)); exit 3": "42 [exit 3]",
        "max-steps 1": "took 2 steps",
    }.items():
        assert found in agent.run(f"%check {check}").evalue

    model.will(Refusal(400, '{"error": {"message": "No."}}'))
    agent.run("Again.")
    assert "grep" not in model.sent("user")[-1]
    assert "did not finish" in agent.run("%check max-steps 5").evalue


def test_a_soft_check_fails_only_when_grading_but_misuse_always_does(kernel):
    result = kernel.run("%check --soft file a.txt\n%check --soft contains x")
    assert result.status == "ok"
    assert result.text.count("Not yet") == 2
    for check, complaint in {
        "": "what to check",
        "contians x": "Did you mean contains?",
        "contains": "needs its TEXT",
        'contains " "': "needs its TEXT",
        "called a b": "one tool",
        "max-steps few": "whole number",
        "file ../a.txt": "outside the workspace",
        "file a.txt --soft": "Put it first",
    }.items():
        assert complaint in kernel.run(f"%check --soft {check}").evalue
    assert "no such file" in kernel.run("%config grading=on\n%check --soft file a.txt").evalue
    assert kernel.run("!touch a.txt\n%check --soft file a.txt").status == "ok"


def test_runs_are_concurrent_isolated_and_replayable(agent, model, start_kernel, tmp_path):
    (tmp_path / "log.txt").write_text("start\n")
    together = threading.Barrier(6, timeout=30)

    def reply(request):
        if request["messages"][-1]["role"] == "tool":
            return f"Well, <script>done</script> {KEY}"
        together.wait()
        if request["model"] == "broken":
            return Refusal(400, '{"error": {"message": "No such model."}}')
        if "Be thorough." in text_of(request["messages"][0]):
            return call("bash", command="echo more >> log.txt")
        return "Well, no."

    agent.run("Remember the walrus.")
    model.otherwise = reply
    define = "%%agent --define worker\nBe thorough."
    compare = (
        '%%compare worker lazy broken --runs 2 --check "contains well," '
        """--check 'shell test "$(wc -l < log.txt)" -eq 2'\nAdd a line."""
    )
    agent.run(define)
    result = agent.run("%record runs.jsonl\n" + compare)

    assert result.status == "ok"
    assert row(result, "Pass rate") == ["2/2 (100%)", "0/2 (0%)", "–"]
    assert row(result, "· contains well,") == ["2/2", "2/2", "–"]
    assert row(result, "Steps per run") == ["2.0", "1.0", "–"]
    assert row(result, "Tokens per run") == ["220", "110", "–"]
    for fact in ["worker#2", "echo more", "No such model.", "Cost per run", "Time per run"]:
        assert fact in result.text
        assert fact in result.html
    assert "<script>" not in result.html
    assert KEY not in result.html + result.text
    assert (tmp_path / "log.txt").read_text() == "start\n"
    assert "walrus" not in str(model.requests[1:])
    assert agent.run("%check contains OK.").status == "ok"
    model.will("Yes.")
    agent.run("%record off\nStill there?")
    assert model.sent("user") == ["Remember the walrus.", "Still there?"]

    keyless = start_kernel()
    keyless.run(define)
    replayed = keyless.run("%replay runs.jsonl --strict\n" + compare.replace(" broken", ""))
    assert row(replayed, "Pass rate") == ["2/2 (100%)", "0/2 (0%)"]
    assert row(replayed, "Model") == ["fake (replayed)", "lazy (replayed)"]


def test_a_slip_in_a_comparison_costs_nothing(agent, model, start_kernel):
    agent.run("%%agent --define careful\nTake care.")
    for line, complaint in {
        "careful carful": "Did you mean careful?",
        "careful careful": "named twice",
        "careful human": "nobody can be asked",
        "": "needs names",
        "careful --runs 0": "whole number",
        "careful fake --runs 51": "102 runs",
        'careful --check "contians x"': "Did you mean contains?",
        "careful --check contains x": "in quotes",
        'careful --check "called bsah"': "Did you mean bash?",
        'careful --check "file /etc/passwd"': "outside the workspace",
        'careful\n--check "contains x"': "on a line of its own",
    }.items():
        assert complaint in agent.run(f"%%compare {line}\nGo.").evalue
    assert "a task below" in agent.run("%compare careful\nGo.").evalue
    assert model.requests == []

    keyless = start_kernel()
    assert "neither a named agent nor a model" in keyless.run("%%compare nobody\nGo.").evalue
    assert "DEEPSEEK_API_KEY" in keyless.run("%%compare deepseek\nGo.").evalue


def test_an_interrupt_stops_every_run_and_shows_what_there_is(agent, model):
    hold = threading.Event()
    model.will("Quick.")
    model.otherwise = lambda request: Reply("Slow", hold=hold)
    sent = agent.send("%%compare fake --runs 20\nGo.")
    agent.wait(sent, until=lambda result: "1 of 20 runs done" in result.text)
    wait_until(lambda: len(model.requests) == 9)

    agent.interrupt()
    result = agent.wait(sent)
    hold.set()

    assert "interrupted" in result.evalue
    assert len(result.outputs) == 1
    assert row(result, "Pass rate") == ["1/1 (100%)"]
    assert result.text.count("not counted") == 8
    assert len(model.requests) == 9


def test_a_trace_that_is_too_large_loses_its_largest_part(agent, model):
    model.will("word " * 40_000)
    result = agent.run("%%compare fake --runs 25\nGo.")
    assert row(result, "Pass rate") == ["25/25 (100%)"]
    assert result.text.count("too large to show") == 1
    assert result.text.count("✓ Done") == 25
