"""Python cells and the python tool, in a real kernel with a real Python."""

import json
import os
import re
import shutil
import time
import venv

import psutil
import pytest
from fake_model import KEY, call
from kernel_driver import run_jar, wait_until

UNDER_WAY = "print('under way')\n"


def is_still(file):
    size = file.stat().st_size
    time.sleep(0.3)
    return file.stat().st_size == size


def for_the_model(notebook, model, code):
    model.will(call("python", code=code), "Done.")
    result = notebook.run("%agent --fresh Run it.")
    return model.sent("tool")[-1], result


def complete(kernel, code):
    found = kernel.request("complete_request", code=code, cursor_pos=len(code))
    return [code[: found["cursor_start"]] + match for match in found["matches"]]


def test_outputs_are_jupyters_own_and_in_order(notebook):
    code = """import ctypes, os, sys
print('one'); print('two', file=sys.stderr); _ = os.system('echo three; cat')
ctypes.CDLL(None).puts(b'four'); display({'type': 'done'})
if os.fork(): os.wait(); print('five')
else: os._exit(0)
'世界'"""
    result = notebook.run(code)
    assert result.text == "one\ntwo\nthree\nfour\n{'type': 'done'}\nfive\n'世界'"
    assert [c["text"] for c in result.contents("stream") if c["name"] == "stderr"] == ["two\n"]
    count = result.reply["execution_count"]
    assert result.contents("execute_result")[0]["execution_count"] == count
    assert notebook.run(f"Out[{count}], In[{count}][:6]").value == "('世界', 'import')"
    assert not notebook.run("1;").outputs


def test_rich_values_updates_and_nulls_arrive_whole(notebook):
    code = """import pandas as pd
from IPython.display import clear_output
handle = display('old', display_id=True); handle.update('new'); clear_output(wait=True)
display({'application/json': {'axis': None, 'n': [1, 2.5, float('nan')]}}, raw=True)
pd.DataFrame({'分数': [1]})"""
    result = notebook.run(code)
    updated, chart, table = result.outputs
    assert updated["text/plain"] == "'new'"
    assert json.dumps(chart["application/json"]) == '{"axis": null, "n": [1, 2.5, null]}'
    assert "<th>分数</th>" in table["text/html"]
    assert result.contents("clear_output") == [{"wait": True}]


def test_an_exception_is_the_cells_error_with_only_the_users_lines(notebook):
    notebook.run("def half(n):\n    return n / 0")
    result = notebook.run("%set a 1\ntry: half(1)\nexcept Exception: input('Name? ')")
    assert (result.ename, len(result.contents("error"))) == ("EOFError", 1)
    assert re.findall(r"Cell In\[\d+\], line (\d+)", result.traceback) == ["2", "2", "3"]
    assert "iagent" not in result.traceback
    failed = notebook.run("assert 1 == 2, 'not yet'")
    assert (failed.ename, failed.evalue) == ("AssertionError", "not yet")
    assert notebook.run("x +").ename == "SyntaxError"
    assert notebook.run("%nonsense").ename == "UsageError"
    assert notebook.run("raise SystemExit(3)").ename == "SystemExit"
    assert notebook.run("exit()").status == "ok"
    assert notebook.run("%tool python code=1/0").status == "ok"


def test_input_is_asked_for(notebook):
    code = "import getpass\ninput('Name? '), getpass.getpass()"
    result = notebook.run(code, answers=["艾达", "pw"])
    assert result.value == "('艾达', 'pw')"
    assert [asked["password"] for asked in result.prompts] == [False, True]


def test_await_tasks_and_asyncio_run_all_work(notebook):
    notebook.run("import asyncio\nasync def later(): await asyncio.sleep(0.01); return 7")
    assert notebook.run("await later()").value == "7"
    assert notebook.run("asyncio.run(later())").value == "7"
    notebook.run("task = asyncio.create_task(later())")
    wait_until(lambda: notebook.run("task.done()").value == "True")


def test_magics_are_ours_or_ipythons(notebook, shared_model):
    shared_model.will("A", "B")
    code = "for n in (1, 2):\n    %agent --fresh --into said Hi\n    print(said, end='')"
    assert notebook.run(code).printed == "AB"
    assert notebook.run("%set city Rome\nlines = !echo {city}\nlines").value == "['Rome']"
    assert "Wall time" in notebook.run("%%time\npass").printed
    assert "max_steps" in notebook.run("%config max_steps").text
    [page] = notebook.run("llm?").reply["payload"]
    assert "one request" in page["data"]["text/plain"]
    notebook.run("%reset -f")
    assert notebook.run("lines").ename == "NameError"
    notebook.run("from iagent import *")


def test_tab_and_shift_tab(notebook):
    notebook.run("word = '𝒳'")
    assert complete(notebook, "'𝒳'; word.upp") == ["'𝒳'; word.upper"]
    assert complete(notebook, "%%python\nword.upp") == ["%%python\nword.upper"]
    assert "tools.read_file" in complete(notebook, "tools.rea")
    assert {"%team", "%time"} <= set(complete(notebook, "%t"))
    assert complete(notebook, "%agent --max-s") == ["%agent --max-steps"]
    found = notebook.request("inspect_request", code="llm(", cursor_pos=4, detail_level=0)
    assert "max_tokens" in found["data"]["text/plain"]
    assert notebook.request("is_complete_request", code="if 1:")["status"] == "incomplete"


def test_plots_are_shown_inline(notebook):
    code = "import matplotlib.pyplot as plt\nplt.plot([1, 2])\nplt.show()\nplt.bar([1], [2]);"
    assert ["image/png" in output for output in notebook.run(code).outputs] == [True, True]
    svg = "%matplotlib inline\n%config InlineBackend.figure_format = 'svg'\nplt.plot([1]);"
    assert ["image/svg+xml" in output for output in notebook.run(svg).outputs] == [True]
    assert not notebook.run("pass").outputs


def test_the_model_shares_the_interpreter_and_sees_what_a_person_would(notebook, shared_model):
    notebook.run("import pandas as pd\nwide = pd.DataFrame({f'c{n}': [n] for n in range(40)})")
    seen, result = for_the_model(notebook, shared_model, "import math\ntotal = 3\nwide")
    assert "c20" in seen
    assert re.search(r"color:[^>]*>import</span>", result.html)
    assert notebook.run("total").value == "3"

    plots = "import matplotlib.pyplot as plt\nfor i in range(22): plt.figure(figsize=(.1, .1))"
    seen, result = for_the_model(notebook, shared_model, plots)
    assert "2 more are not" in seen
    assert result.html.count("data:image/png") == 20
    assert not re.search(r"<details(?:(?!</details>).)*data:image", result.html, re.S)

    seen, _ = for_the_model(notebook, shared_model, "x = 1\ninput()")
    assert re.findall(r'File "(<\w+).*line (\d+)', seen) == [("<cell", "2")]


def test_keys_are_masked_and_a_tools_output_is_cut(notebook):
    parts = f"{KEY[:5]!r}, {KEY[5:]!r}"
    result = notebook.run(f"print({parts}, sep=''); k = ''.join([{parts}]); display(k); int(k)")
    assert KEY not in str(result.messages) + str(result.reply)
    assert result.text.count("[key hidden]") == 2

    result = notebook.run("%tool python code=\"'x' * 1_000_000\"")
    assert len(result.text) < 20_000
    whole = notebook.cwd / re.search(r"characters cut; all is in (\S+)", result.text)[1]
    assert whole.read_text() == repr("x" * 1_000_000)


def test_many_lines_come_whole_in_few_messages(notebook):
    result = notebook.run("import sys\nfor n in range(30_000): print(n, file=sys.stdout)")
    assert result.printed.split() == [str(n) for n in range(30_000)]
    assert len(result.messages) < 500


def test_ipythons_history_has_what_a_cell_printed(notebook):
    count = notebook.run("print('For', 'export')").reply["execution_count"]
    kept = notebook.run(f"get_ipython().history_manager.outputs[{count}][0].bundle")
    assert kept.value == "{'stream': ['For export\\n']}"


def test_python_starts_with_the_kernel_and_runs_no_file_of_the_folder(
    start_kernel, rich_python, tmp_path
):
    for name in ("IPython", "traitlets", "sitecustomize"):
        (tmp_path / f"{name}.py").write_text("open('ran', 'w')")
    kernel = start_kernel(env=rich_python, name="iagent-python")
    process = psutil.Process(kernel.process.pid)
    wait_until(lambda: any("python" in each.name() for each in process.children(recursive=True)))
    assert kernel.run("type(get_ipython()).__name__").value == "'ZMQInteractiveShell'"
    assert not (tmp_path / "ran").exists()


def test_imports_and_reloading_are_pythons_own(start_notebook, tmp_path):
    kernel = start_notebook()

    def after_edit(value, code):
        (tmp_path / "helper.py").write_text(f"def value(): return {value}")
        os.utime(tmp_path / "helper.py", (time.time() + value,) * 2)
        return kernel.run(code).value

    assert after_edit(1, "import helper; helper.value()") == "1"
    assert after_edit(2, "import helper; helper.value()") == "1"
    kernel.run("%load_ext autoreload\n%autoreload 2")
    assert after_edit(3, "helper.value()") == "3"


def test_a_file_runs_however_it_was_saved(notebook):
    file = notebook.cwd / "set up.py"
    file.write_bytes("\ufeffword = '''好\r\n''', __file__\r\n\r\n".encode())
    assert notebook.run('%python --file "set up.py"').status == "ok"
    assert notebook.run("print(*word)").printed == f"好\n {file}\n"
    assert "no such file" in notebook.run("%python --file missing.py").evalue
    assert "not both" in notebook.run("%%python --file a.py\n1").evalue
    assert "no code" in notebook.run("%%python\n").evalue


def test_a_variable_has_its_latest_value(notebook):
    notebook.run("%set city Paris")
    assert notebook.run("city += '!'\ncity").value == "'Paris!'"
    assert notebook.run("city").value == "'Paris!'"
    assert notebook.run("%set city Paris\ncity").value == "'Paris'"
    assert notebook.run("%tool --into city calculator expression=6*7\ncity").value == "'42'"
    assert "not set" in notebook.run("%tool --into city read_file path=none").evalue


def test_interrupts_keep_the_variables(notebook):
    notebook.run("import asyncio, subprocess, time\nkept = 5")
    waits = ("time.sleep(100)", "subprocess.run(['sleep', '100'])", "await asyncio.sleep(100)")
    for code in ("while True: pass", "while True: display('x' * 99_999)", *waits):
        result = notebook.interrupt_at("under way", UNDER_WAY + code)
        assert result.ename == "KeyboardInterrupt"
    assert notebook.run("await asyncio.sleep(0); kept").value == "5"


@pytest.mark.parametrize("sleep", ["time.sleep", "await asyncio.sleep"])
def test_one_interrupt_lets_a_clean_up_finish(notebook, sleep):
    code = f"""import asyncio, time
try:
    {UNDER_WAY.strip()}
    {sleep}(100)
finally:
    {sleep}(0.8)
    tools.write_file(path='saved', content={sleep!r})"""
    result = notebook.interrupt_at("under way", code)
    assert (result.ename, (notebook.cwd / "saved").read_text()) == ("KeyboardInterrupt", sleep)
    assert "A second interrupt" in result.text
    assert "await" in sleep or "100" in result.traceback


def test_code_may_catch_an_interrupt(notebook):
    code = f"try:\n    {UNDER_WAY}\n    while True: pass\nexcept KeyboardInterrupt: pass\n7"
    assert notebook.interrupt_at("under way", code).value == "7"


def test_only_a_second_interrupt_ends_code_that_will_not_stop(notebook):
    notebook.run("import itertools; lost = 1")
    sent = notebook.send(UNDER_WAY + "sum(itertools.count())")
    for sign in ("under way", "A second interrupt ends it"):
        notebook.wait(sent, until=lambda result, sign=sign: sign in result.text)
        notebook.interrupt()
    assert "was ended" in notebook.wait(sent).text
    assert notebook.run("lost").ename == "NameError"


def test_a_required_parameter_may_be_null(notebook):
    schema = {"properties": {"n": {"type": ["integer", "null"]}}, "required": ["n"]}
    notebook.run(f"@tool(schema={schema | {'type': 'object'}})\ndef given(n): return repr(n)")
    assert notebook.run('%tool given {"n": null}').text.endswith("None")


def test_cells_run_on_the_environment_that_holds_the_kernel(start_kernel, tmp_path):
    venv.create(tmp_path / "env", symlinks=True)
    assert run_jar("install", "--no-archive", "--prefix", tmp_path / "env").returncode == 0
    kernel = start_kernel(prefix=tmp_path / "env")
    code = "import sys; print(sys.prefix)"

    assert kernel.run(f"%%python\n{code}").printed == f"{tmp_path / 'env'}\n"
    assert kernel.run(f"!python3 -c '{code}'").text.endswith(str(tmp_path / "env"))


@pytest.mark.parametrize(("crash", "code"), [("os._exit(7)", 7), ("ctypes.string_at(0)", 139)])
def test_a_crash_is_reported_and_python_starts_again(notebook, crash, code):
    result = notebook.run(f"%set city Rome\nimport ctypes, os\nprint('last words')\n{crash}")
    assert result.printed.startswith("last words")
    assert f"exit code {code}; its variables are lost" in result.evalue
    assert notebook.run("city").value == "'Rome'"


@pytest.mark.parametrize("sandbox", ["auto", "off"])
def test_python_and_its_children_end_with_a_killed_kernel(start_kernel, tmp_path, sandbox):
    kernel = start_kernel(env={"IAGENT_SANDBOX": sandbox})
    loop = "for i in $(seq 2000); do echo >> beats; sleep 0.05; done"
    kernel.run(f"%%tool python\nimport subprocess\nsubprocess.Popen({loop!r}, shell=True);")
    wait_until((tmp_path / "beats").exists)
    kernel.process.kill()
    wait_until(lambda: is_still(tmp_path / "beats"))


def test_without_python_one_line_says_what_to_install(start_kernel, tmp_path_factory):
    programs = tmp_path_factory.mktemp("bin")
    (programs / "java").symlink_to(shutil.which("java"))
    kernel = start_kernel(env={"PATH": programs})
    assert "Install Python 3.9 or newer" in kernel.run("%python 1").evalue
    assert "42" in kernel.run("%tool calculator expression=6*7").text


def test_a_python_with_no_ipython_still_runs_cells_and_tools(start_kernel, model, tmp_path_factory):
    bare = tmp_path_factory.mktemp("bare")
    venv.create(bare, symlinks=True)
    kernel = start_kernel(env=model.env, name="iagent-python")
    assert kernel.request("kernel_info_request")["language_info"]["name"] == "python"
    kernel.run(f"%config python={bare} sandbox=off")

    first = kernel.run("import os, iagent\nprint(iagent.llm('Hi'))\n6 * 7")
    assert (first.printed, first.value) == ("OK.\n", "42")
    assert "%pip install ipython" in first.text
    second = kernel.run("@tool\ndef twice(n: int | None): return 2 * n\nassert 1 == 2")
    assert second.ename == "AssertionError"
    assert "IPython" not in second.text
    assert "10" in kernel.run("%tool twice n=5").text
    stopped = kernel.interrupt_at("42", "os.system('echo $((6*7)); sleep 100')")
    assert "variables are lost" not in stopped.text

    assert "no such program" in kernel.run("%config python=nowhere/python\n1").evalue
