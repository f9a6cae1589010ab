"""The model, agents and tools, called from code in a real kernel."""

import json
import threading

import pytest
from fake_model import Reply, call, echo

ADD = 'def add(a: int, b: int):\n    "Adds."\n    return a + b\n'
LOOP = """messages = [{"role": "user", "content": "What is 1 + 2?"}]
while (reply := llm(messages, tools=[add])).calls:
    messages.append(reply.message)
    for c in reply.calls:
        messages.append({"role": "tool", "tool_call_id": c.id, "content": add(**c.arguments)})
reply.text"""


@pytest.fixture
def model(shared_model):
    shared_model.reset()
    shared_model.otherwise = echo
    return shared_model


@pytest.mark.parametrize(
    ("code", "cause"),
    [
        ("llm(5)", "text or a list"),
        ("llm([])", "no message"),
        ("llm(['Hi'])", "messages[0] has no role"),
        ("llm([{'role': 'tool', 'content': '1'}])", "no open call"),
        ("llm('Hi', temperature='hot')", "temperature must be a number"),
        ("llm('Hi', tools=[lambda x: x])", "<lambda>"),
        ("agent('')", "needs a task"),
        ("agent('Hi', max_step=3)", "max_steps"),
        ("agent('Hi', max_steps=0)", "whole number"),
        ("agent('Hi', name='nobody')", "no agent named"),
        ("agent('Hi', tools=[print])", "Put @tool above it"),
        ("tools.read_fil(path='a')", "read_file"),
        ("tools.read_file(file='a')", "no parameter file"),
        ("before_tool(lambda: None)", "has the form"),
    ],
)
def test_misuse_raises_and_names_the_cause(notebook, model, code, cause):
    before = len(model.requests)
    result = notebook.run(f"try: {code}\nexcept Exception as error: print(error)")
    assert cause in result.printed
    assert len(model.requests) == before


def test_a_task_from_code_is_a_task_like_any(notebook, model):
    notebook.run("%%agent --define coder --max-steps 2 --temperature 0.5 --max-tokens 7\nCode.")
    model.will(call("write_file", path="made.txt", content="1"), "Made.")
    code = "r = agent('Make it', name='coder')\nr.answer, r.steps, r.calls[0].arguments['path']"
    result = notebook.run(code)
    assert result.value == "('Made.', 2, 'made.txt')"
    assert (model.requests[-1]["temperature"], model.requests[-1]["max_tokens"]) == (0.5, 7)
    assert "Step 1/2" in result.text
    assert notebook.run("%check called write_file").status == "ok"
    notebook.run("%undo")
    assert not (notebook.cwd / "made.txt").exists()

    notebook.run("%%agent --define critic\nCarp.")
    assert notebook.run("%%team sequential critic coder --into said\nAgain.").status == "ok"
    assert model.sent("user")[0].endswith("Make it")
    assert notebook.run("said[:3]").value == "'Re:'"


def test_calls_nest_on_the_cells_own_thread_and_loop(notebook, model):
    code = """import asyncio, sqlite3
db, loop = sqlite3.connect(':memory:'), asyncio.get_running_loop()
@tool
async def ponder(topic: str):
    print('pondering')
    await asyncio.sleep(0)
    assert asyncio.get_running_loop() is loop
    return llm(topic).text + str(db.execute('select 1').fetchone())
await asyncio.sleep(0)
print('before')
agent('Think.', tools=[ponder], fresh=True).answer"""
    model.will(call("ponder", topic="tea"), "Green.", "Done.")
    result = notebook.run(code)
    notebook.run("%tool --remove ponder")
    assert (result.printed, result.value) == ("before\n", "'Done.'")
    assert model.sent("tool") == ["pondering\nGreen.(1,)"]


@pytest.mark.parametrize(
    "code",
    [
        "with ThreadPoolExecutor(4) as pool: got = list(pool.map(llm, 'abcd'))",
        "got = await asyncio.gather(*[llm.aio(q) for q in 'abcd'])",
        "got = await asyncio.gather(*[asyncio.to_thread(agent, q) for q in 'abcd'])",
    ],
)
def test_calls_run_at_once(notebook, model, code):
    all_here = threading.Barrier(4, timeout=30)
    model.otherwise = lambda request: (all_here.wait(), echo(request))[1]
    imports = "import asyncio\nfrom concurrent.futures import ThreadPoolExecutor\n"
    result = notebook.run(imports + code + "\n''.join(str(each)[-1] for each in got)")
    assert result.value == "'abcd'"


@pytest.mark.parametrize(
    "start",
    [
        "agent('Go.', fresh=True)",
        "with ThreadPoolExecutor(1) as pool: list(pool.map(agent, 'abc'))",
        "await agent.aio('Go.')",
    ],
)
@pytest.mark.parametrize("wait", ["llm('Wait.')", "while True: time.sleep(0.01)"])
def test_an_interrupt_ends_a_nest_and_keeps_the_variables(notebook, model, start, wait):
    held = threading.Event()
    model.will(call("stall"))
    model.otherwise = lambda request: Reply("stalling", hold=held)
    code = "import time\nfrom concurrent.futures import ThreadPoolExecutor\nkept = 5\n"
    code += (
        f"@tool\ndef stall():\n    print('stall' + 'ing' * ('llm' not in {wait!r}))\n    {wait}\n"
    )
    result = notebook.interrupt_at("stalling", code + start)
    held.set()
    assert result.ename == "KeyboardInterrupt"
    assert notebook.run("kept").value == "5"


def test_two_hundred_calls_can_still_be_read(notebook, model):
    result = notebook.run("for n in range(200): llm(str(n))")
    assert len(result.outputs) < 20
    assert "188 more calls" in result.text
    assert "200 steps" in result.text
    assert "Re: 199" in result.html
    assert len(result.html) < 300_000


def test_a_models_code_has_only_the_models_rights(notebook, model):
    notebook.run("@tool(approve=True)\ndef pay(): return 'paid'")
    code = """from iagent import tools, agent
from concurrent.futures import ThreadPoolExecutor
print(ThreadPoolExecutor().submit(lambda: tools.pay().text).result())
print('bash' in tools)
agent('Inner.')
agent('Inner.', until='true')"""
    model.will(call("python", code=code), "Inner done.", "Done.")
    result = notebook.run("%agent --fresh --tools python,pay Go.", answers=["no"])
    [seen] = model.sent("tool")
    assert len(result.prompts) == 1
    assert "The user refused this call.\nFalse\n" in seen
    assert "Only the user's own code" in seen
    assert {tool["function"]["name"] for tool in model.requests[-2]["tools"]} == {"python", "pay"}
    assert notebook.run("tools.pay().text", answers=[]).value == "'paid'"


def test_a_person_can_play_the_model(notebook):
    result = notebook.run("llm('Capital?', model='human').text", answers=["Lima"])
    assert result.value == "'Lima'"
    code = ADD + "add(**llm('Sum?', tools=[add], model='human').calls[0].arguments)"
    assert notebook.run(code, answers=["%tool add a=1 b=2"]).value == "3"


def test_calls_are_recorded_and_replayed_in_any_order(start_notebook, model):
    numbers = iter(range(100))
    live = start_notebook(model.env)
    live.run("%record r.jsonl\nimport time")
    model.will(call("add", a=1, b=2), "It is 3.")
    live.run(ADD + LOOP, "loop")
    model.otherwise = lambda request: str(next(numbers))
    timed = """[llm([{'role': 'user', 'content': q}, {'role': 'user', 'content': str(time.time())}],
        system=s).text for q, s in ORDER]"""
    order = [("a", "Poet"), ("a", "Critic"), ("b", "Poet")]
    live.run("[llm('Roll.').text for _ in range(3)]", "dice")
    live.run(timed.replace("ORDER", str(order)), "timed")
    assert "8" in live.run("%usage").text

    replay = start_notebook()
    replay.run("%replay r.jsonl\nimport time")
    for _ in range(2):
        nearest = replay.run(timed.replace("ORDER", str(order[::-1])), "timed")
        assert nearest.value == "['5', '4', '3']"
        assert "differs from the recording" in nearest.text
        assert replay.run("[llm('Roll.').text for _ in range(3)]", "dice").value == str(list("012"))
        exact = replay.run(ADD.replace("a + b", "a * b") + LOOP, "loop")
        assert exact.value == "'It is 3.'" and "recorded for another result" in exact.text
    assert "has no reply for this" in replay.run("llm('New.')").evalue


def test_a_cell_is_held_to_max_cost(start_notebook, tmp_path):
    lines = [{"format": "iagent-recording", "version": 1}]
    lines += [{"type": "task", "turn": 1, "agent": "(code)", "prompt": "Hi"}]
    lines += [{"type": "reply", "turn": 1, "text": "Ho", "usage": {"dollars": 0.4}}]
    (tmp_path / "r.jsonl").write_text("\n".join(map(json.dumps, lines)))
    notebook = start_notebook({"IAGENT_MAX_COST": "1"})
    for _ in range(2):
        result = notebook.run("%replay r.jsonl\nwhile True: print(llm('Hi'))")
        assert (result.printed, "max_cost" in result.evalue) == ("Ho\n" * 3, True)


def test_a_cancelled_call_stops(notebook, model):
    held = threading.Event()
    model.will(Reply("Wait.", calls=call("write_file", path="late", content="").calls, hold=held))
    result = notebook.run("import asyncio\nawait asyncio.wait_for(agent.aio('Go.'), 0.5)")
    held.set()
    assert (result.ename, "stopped" in result.text) == ("TimeoutError", True)
    assert not (notebook.cwd / "late").exists()


def test_code_is_told_of_a_reply_that_is_broken(notebook, model):
    model.will(Reply(calls=(("add", '{"a": 1,'),), finish="length"))
    code = ADD + "r = llm('Go.', tools=[add]); r.cut_short, r.calls[0].error"
    assert notebook.run(code).value.startswith("(True, 'They are not a JSON object")


def test_code_that_runs_again_starts_from_before_its_task(start_notebook, model):
    notebook = start_notebook(model.env)
    assert "variables" in notebook.run("%workspace --temp").text
    code = "import os, iagent\nprint(os.path.exists('a'))\niagent.agent('Write.');"
    for _ in range(2):
        model.will(call("write_file", path="a", content=""), "Done.")
        assert notebook.run(code, "cell").printed == "False\n"


def test_a_replayed_reply_says_that_it_was_for_another_result(start_notebook, model):
    loop = """messages = [{"role": "user", "content": "Add."}]
reply = llm(messages, tools=["calculator"])
result = {"role": "tool", "tool_call_id": reply.calls[0].id, "content": "%s"}
llm([*messages, reply.message, result])"""
    kernel = start_notebook(model.env)
    model.will(call("calculator", expression="1+2"), "It is 3.")
    kernel.run("%record r.jsonl\n" + loop % 3)
    assert "differs" not in kernel.run("%record off\n%replay r.jsonl\n" + loop % 3).text
    changed = kernel.run(loop % "banana").text
    assert "Now it is: banana" in changed and "recorded for another result" in changed


def test_a_beginners_errors_are_explained(start_notebook):
    kernel = start_notebook()
    prose = ("Write hello.py and run it.", "写一个 hello.py，然后运行它。", "x = = 1", "import a b")
    assert ["%agent" in kernel.run(code).text for code in prose] == [True, True, False, False]
    assert kernel.run("tools.nope()").text.count("no tool named nope") == 0
    failed = kernel.run('%config language=zh\nllm([{"role": "usr", "content": "a"}])')
    assert "has the role 'usr'" in failed.evalue and "没有这种角色" in failed.text
    assert "没有 nope 这个工具" in kernel.run("tools.nope()").text
