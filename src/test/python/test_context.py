"""Long conversations, and looking inside them."""

import json

from fake_model import KEY, Refusal, Reply, call

TOO_LONG = Refusal(400, '{"error": {"message": "maximum context length exceeded"}}')


def summarising(request):
    return "SUMMARY" if request["messages"][0]["content"].startswith("Summarise") else "OK."


def test_history_turns_keeps_a_window(agent, model):
    agent.run("%config history_turns=1")
    model.will("First.", call("get_current_time"))
    for task in ["One", "Two", "Three"]:
        agent.run(task)
    assert (model.sent("user"), len(model.sent("tool"))) == (["Two", "Three"], 1)
    agent.run("%config history_turns=\nFour")
    assert len(model.sent("user")) == 4


def test_old_turns_are_summarised_visibly_and_it_replays(agent, model, kernel):
    tasks = ["%agent --tools none " + word * 900 for word in ["aaa ", "bbb ", "ccc "]]
    model.otherwise = summarising
    agent.run("%config context_window=3000\n%record r.jsonl")
    results = [agent.run(task, cell_id=str(i)) for i, task in enumerate(tasks)]
    assert ["SUMMARY" in result.text for result in results] == [False, False, True]
    [sent] = model.sent("user")
    assert ("SUMMARY" in sent, "aaa" in sent, "ccc" in sent) == (True, False, True)

    kernel.run("%replay r.jsonl --strict")
    assert "SUMMARY" in [kernel.run(task) for task in tasks][-1].text
    assert "Summary " in kernel.run("%context").text

    agent.run("%agent --tools none Short", cell_id="2")
    assert "aaa" in model.sent("user")[0]


def test_an_overflow_in_mid_task_keeps_the_task_and_pairs_calls(agent, model):
    model.otherwise = summarising
    model.will(*(call("bash", command=f"seq {n}00") for n in range(1, 5)), TOO_LONG)
    assert agent.run("Count a lot").status == "ok"
    [sent] = model.sent("user")
    assert ("SUMMARY" in sent, "Count a lot" in sent) == (True, True)
    assert len(model.sent("tool")) == 1

    model.will(TOO_LONG)
    assert "too long" in agent.run("%reset\nNothing to summarise").evalue


def test_context_shows_parts_the_exact_request_and_compacts(agent, model, kernel):
    model.otherwise = summarising
    agent.run("%config context_window=10000\n%record r.jsonl\nOne")
    shown = agent.run("!echo hi\n%context").text
    assert all(part in shown for part in ["System prompt", "Tools", "History", "Direct", "Free"])

    head, _, body = agent.run("%context --raw").text.partition("\n\n")
    assert (model.url in head, "Bearer" in head, KEY in head) == (True, True, False)
    agent.run("(your next task)")
    assert json.loads(body) == model.requests[-1]

    assert "SUMMARY" in agent.run("%context --compact").text
    agent.run("Three")
    assert "One" not in json.dumps(model.sent("user"))

    kernel.run("%replay r.jsonl --strict\n%agent One\n%agent (your next task)")
    assert "SUMMARY" in kernel.run("%context --compact").text
    assert kernel.run("Three").status == "ok"


def test_max_cost_stops_a_run(agent, model):
    costly = call("get_current_time")
    costly.input_tokens = 100_000
    model.otherwise = lambda request: costly
    result = agent.run("%config model=gpt-4o max_cost=0.6\nLoop")
    assert ("max_cost" in result.evalue, len(model.requests)) == (True, 3)
    model.will(costly, Reply("Done."))
    assert "price is unknown" in agent.run("%config model=fake\nLoop").text


def test_output_grows_in_proportion_to_steps(agent, model):
    sizes = []
    for steps in (25, 100):
        model.will(*[call("calculator", expression="9^900")] * steps, "Done.")
        result = agent.run("%agent --fresh --max-steps 200 Loop")
        assert len(result.outputs) < 50
        sizes.append(len(result.html))
    assert sizes[1] < 4.2 * sizes[0]


def test_a_known_models_window_starts_a_summary(agent, model):
    agent.run("%config model=gpt-4o")
    assert "128,000" in agent.run("%context").text
    model.will(Reply("word " * 200, input_tokens=110_000), "A summary.")
    agent.run("First")
    agent.run("Second")
    assert "A summary." in model.sent("user")[0]


def test_ollamas_window_keeps_the_task_in_every_request(start_kernel, model, tmp_path):
    model.pages["/api/ps"] = {"models": [{"name": "m:latest", "context_length": 4096}]}
    (tmp_path / "a.txt").write_text("word " * 600)
    steps = iter(range(1, 7))

    def reply(request):
        tokens = len(str(request)) // 4
        if "tools" not in request:
            return Reply("The task is to read.", input_tokens=tokens)
        step = next(steps, None)
        calls = (("bash", {"command": f"cat a.txt; echo {step}"}),) if step else ()
        return Reply("" if step else "Read.", calls, input_tokens=tokens)

    model.otherwise = reply
    host = model.url.removeprefix("http://").removesuffix("/v1")
    kernel = start_kernel(env={"OLLAMA_HOST": host, "IAGENT_MODEL": "ollama/m"})
    result = kernel.run("Read it six times")
    assert "only 4,096 tokens" in result.text and "Read." in result.text
    assert "dropped" not in result.text
    assert max(len(str(request)) // 4 for request in model.requests) <= 4096
    assert "The task is to read." in model.sent("user")[0]
