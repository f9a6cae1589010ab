"""The python tool and %%python, in a real kernel with a real Python."""

import os
import re
import shutil
import sys
import time
from pathlib import Path

import pytest
from fake_model import KEY, call
from kernel_driver import Kernel, clean_environment, wait_until

# This environment's Python has matplotlib.
PATH = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])


@pytest.fixture(scope="module")
def notebook(prefix, shared_model, tmp_path_factory):
    home = tmp_path_factory.mktemp("home")
    work = tmp_path_factory.mktemp("work")
    (work / "token.py").write_text("raise SystemExit('This is not the standard library.')")
    env = clean_environment(home) | shared_model.env | {"PATH": PATH}
    kernel = Kernel(prefix, work, home, env)
    yield kernel
    kernel.stop()


def python(kernel, code):
    result = kernel.run("%%python\n" + code)
    assert result.status == "ok", result
    return result


def shown(kernel, code):
    """The lines of the card, under its heading."""
    return [line.strip() for line in python(kernel, code).text.splitlines()[1:]]


def interrupted(kernel, code):
    sent = kernel.send(f"%%python\nprint('under way')\n{code}")
    kernel.wait(sent, until=lambda result: "under way" in result.text)
    kernel.interrupt()
    return kernel.wait(sent)


def is_still(file):
    size = file.stat().st_size
    time.sleep(0.3)
    return file.stat().st_size == size


def test_values_are_shown_as_in_a_notebook_and_the_code_is_not_repeated(notebook):
    assert shown(notebook, "name = '世界'") == ["[no output]"]
    assert shown(notebook, "print(1, end='')\nname * 2") == ["1", "'世界世界'"]
    assert shown(notebook, "len(_)") == ["4"]
    assert shown(notebook, "name;") == ["[no output]"]
    assert "name" not in python(notebook, "name").text
    code = "import pickle\nclass Point: x = 3\npickle.loads(pickle.dumps(Point())).x"
    assert shown(notebook, code) == ["3"]


def test_the_model_shares_the_interpreter_and_its_code_is_coloured(notebook, shared_model):
    python(notebook, "scores = [1, 2]")
    shared_model.will(call("python", code="import math\ntotal = sum(scores)\ntotal"), "Done.")
    result = notebook.run("Add them up.")
    assert shared_model.sent("tool")[-1] == "3"
    assert re.search(r"color:[^>]*>import</span>", result.html)
    assert shown(notebook, "total") == ["3"]


def test_all_output_comes_in_order(notebook):
    code = """import ctypes, os, sys
print('one'); print('two', file=sys.stderr); os.system('echo three; cat')
ctypes.CDLL(None).puts(b'four'); print('{"type": "done"}')
if os.fork(): os.wait(); print('five')"""
    lines = [line for line in shown(notebook, code) if "fork" not in line]
    assert lines == ["one", "two", "three", "four", '{"type": "done"}', "five"]


def test_output_is_cut_and_masked(notebook):
    result = python(notebook, f"print({KEY[:5]!r}, {KEY[5:]!r}, sep='')\n'x' * 1_000_000")
    assert KEY not in str(result.messages)
    assert "[key hidden]" in result.text
    assert len(result.text) < 20_000
    whole = notebook.cwd / re.search(r"characters cut; all is in (\S+)", result.text)[1]
    assert whole.read_text() == "[key hidden]\n" + repr("x" * 1_000_000)


def test_tracebacks_hold_only_the_users_lines(notebook):
    python(notebook, "def half(n):\n    return n / 0")
    text = python(notebook, "\ntry: half(1)\nexcept Exception: input('Name? ')").text
    assert "✕ EOFError" in text
    assert re.findall(r'File "(<\w+).*line (\d+)', text) == [("<cell", n) for n in "223"]
    assert "return n / 0" in text
    assert "Nobody can type input here" in text
    for code in ("x = 1\nx +", "x = 1\nreturn x"):
        text = python(notebook, code).text
        assert "✕ SyntaxError" in text
        assert re.findall(r'File "(<\w+).*line (\d+)', text) == [("<cell", "2")]


def test_figures_become_images(notebook):
    code = "import matplotlib.pyplot as plt\nplt.plot([1, 2])\nplt.show()\nfig = plt.figure()"
    two = python(notebook, code + "\nplt.bar([1], [2]);")
    assert two.html.count("data:image/png") == 2
    assert "MPLCONFIGDIR" not in two.text
    assert "data:image" not in python(notebook, "1").html
    assert python(notebook, "fig").html.count("data:image/png") == 1
    many = python(notebook, "for i in range(22): plt.figure(figsize=(0.1, 0.1)); plt.show()")
    assert many.html.count("data:image/png") == 20
    assert "2 more are not" in many.text


def test_workspace_modules_are_imported_anew_once_edited(notebook):
    for value in ("1", "22"):
        (notebook.cwd / "helper.py").write_text(f"VALUE = {value}")
        assert shown(notebook, "import helper\nhelper.VALUE") == [value]


def test_a_file_runs_however_it_was_saved(notebook):
    (notebook.cwd / "set up.py").write_bytes("\ufeffword = '''好\r\n'''\r\n\r\n".encode())
    assert notebook.run('%python --file "set up.py"').status == "ok"
    assert shown(notebook, "word") == ["'好\\n'"]
    assert "no such file" in notebook.run("%python --file missing.py").evalue
    assert "not both" in notebook.run("%%python --file a.py\n1").evalue
    assert "no code" in notebook.run("%%python\n").evalue


def test_variables_are_sent_when_they_change(notebook):
    notebook.run("%set city Paris")
    assert shown(notebook, "city += '!'\ncity") == ["'Paris!'"]
    assert shown(notebook, "city") == ["'Paris!'"]
    notebook.run("%set city Rome")
    assert shown(notebook, "city") == ["'Rome'"]
    python(notebook, "import os; os._exit(0)")
    assert shown(notebook, "city") == ["'Rome'"]


def test_exit_and_interrupts_keep_the_variables(notebook):
    assert "SystemExit: 3" in python(notebook, "import sys, time\nkept = 5\nsys.exit(3)").text
    assert "✓" in python(notebook, "exit()").text
    waits = ("time.sleep(100)", "import subprocess; subprocess.run(['sleep', '100'])")
    for code in ("while True: pass", "while True: print('under way')", *waits):
        result = interrupted(notebook, code)
        assert result.status == "error"
        assert "the variables are kept" in result.text
    assert shown(notebook, "kept") == ["5"]


def test_code_that_will_not_stop_is_ended(notebook):
    python(notebook, "import itertools; lost = 1")
    assert "variables are lost" in interrupted(notebook, "sum(itertools.count())").text
    assert "NameError" in python(notebook, "lost").text


@pytest.mark.parametrize(("crash", "code"), [("os._exit(7)", 7), ("ctypes.string_at(0)", 139)])
def test_a_crash_is_reported_and_python_starts_again(notebook, crash, code):
    lines = shown(notebook, f"import ctypes, os\nprint('last words')\n{crash}")
    assert lines[0] == "last words"
    assert f"exit code {code}; its variables are lost" in lines[-1]
    assert shown(notebook, "1 + 1") == ["2"]


@pytest.mark.parametrize("sandbox", ["auto", "off"])
def test_python_and_its_children_end_with_a_killed_kernel(start_kernel, tmp_path, sandbox):
    kernel = start_kernel(env={"IAGENT_SANDBOX": sandbox})
    loop = "for i in $(seq 2000); do echo >> beats; sleep 0.05; done"
    python(kernel, f"import subprocess\nsubprocess.Popen({loop!r}, shell=True);")
    wait_until((tmp_path / "beats").exists)
    kernel.process.kill()
    wait_until(lambda: is_still(tmp_path / "beats"))


def test_without_python_one_line_says_what_to_install(start_kernel, tmp_path_factory):
    programs = tmp_path_factory.mktemp("bin")
    (programs / "java").symlink_to(shutil.which("java"))
    kernel = start_kernel(env={"PATH": programs})
    [line] = shown(kernel, "1")
    assert "Install Python 3.9 or newer" in line
    assert "42" in kernel.run("%tool calculator expression=6*7").text


def test_without_a_sandbox_an_interrupt_reaches_subprocesses_too(kernel):
    kernel.run("%config sandbox=off")
    python(kernel, "import os; kept = 5")
    sent = kernel.send("%%python\nos.system('echo $((6*7)); sleep 100')")
    kernel.wait(sent, until=lambda result: "42" in result.text.split())
    kernel.interrupt()
    kernel.wait(sent)
    assert shown(kernel, "kept") == ["5"]
