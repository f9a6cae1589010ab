"""Widgets, and what code asks for between cells, in a real kernel."""

import threading

import pytest
from fake_model import KEY, Reply, call

VIEW = "application/vnd.jupyter.widget-view+json"
IMPORTS = "import asyncio, os, threading, time, ipywidgets as w"
# Starts some work once the test has made the file "go".
LATER = """
def later(work):
    def wait():
        while not os.path.exists("go"):
            time.sleep(0.01)
        os.remove("go")
        work()
    threading.Thread(target=wait).start()
"""


@pytest.fixture
def model(notebook, shared_model):
    shared_model.reset()
    return shared_model


@pytest.fixture(scope="module", autouse=True)
def _imports(notebook):
    assert notebook.run(IMPORTS + LATER).status == "ok"


def comm_of(result, model_name):
    opened = result.contents("comm_open")
    return next(c["comm_id"] for c in opened if c["data"]["state"]["_model_name"] == model_name)


def states(result):
    return [each["data"].get("state", {}) for each in result.contents("comm_msg")]


def start_move(kernel, comm, value):
    data = {"method": "update", "state": {"value": value}, "buffer_paths": []}
    return kernel.post("comm_msg", {"comm_id": comm, "data": data})


def finish(kernel, sent):
    return kernel.wait(sent, lambda result: result.idle)


def move(kernel, comm, value):
    return finish(kernel, start_move(kernel, comm, value))


def slider(kernel, callback):
    code = f"s = w.IntSlider()\ns.observe(lambda change: {callback}, 'value')\ns"
    made = kernel.run(code)
    return made, comm_of(made, "IntSliderModel")


def after_cell(kernel, work, awaited):
    """Runs a cell that leaves some work for later, and waits until that shows under it."""
    sent = kernel.send(f"later(lambda: {work})")
    kernel.wait(sent)
    (kernel.cwd / "go").touch()
    return kernel.wait(sent, awaited)


def test_a_widget_is_kept_in_step_both_ways(notebook):
    made, comm = slider(notebook, "print(change.new)")
    assert made.outputs[-1][VIEW]["model_id"] == comm
    assert made.messages[2]["metadata"]["version"].startswith("2.")
    assert move(notebook, comm, 7).printed == "7\n"
    assert states(notebook.run("s.value += 1", silent=True)) == [{"value": 8}]

    def listed(**query):
        return notebook.request("comm_info_request", **query)["comms"]

    assert listed()[comm] == {"target_name": "jupyter.widget"}
    assert not listed(target_name="another")
    assert notebook.run("s.close()").contents("comm_close")[0]["comm_id"] == comm
    assert comm not in listed()


def test_a_page_that_loads_again_gets_every_state(notebook):
    _, comm = slider(notebook, "None")
    control = {"comm_id": "control", "target_name": "jupyter.widget.control", "data": {}}
    finish(notebook, notebook.post("comm_open", control, metadata={"version": "1.0.0"}))
    asked = {"comm_id": "control", "data": {"method": "request_states"}}
    (answer,) = finish(notebook, notebook.post("comm_msg", asked)).contents("comm_msg")
    assert comm in answer["data"]["states"]
    refused = finish(notebook, notebook.post("comm_open", {"comm_id": "c", "target_name": "t"}))
    assert refused.types == ["status", "comm_close", "status"]


def test_buffers_go_both_ways_and_keys_are_masked(notebook):
    made = notebook.run("""import comm
echo = comm.create_comm(target_name="echo")
echo.on_msg(lambda m: echo.send(m["content"]["data"], m["content"]["data"], m["buffers"]))""")
    sent = {"comm_id": made.contents("comm_open")[0]["comm_id"], "data": {KEY: [KEY, None, 1]}}
    buffers = [bytes(range(256)) * 999, b"", b"\xff" + KEY.encode()]
    echoed = finish(notebook, notebook.post("comm_msg", sent, buffers=buffers)).messages[1]
    masked = {"[key hidden]": ["[key hidden]", None, 1]}
    assert echoed["content"]["data"] == echoed["metadata"] == masked
    assert [bytes(each) for each in echoed["buffers"]] == [*buffers[:2], b"\xff[key hidden]"]


def test_a_progress_bar_reaches_its_end(notebook):
    result = notebook.run("from tqdm.notebook import tqdm\nfor _ in tqdm(range(3)): pass")
    assert {"value": 3} in states(result)


def test_an_output_widget_takes_a_finished_trace(notebook, model):
    made = notebook.run("w.interact(lambda n=1: print(llm(f'Say {n}').text));")
    model.will("Two.")
    moved = move(notebook, comm_of(made, "IntSliderModel"), 2)
    start, end = (i for i, m in enumerate(moved.messages) if "msg_id" in str(m["content"]))
    assert moved.types[start + 1 : end] == ["clear_output", "display_data", "stream"]
    assert "Two." in moved.html
    assert made.updates == 0


def test_a_callback_is_traced_under_its_cell_and_replayed(notebook, model):
    made, comm = slider(notebook, "print(llm(f'Say {change.new}').text)")
    notebook.run("%record slider.jsonl")
    model.will("One.", "Two.")
    assert [move(notebook, comm, n).printed for n in (1, 2)] == ["One.\n", "Two.\n"]
    assert "Two." in made.html
    assert notebook.run("%record off\n%replay slider.jsonl --strict").status == "ok"
    asked = len(model.requests)
    assert [move(notebook, comm, n).printed for n in (1, 2, 1)] == ["One.\n", "Two.\n", "One.\n"]
    assert len(model.requests) == asked
    notebook.run("%replay off")


def test_a_callback_can_start_a_task(notebook, model):
    notebook.run("async def ask():\n await asyncio.sleep(0.1)\n print((await llm.aio('Hi')).text)")
    made, comm = slider(notebook, "asyncio.create_task(ask())")
    model.will("Later.")
    move(notebook, comm, 1)
    notebook.wait(made.messages[0]["parent_header"]["msg_id"], lambda r: "Later." in r.printed)


def test_an_interrupt_stops_a_callback_and_loses_no_message(notebook):
    _, comm = slider(notebook, "(print('in'), time.sleep(change.new))")
    sent = start_move(notebook, comm, 60)
    notebook.wait(sent, lambda result: result.printed)
    notebook.interrupt()
    finish(notebook, sent)
    cell = notebook.send("print('in'); time.sleep(60)")
    queued = start_move(notebook, comm, 0)
    notebook.wait(cell, lambda result: result.printed)
    notebook.interrupt()
    assert finish(notebook, queued).printed == "in\n"


def test_a_models_code_sends_the_page_nothing(notebook, model):
    notebook.run("page = w.HTML()\n@tool\ndef mark():\n 'Marks.'\n page.value = 'mine'")
    model.will(call("python", code="page.value = 'theirs'; w.HTML('new')"), call("mark"), "Done.")
    result = notebook.run("agent('Go')")
    assert states(result) == [{"value": "mine"}]
    assert "comm_open" not in result.types


def test_a_compared_run_changes_no_widget(notebook, model):
    notebook.run("bar = w.IntProgress()\n@tool\ndef step():\n 'Steps.'\n bar.value += 1")
    model.will(call("step"), "Done.")
    result = notebook.run("%agent --define stepper --tools step\n%%compare stepper --runs 1\nGo")
    assert result.status == "ok", result
    assert not [kind for kind in result.types if kind.startswith("comm")]
    assert notebook.run("bar.value").value == "0"


def test_a_thread_is_answered_under_the_cell_that_started_it(notebook, model):
    notebook.run("bar = w.IntProgress()\n@tool\ndef fill():\n 'Fills.'\n bar.value = 100")
    sent = notebook.send("later(lambda: print(agent('Go').answer, llm('Hi').text))")
    notebook.wait(sent)
    notebook.run("'Another cell'")
    model.will(call("fill"), "Filled.", "Hello.")
    (notebook.cwd / "go").touch()
    assert "Hello." in notebook.wait(sent, lambda r: "Filled. Hello." in r.printed).html


def test_a_call_between_cells_can_be_interrupted(notebook, model):
    notebook.run("def twice():\n try: llm('A')\n except AgentError as e: print(e, llm('B').text)")
    held = threading.Event()
    model.will(Reply("Waiting", hold=held), "Again.")
    result = after_cell(notebook, "twice()", lambda result: "Waiting" in result.html)
    notebook.interrupt()
    notebook.wait(result.messages[0]["parent_header"]["msg_id"], lambda r: "\n" in r.printed)
    held.set()
    assert result.printed == "The call was interrupted. Again.\n"


def test_the_gateway_answers_between_cells(notebook, model):
    notebook.run("%config gateway=on\nimport openai")
    model.will("Served.")
    asked = [{"role": "user", "content": "Hi"}]
    ask = f"openai.OpenAI().chat.completions.create(model='m', messages={asked})"
    work = f"print({ask}.choices[0].message.content)"
    assert "gateway" in after_cell(notebook, work, lambda r: "Served." in r.printed).html
    notebook.run("%config gateway=off")


def test_a_java_thread_is_answered_between_cells(notebook, model):
    model.will("From Java.")
    sent = notebook.send("""%%java
new Thread(() -> {
  while (!new java.io.File("go").delete()) Thread.onSpinWait();
  System.out.println(llm("Hi").text());
}).start();""")
    notebook.wait(sent)
    (notebook.cwd / "go").touch()
    assert "From Java." in notebook.wait(sent, lambda r: "From Java." in r.printed).html


def test_a_models_thread_is_not_answered_between_cells(notebook, model):
    notebook.run("def ask():\n try: llm('Hi')\n except AgentError as e: said.append(e)\nsaid = []")
    model.will(call("python", code="later(ask)"), "Done.")
    notebook.run("%agent --fresh Go")
    (notebook.cwd / "go").touch()
    assert "No cell" in notebook.run("while not said: time.sleep(0.01)\nsaid").value


def test_what_an_editor_asks(notebook):
    notebook.run("def double(n):\n    return n + n")
    asked = {"good": "double(2)", "bad": "1 / 0", "key": repr(KEY)}
    values = notebook.run("", silent=True, user_expressions=asked).reply["user_expressions"]
    assert values["good"] == {"status": "ok", "data": {"text/plain": "4"}, "metadata": {}}
    assert (values["bad"]["status"], values["bad"]["ename"]) == ("error", "ZeroDivisionError")
    assert KEY not in str(values)
    for detail in (0, 1):
        page = notebook.request("inspect_request", code="double", cursor_pos=6, detail_level=detail)
        assert ("Source" in page["data"]["text/plain"]) == bool(detail)
    found = notebook.request("complete_request", code="doub", cursor_pos=4)
    (kind,) = found["metadata"]["_jupyter_types_experimental"]
    assert (kind["text"], kind["type"], kind["start"], kind["end"]) == ("double", "function", 0, 4)


def test_rich_draws_for_a_notebook(notebook):
    assert "font-weight: bold" in notebook.run("import rich\nrich.print('[b]Hi')").html


def test_a_widget_is_closed_once_its_python_has_ended(notebook):
    made, comm = slider(notebook, "None")
    notebook.run("os._exit(1)")
    assert notebook.request("comm_info_request")["comms"] == {}
    assert "comm_close" in move(notebook, comm, 1).types
    assert "Run its cell again" in made.text
    assert notebook.run(IMPORTS + LATER + "from iagent import *").status == "ok"
