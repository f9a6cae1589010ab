"""Runs the manual's examples, a page at a time and from the top, on a scripted model.

A block with no language, `python` or `java` is a cell, and one marked `sh` is a script. Each must
succeed, unless its page says here why it is not run. Other blocks are output, or files.
"""

import json
import os
import re
import shlex
import shutil
import subprocess
import sys
import textwrap
from dataclasses import dataclass, field
from pathlib import Path

import docx
import pandas as pd
import pytest
from fake_model import KEY, call
from kernel_driver import IAGENT, JAR, JAVA, ROOT, TIMEOUT
from matplotlib.figure import Figure

PAGES = [*sorted(ROOT.glob("README*.md")), *sorted(ROOT.glob("docs/*.md"))]
BLOCK = re.compile(r"(?ms)^( *)```(\w*)\n(.*?)^\1```$")
RUNNABLE = {"", "python", "java", "sh"}
BENCHMARK = "It is a benchmark."


@dataclass
class Scene:
    """What an example takes for granted, and what it must then show."""

    before: str = ""
    replies: tuple = ()
    shows: str = ""
    after: str = ""
    restarts: bool = False


@dataclass
class Page:
    """`scenes` and `not_run` name an example by some words in it."""

    kernel: str = "iagent"
    files: dict = field(default_factory=dict)
    scenes: dict = field(default_factory=dict)
    not_run: dict = field(default_factory=dict)
    env: dict = field(default_factory=dict)


def examples(page):
    blocks = BLOCK.findall(page.read_text(encoding="utf-8"))
    return [(language, textwrap.dedent(code).strip()) for _, language, code in blocks]


def quoted(page, language):
    return next(code for kind, code in examples(ROOT / page) if kind == language)


def save_pdf(path):
    figure = Figure()
    figure.text(0, 0, "Tea")
    figure.savefig(path)


def save_docx(path):
    document = docx.Document()
    document.add_paragraph("Tea")
    document.save(path)


def copy_of(source):
    return lambda path: shutil.copy(ROOT / source, path)


ASKS_THE_MODEL = """
import os, urllib.request
def test():
    body = b'{"model": "m", "messages": [{"role": "user", "content": "Hello"}]}'
    with urllib.request.urlopen(os.environ["OPENAI_BASE_URL"] + "/chat/completions", body) as reply:
        assert b"OK." in reply.read()
"""
CITY = '{"name": "Lima", "people": 1}'
TESTED = {
    "calculator.py": "",
    "test_it.py": "import unittest\nclass It(unittest.TestCase):\n  def test(self): pass",
}
THREE_STEPS = Scene(
    before="%agent --fresh What is 17 * 23?",
    replies=(call("ls"), call("calculator", expression="17*23"), "391"),
)
LOOP = Scene(replies=(call("calculator", expression="12 * 34"), "It is 408."), shows="It is 408.")
README = Page(
    "iagent-python",
    scenes={"while (reply": LOOP},
    not_run={"install/start": "first_run.py runs the first line, and CI the second."},
)
POET = "%%agent --define {} --tools none\nBe brief."
SETTING = {
    "README.md": README,
    "README.zh.md": README,
    "architecture.md": Page(not_run={"": "They are quotations, which test_docs.py checks."}),
    "cells.md": Page(
        scenes={
            "x.py": Scene(before="!echo 'print(6 * 7)' > x.py", shows="42"),
            "--resume": Scene(restarts=True),
            "%record": Scene(after="Hello"),
        },
    ),
    "classroom.md": Page(not_run={"": "They need root, or servers that CI does not install."}),
    "code.md": Page(
        "iagent-python",
        scenes={
            "while (reply": LOOP,
            "schema=City": Scene(replies=("Lima", CITY), shows="1"),
            "threading.Timer": Scene(
                after="[t.join() for t in threading.enumerate() if isinstance(t, threading.Timer)]"
            ),
            "smolagents": Scene(replies=("<code>final_answer(2 ** 20)</code>",), shows="1048576"),
        },
        env={"IAGENT_NETWORK": "off"},  # So that pip looks only at what is installed.
    ),
    "command-line.md": Page(
        files={
            "README.md": "Tea.",
            "task.txt": "Hello",
            "test_shop.py": ASKS_THE_MODEL,
        },
        scenes={
            "--json": Scene(replies=("42",), shows='"42"'),
            "iagent show": Scene(shows=".html"),
        },
        not_run={"curl": "It needs the token that a server prints, as in test_command_line.py."},
    ),
    "contributing.md": Page(not_run={"": "They build, test or quote the project."}),
    "data.md": Page(
        "iagent-python",
        files={
            "销售.xlsx": lambda path: pd.DataFrame({"city": ["Lima"], "sold": [3]}).to_excel(path),
            "report.pdf": save_pdf,
            "page.ipynb": copy_of("notebooks/01-tools-by-hand.ipynb"),
            **TESTED,
        },
        scenes={
            "%keep": Scene(replies=(call("python", code="sales.sold.sum()"), "Lima.")),
            "--schema": Scene(replies=('["Lima", "Quito", "Oslo"]',), shows="Oslo"),
        },
        env={"JPY_SESSION_NAME": "page.ipynb"},
    ),
    "forks.md": Page(
        files=TESTED,
        scenes={
            "%fork 3 --hint": THREE_STEPS,
            "%fork all": THREE_STEPS,
            "--apply": Scene(before="%fork 2"),
            "--live-from": Scene(before="%record shop.jsonl\nHello"),
        },
    ),
    "install.md": Page(not_run={"": "test_wheel.py, test_install.py and first_run.py install."}),
    "java-api.md": Page(not_run={"": "They are programs, with a test of their own below."}),
    "java.md": Page(
        "iagent-java",
        files={"target/classes/Empty.txt": "", "lib/empty.jar": b"PK\5\6" + bytes(18)},
        scenes={
            "City.class": Scene(replies=(CITY,), shows="Lima"),
            "WordUtils": Scene(shows="Hello, World"),
            "OpenAiChatModel": Scene(replies=("Lima.",), shows="Lima."),
        },
    ),
    "marks.md": Page(
        files={"replies.jsonl": copy_of("examples/assignment/source/week1/replies.jsonl")},
        scenes={
            "%check called": Scene(before="What is 17 * 23?"),
            "%%compare": Scene(
                before="%replay off\n%python hidden = [{'question': str(n)} for n in range(8)]\n"
                + POET.format("tutor")
            ),
        },
        not_run={
            "nbgrader export": "test_marks.py runs these, on work that is right and wrong.",
            "jupyter execute": "It would run the whole course, as test_tutorials.py does.",
        },
    ),
    "mcp.md": Page(
        files={".vscode/mcp.json": '{"servers": {}}'},
        not_run={"npx": "It needs a newer Node than CI has."},
    ),
    "mini-agent.md": Page(files={"~/.mini-agent/config/config.yaml": "max_steps: 5"}),
    "models.md": Page(
        files={"x.gguf": "GGUF"},
        not_run={"benchmarks/": BENCHMARK, "base_url=": "It needs a server at that address."},
    ),
    "performance.md": Page(not_run={"benchmarks/": BENCHMARK}),
    "porting.md": Page(
        "iagent-python",
        scenes={
            "import OpenAI": Scene(before="%config gateway=on", replies=("Lima.",)),
            "%record": Scene(after="from iagent import llm; llm('Hello')"),
        },
    ),
    "reference.md": Page(
        files={
            **TESTED,
            "handbook/a.md": "Tea.",
            "skills/lab-report/SKILL.md": quoted("docs/skills-and-documents.md", "markdown"),
            "setup.py": "x = 1",
            "tools.jsh": "int x = 1;",
            "pom.xml": "<project><modelVersion>4.0.0</modelVersion><groupId>a</groupId>"
            "<artifactId>b</artifactId><version>1</version></project>",
            "my-project/a.txt": "",
            "target/classes/Empty.txt": "",
            "lib/empty.jar": b"PK\5\6" + bytes(18),
        },
        scenes={
            # Else each later fork would start an interpreter for them.
            "def double": Scene(after="%tool --remove double"),
            "int twice": Scene(after="%tool --remove twice"),
            "%model human": Scene(after="%model deepseek"),
            "my-project": Scene(after="%workspace ."),
            "%record": Scene(after="Hello"),
            "%replay": Scene(after="%replay off"),
            "%%team": Scene(before=POET.format("writer") + "\n\n\n" + POET.format("editor")),
            "%check called": Scene(
                before="Write a.txt.", replies=(call("write_file", path="a.txt", content="a"),)
            ),
            "%fork 3": THREE_STEPS,
            "--apply": Scene(before="%fork 2"),
        },
        env={"IAGENT_NETWORK": "off"},
    ),
    "safety.md": Page(files={"data.csv": "a"}, scenes={"%undo": Scene(shows="data.csv")}),
    "skills-and-documents.md": Page(
        files={"handbook/library.md": "The library is open from nine."},
        scenes={
            "%knowledge add": Scene(
                replies=(call("search_knowledge", query="library"),), shows="library.md"
            )
        },
        not_run={"embedding_model=local": "It needs a live model."},
    ),
    "teaching.md": Page(
        scenes={
            "%record": Scene(after="Hello"),
            "%check": Scene(before="!echo 27 > total.txt"),
        }
    ),
    "testing.md": Page(
        "iagent-python",
        files={**TESTED, "cases.csv": "question,expected\nHow is it?,OK.\n"},
        scenes={
            "%check called": Scene(
                before="%agent Write a.txt.",
                replies=(call("write_file", path="a.txt", content="a"),),
            ),
            "careful deepseek": Scene(before=POET.format("careful")),
            "careful hasty": Scene(before=POET.format("hasty")),
            "groupby": Scene(shows="hasty"),
        },
    ),
    "tools.md": Page(
        files={"report.docx": save_docx, "old.txt": "Привет".encode("cp1251")},
        scenes={
            "hello.py": Scene(shows="Hello"),
            "report.docx": Scene(shows="Tea"),
            "old.txt": Scene(shows="Привет"),
        },
    ),
    "tracing.md": Page(
        scenes={"%runs export": Scene(before="Hello", shows="runs.json")},
        not_run={"phoenix": "CI does not install Phoenix.", "otlp_endpoint": "Nor does it run it."},
    ),
}


def write_files(files, folder, home):
    for name, content in files.items():
        path = home / name[2:] if name.startswith("~/") else folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        if callable(content):
            content(path)
        else:
            path.write_bytes(content if isinstance(content, bytes) else content.encode())


@pytest.fixture
def readers_env(model, home, rich_python):
    """The `iagent` command, a local model that is here already, and providers that are the mock."""
    stand_in = Path(__file__).with_name("stand_in_llama.py")
    for name, command in {"iagent": IAGENT, "llama-server": [sys.executable, stand_in]}.items():
        script = f'#!/bin/sh\nexec {shlex.join(map(str, command))} "$@"\n'
        write_files({f"bin/{name}": script}, home, home)
        (home / "bin" / name).chmod(0o755)
    cached = [f"Qwen/Qwen3-{size}-GGUF/Qwen3-{size}-Q4_K_M.gguf" for size in ("4B", "8B")]
    write_files(dict.fromkeys(cached, "GGUF"), home / ".cache/iagent/models", home)
    (home / ".m2").symlink_to(Path.home() / ".m2")  # So that a library is fetched only once.
    providers = ("DEEPSEEK", "OPENAI", "OLLAMA")
    return {
        "PATH": f"{home / 'bin'}{os.pathsep}{rich_python['PATH']}",
        "IAGENT_MODEL": "deepseek/fake",
        **{f"{provider}_BASE_URL": model.url for provider in providers},
        **{f"{provider}_API_KEY": KEY for provider in providers},
        "HF_ENDPOINT": model.url,
        "FAKE_MODEL": model.url,
        "STARTS": str(home / "starts"),
        "PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1",
    }


def answer(request):
    is_judge = "verdict" in json.dumps(request).lower()
    return '{"reason": "It does.", "passed": true}' if is_judge else "OK."


@pytest.mark.parametrize("path", PAGES, ids=lambda path: path.name)
def test_examples_run(path, start_kernel, jupyter_env, readers_env, model, home, tmp_path):
    page = SETTING.get(path.name, Page())
    runnable = [example for example in examples(path) if example[0] in RUNNABLE]
    for words in [*page.scenes, *page.not_run]:
        assert any(words in code for _, code in runnable), f"No example has {words}"
    wanted = [each for each in runnable if not any(words in each[1] for words in page.not_run)]
    write_files(page.files, tmp_path, home)
    model.otherwise = answer
    env = readers_env | page.env
    has_cells = any(language != "sh" for language, _ in wanted)
    kernel = start_kernel(env=env, name=page.kernel) if has_cells else None

    def run_cells(cells):
        results = [kernel.run(cell) for cell in cells.split("\n\n\n") if cell]
        assert all(result.status == "ok" for result in results), (cells, results)
        return "\n".join(result.text for result in results)

    for language, code in wanted:
        scene = next((each for words, each in page.scenes.items() if words in code), Scene())
        model.will(*scene.replies)
        if scene.restarts:
            kernel.restart()
        run_cells(scene.before)
        if language == "sh":
            shown = run_program(["bash", "-ec", code], tmp_path, jupyter_env | env)
        else:
            shown = run_cells(code)
        assert scene.shows in shown, code
        run_cells(scene.after)


def run_program(command, folder, env):
    done = subprocess.run(
        command, cwd=folder, env=env, capture_output=True, text=True, timeout=TIMEOUT, check=False
    )
    assert done.returncode == 0, (command, done.stdout, done.stderr)
    return done.stdout + done.stderr


def test_the_programs_of_the_java_api_run(jupyter_env, readers_env, model, tmp_path):
    page = examples(ROOT / "docs/java-api.md")
    task, test, tools = (code for language, code in page if language == "java")
    (tmp_path / "demo").mkdir()
    (tmp_path / "Main.java").write_text(
        "import dev.iagent.*; import java.nio.file.*; import java.util.*;\n"
        f"class Main {{ public static void main(String[] args) {{\n{task}\n{tools}\n"
        'System.out.println(agent.run("Order tea.").calls()); agent.close(); } }'
    )
    model.will("Written.")
    command = [JAVA, "-XX:TieredStopAtLevel=1", "-cp", JAR, "Main.java"]
    shown = run_program(command, tmp_path, jupyter_env | readers_env)
    assert "Written." in shown and "tea" in shown
    # CI runs that project.
    project = (ROOT / "examples/junit/src/test/java/com/example/ShopTest.java").read_text()
    assert textwrap.indent(test, "  ") in project
