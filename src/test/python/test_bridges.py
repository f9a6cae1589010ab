"""One set of rules for the code in cells. Each test runs in Python, and again in Java."""

import json
import threading

import pytest
from fake_model import KEY, Refusal, Reply, call, echo


@pytest.fixture
def model(shared_model):
    shared_model.reset()
    shared_model.otherwise = echo
    return shared_model


@pytest.fixture(params=["python", "java"])
def cell(request):
    """Takes the same code in both languages, and gives the cell for this run's."""
    return lambda python, java: f"%%java\n{java}" if request.param == "java" else python


@pytest.fixture
def run(notebook, cell):
    return lambda python, java, **options: notebook.run(cell(python, java), **options)


def test_a_request_holds_just_what_was_given(run, model):
    model.will("Thought: hm\nObservation: made up")
    result = run(
        """r = llm("Hi", system="Be brief.", stop="Observation:", temperature=0, max_tokens=9)
print(r.text, r.calls, r.usage.input_tokens)""",
        """var r = llm("Hi", Map.of(
    "system", "Be brief.", "stop", "Observation:", "temperature", 0, "max_tokens", 9));
System.out.println(r.text() + " " + r.calls() + " " + r.usage().inputTokens());""",
    )
    assert result.printed == "Thought: hm\n [] 100\n"
    sent = model.requests[-1]
    assert [message["content"] for message in sent["messages"]] == ["Be brief.", "Hi"]
    assert (sent["stop"], sent["temperature"], sent["max_tokens"]) == (["Observation:"], 0, 9)
    assert "tools" not in sent
    assert "What the model saw" in result.text


def test_a_loop_of_ones_own_carries_calls_and_reasoning_back(run, model):
    model.will(Reply(calls=(("add", {"a": 1, "b": 2}),), thinking="Let me add."), "It is 3.")
    result = run(
        """@tool
def add(a: int, b: int):
    "Adds."
    return a + b
messages = [{"role": "user", "content": "What is 1 + 2?"}]
while (reply := llm(messages, tools=["add"])).calls:
    messages.append(reply.message)
    for c in reply.calls:
        text = tools[c.name](**c.arguments).text
        messages.append({"role": "tool", "tool_call_id": c.id, "content": text})
print(reply.text)""",
        """@Tool("Adds.") int add(int a, int b) { return a + b; }
var messages = new ArrayList<Map<String, Object>>();
messages.add(Map.of("role", "user", "content", "What is 1 + 2?"));
Reply reply;
while (!(reply = llm(messages, Map.of("tools", List.of("add")))).calls().isEmpty()) {
  messages.add(reply.message());
  for (Call c : reply.calls()) {
    String text = tools.call(c.name(), c.arguments()).text();
    messages.add(Map.of("role", "tool", "tool_call_id", c.id(), "content", text));
  }
}
System.out.println(reply.text());""",
    )
    assert result.printed == "It is 3.\n"
    assert model.sent("tool") == ["3"]
    assert model.requests[-1]["messages"][1]["reasoning_content"] == "Let me add."
    offered = model.requests[-1]["tools"][0]["function"]
    assert offered["description"] == "Adds."
    assert offered["parameters"]["properties"] == dict.fromkeys("ab", {"type": "integer"})
    assert "2 steps · 200 tokens in" in result.text


def test_a_type_gives_an_answer_of_that_type(run, model):
    model.will('```json\n{"name": "Lima"}\n```', '{"name": 5}', '{"name": "基多"}')
    run(
        "from dataclasses import dataclass\n@dataclass\nclass City: name: str",
        "record City(String name) {}",
    )
    asked = (
        "print(llm('Peru?', schema=City).data.name)",
        'printf("%s%n", llm("Peru?", City.class).name())',
    )
    assert run(*asked).printed == "Lima\n"
    assert "does not fit" in run(*asked).evalue
    task = "agent('Ecuador?', schema=City).data.name", 'agent("Ecuador?", City.class).name()'
    assert "基多" in run(*task).value


def test_a_failed_request_raises_and_a_failed_tool_does_not(notebook, run, model):
    model.will(Refusal(400, json.dumps({"error": {"message": f"No thanks, {KEY}."}})))
    result = run("llm('Hi')", 'llm("Hi")')
    assert result.ename in ("AgentError", "AgentException")
    assert "No thanks" in result.evalue and KEY not in result.traceback
    missing = (
        "tools.read_file(path='none').ok",
        'tools.call("read_file", Map.of("path", "none")).ok()',
    )
    assert run(*missing).value.lower() == "false"
    assert (
        "max_steps" in run("agent('Hi', max_step=3)", 'agent("Hi", Map.of("max_step", 3))').evalue
    )


def test_a_key_reaches_neither_the_code_nor_the_page(notebook, run):
    (notebook.cwd / "key.txt").write_text(KEY)
    seen = run(
        f"import os\n{KEY[3:]!r} in tools.read_file(path='key.txt').text + str(os.environ)",
        '(tools.call("read_file", Map.of("path", "key.txt")).text() + System.getenv())'
        f'.contains("{KEY[3:]}")',
    )
    assert seen.value.lower() == "false"
    shown = run("display(open('key.txt').read())", 'display(Path.of("key.txt"), "text/html")')
    assert shown.contents("display_data") and KEY not in json.dumps(shown.outputs)


def test_the_sandbox_holds_and_says_so(run):
    result = run("open('/opt/outside', 'w')", 'Files.writeString(Path.of("/opt/outside"), "")')
    assert "Read-only file system" in result.evalue and "sandbox" in result.text


def test_a_tool_may_call_the_model_but_not_without_end(notebook, run, model):
    model.will(call("shout", word="hi"), "HI", "Done.")
    result = run(
        """@tool
def shout(word: str): return llm(word).text
@tool
def deeper(): return tools.deeper().text
print(agent("Go.", tools=["shout"], fresh=True).answer, tools.deeper().text)""",
        """@Tool("Shouts.") String shout(String word) { return llm(word).text(); }
@Tool("Digs.") String deeper() { return tools.call("deeper", Map.of()).text(); }
var done = agent("Go.", Map.of("tools", List.of("shout"), "fresh", true));
printf("%s %s", done.answer(), deeper())""",
    )
    assert result.printed.startswith("Done. ") and "nested more than 16 deep" in result.printed
    assert model.sent("tool") == ["HI"]


def test_calls_from_threads_run_at_once_and_apart(run, model):
    all_here = threading.Barrier(4, timeout=30)
    model.otherwise = lambda request: (all_here.wait(), echo(request))[1]
    result = run(
        """from concurrent.futures import ThreadPoolExecutor
with ThreadPoolExecutor(4) as pool:
    print(*(r.answer[-1] for r in pool.map(agent, "abcd")), end=" ")""",
        """var pool = Executors.newFixedThreadPool(4);
for (var r : Stream.of("a", "b", "c", "d").map(q -> pool.submit(() -> agent(q))).toList()) {
  printf("%s ", r.get().answer().charAt(r.get().answer().length() - 1));
}""",
    )
    assert result.printed == "a b c d "
    assert [len(request["messages"]) for request in model.requests[-4:]] == [2] * 4


@pytest.mark.parametrize(
    "wait",
    [
        ("llm('Wait.')", 'llm("Wait.");'),
        (
            "print('stall' + 'ing')\n    while True: pass",
            'printf("stall%s%n", "ing"); while (true) {}',
        ),
    ],
    ids=["request", "loop"],
)
def test_an_interrupt_ends_a_task_and_keeps_the_variables(notebook, cell, run, model, wait):
    held = threading.Event()
    model.will(call("stall"))
    model.otherwise = lambda request: Reply("stalling", hold=held)
    code = cell(
        f"kept = 5\n@tool\ndef stall():\n    {wait[0]}\nagent('Go.', fresh=True)",
        f'int kept = 5;\n@Tool("Stalls.") void stall() {{ {wait[1]} }}\n'
        'agent("Go.", Map.of("fresh", true))',
    )
    result = notebook.interrupt_at("stalling", code)
    held.set()
    assert result.status == "error"
    assert run("kept", "kept").value == "5"


def test_hooks_change_refuse_and_rewrite_an_agents_calls(notebook, run, model):
    run(
        """@before_tool
def guard(call):
    print('saw', call.name)
    if call.name == 'bash': return 'No shell.'
    if call.name == 'ls': raise ValueError('Broken.')
    call.arguments['expression'] += '+1'
@after_tool
def mark(call, result): return result.text + '!'""",
        """@BeforeTool String guard(Call call) {
  System.out.println("saw " + call.name());
  if (call.name().equals("bash")) return "No shell.";
  if (call.name().equals("ls")) throw new Error("Broken.");
  call.arguments().compute("expression", (name, old) -> old + "+1");
  return null;
}
@AfterTool String mark(Call call, Result result) { return result.text() + "!"; }""",
    )
    turn = (call("calculator", expression="1"), call("bash", command="rm -rf x"), call("ls"))
    model.will(*turn, "Done.")
    result = notebook.run("%agent --fresh Go.", answers=[])
    changed, refused, broken = model.sent("tool")
    assert (changed, "No shell." in refused, "Error: Broken." in broken) == ("2!", True, True)
    assert result.printed.startswith("saw calculator\nsaw bash\nsaw ls\n")
    assert notebook.run("tools.calculator(expression='1').text").value == "'1'"

    notebook.run("%tool --remove mark")
    run(
        "@before_tool\ndef guard(call): return 'Replaced.'",
        '@BeforeTool String guard(Call call) { return "Replaced."; }',
    )
    model.will(turn[0], "Done.")
    assert "Replaced." in notebook.run("%%compare fake other\nGo.").text
    gone = notebook.run("%tool --remove guard\n%tool --remove guard")
    assert "No cell has defined" in gone.evalue


def test_input_is_asked_for_recorded_and_replayed(notebook, run, model):
    code = (
        "print(llm(input('Name?')).text)",
        'System.out.print("Name?");\n'
        "System.out.println(llm(new Scanner(System.in).nextLine()).text());",
    )
    assert "Nobody can type input" in run(*code).evalue
    notebook.run("%record typed.jsonl")
    assert run(*code, answers=["李雷"]).printed.endswith("Re: 李雷\n")
    asked = len(model.requests)
    notebook.run("%record off\n%replay --strict typed.jsonl")
    replayed = run(*code)
    notebook.run("%replay off")
    assert replayed.printed.endswith("Re: 李雷\n") and len(model.requests) == asked


def test_a_display_keeps_its_place_and_can_be_updated(run):
    result = run(
        """from IPython.display import HTML
print("before")
shown = display(HTML("<b>old</b>"), display_id=True)
print("after")
shown.update(HTML("<b>new</b>"))""",
        """System.out.println("before");
var shown = display("<b>old</b>", "text/html");
System.out.println("after");
updateDisplay(shown, "<b>new</b>", "text/html");""",
    )
    forms = [each.get("text/html", each["text/plain"]) for each in result.outputs]
    assert forms == ["before", "<b>new</b>", "after"]
