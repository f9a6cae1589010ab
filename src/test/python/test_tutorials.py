"""The lessons run with no key, twice in a row, grade their exercises and are saved with outputs."""

import re
import shutil
import subprocess
import sys
import textwrap
from pathlib import Path

import nbformat
import pytest
from kernel_driver import ROOT, TIMEOUT
from lesson_solutions import ANSWERS, IN_CHINESE, TYPED

NOTEBOOKS = ROOT / "notebooks"
LEFT_BY_A_RUN = [".iagent", ".ipynb_checkpoints"]
PATHS = sorted(
    path.relative_to(NOTEBOOKS)
    for path in NOTEBOOKS.rglob("*.ipynb")
    # "downloaded" is the folder that lesson 8 talks about, and no lesson itself.
    if not {".ipynb_checkpoints", "downloaded"} & set(path.parts)
)
# By folder and number, such as "zh/01"; an extra goes by its name.
LESSONS = {re.sub(r"(?<=\d)-.*|\.ipynb", "", path.as_posix()): path for path in PATHS}
FACTS = {
    "01": ["image/svg+xml", "green apples", "Hello from the shell", "outside the workspace"],
    "02": ["def greet", "Hello, World", "limit of 1 step", "115"],
    "03": ["POST", "monday.txt", "14.45"],
    "04": ["SmolLM3", "user_preference", '"timestamp"', "colleague", "green tea"],
    "05": ["FAILED", "OK", "README.md", "Turn 4", "[project_info]"],
    "06": ["defined the tool get_weather", "小雨", "5 个字", "98.6", "FRIDAY"],
    "07": ["elements  running", "16.00", "18.02", "get_skill", "report.md [created]"],
    "08": ["outside the workspace", "those are my drafts", "Undid", "My essay"],
    "09": ["119", "840", "skipped", "should be pass", "mark >= 60"],
    "10": ["Indexed 2 documents", "Laboratory > Clothing", "图书馆 > 借书"],
    "11": ["✓ Passed", "called only read_file", "2/3 (67%)", "3/3 (100%)"],
    "extras/data-and-schemas": ["Sent back", "88.5"],
    "extras/long-conversations": ["Saved 3 turns", "Imported 1 note", "Summarised 12", "Chengdu"],
    "extras/more-teams": ["A cash box", "38.70", "router", "round 2", "10,080 minutes"],
    "12": ["Pepper", "'role': 'assistant'"],
    "13": ["'item': 'pen'", "85"],
    "14": ["height[Mount Blue]", "465"],
    "15": ["room 12", "Still wrong: None"],
    "16": ["allergic to peanuts", "recall_notes"],
    "17": ["[phone]", "(['read_file', 'bash'], '58')"],
    "18": ["(384, [", "Bicycles", "Thursday"],
    "19": ["3/4 (75%)", "4/4 (100%)", "True  wanted 12  got Not 12"],
    "20": ["17 rulers cost 85", "2 multiply → 85"],
    "21": ["NameError", "'B': 260", "The code of 1 call", "returns are paid back"],
    "22": ["City[name=Paris", "{item=pen}", "17 rulers cost 85"],
    "23": ['multiply {"a":17,"b":5}', "17 rulers cost 85", "Order[item=pen, count=12]", "of what?"],
    "24": [
        "costs 44",
        "Step 2 decided",
        "part at step 2",
        "+ Class 4B owes 61",
        "Undid",
        "Thursday 35",
    ],
    "zh/01": [
        "image/svg+xml",
        "青苹果",
        "来自命令行的问候",
        "../秘密.txt leads outside",
        "里没有 old_str",
    ],
    "zh/02": ["def greet", "你好，世界", "第 1 步", "115"],
    "zh/03": ["POST", "周一.txt", "14.45"],
    "zh/04": ["用户偏好", '"timestamp"', "colleague", "[用户信息] 用户教生物"],
    "zh/05": ["FAILED", "OK", "[项目信息]"],
    "zh/06": ["小雨", "5 个字", "98.6", "FRIDAY"],
    "zh/07": ["18.02", "get_skill", "report.md"],
    "zh/08": ["那是我的草稿", "已撤销", "我的作文"],
    "zh/09": ["119", "840", "mark >= 60"],
    "zh/10": ["实验室 > 着装", "图书馆 > 借书"],
    "zh/11": ["✓ 通过", "2/3 (67%)", "3/3 (100%)"],
    "zh/12": ["汤圆", "'role': 'assistant'"],
    "zh/13": ["'item': '铅笔'", "85"],
    "zh/14": ["height[青山]", "465"],
    "zh/15": ["12 号教室见", "None"],
    "zh/16": ["花生过敏", "recall_notes"],
    "zh/17": ["[电话]", "(['read_file', 'bash'], '58')"],
    "zh/18": ["(384, [", "周四"],
    "zh/19": ["3/4 (75%)", "4/4 (100%)"],
    "zh/20": ["一共 85 元", "2 multiply → 85"],
    "zh/21": ["NameError", "'B': 260", "全额退款"],
    "zh/22": ["City[name=西安", "{item=铅笔}", "一共 85 元"],
    "zh/23": ['multiply {"a":17,"b":5}', "一共 85 元", "Order[item=铅笔, count=12]", "20 把什么"],
    "zh/24": ["一共 44 元", "5/5", "0/5", "+ 四年级二班应付 61 元", "已撤销", "周四 35"],
    "zh/extras/data-and-schemas": ["88.5"],
    "zh/extras/long-conversations": ["成都"],
    "zh/extras/more-teams": ["钱箱", "38.70", "10,080 分钟"],
}
# The code cells to run before another try, where an answer leaves files or notes behind.
START_AGAIN = {
    "01": [0, 1],
    "03": [0, 4],
    "04": [0],
    "05": [0, 1],
    "08": [0, 6, 7, 8],
    "10": [0, 1],
    "24": [0, 10, 11],
}
# The value of the code that a lesson offers once its exercise is done.
AFTERWARDS = {"23": "20 rulers cost 100.", "zh/23": "20 把尺子一共 100 元。"}
VERDICT = re.compile(r"(?m)^(?:✓ (?:Passed|通过)|○ (?:Not yet|还差一点)[:：] ?(.*))")
WARNING = re.compile(
    r"out of order|differs from|another result|although|顺序不同|录制时不同|另一个结果"
)
MACHINE = re.compile(r"/(home|root|Users|tmp|var)/|iagent-work-|logs/\d|" + re.escape(str(ROOT)))


@pytest.fixture
def course(tmp_path):
    """A copy of notebooks/, with nothing around it."""
    ignored = shutil.ignore_patterns(*LEFT_BY_A_RUN, ".env")
    return shutil.copytree(NOTEBOOKS, tmp_path / "course", ignore=ignored)


@pytest.mark.parametrize("name", LESSONS)
def test_a_lesson_runs_and_grades_its_exercise(name, course, start_kernel, rich_python, home):
    path = course / LESSONS[name]
    notebook = read(path)
    cells = [cell for cell in notebook.cells if cell.cell_type == "code"]
    files = contents(course)
    kind = notebook.metadata.kernelspec.name
    python = {"iagent-python": rich_python, "iagent-java": {"IAGENT_PYTHON": "no-python"}}
    env = {"JPY_SESSION_NAME": path.name} | python.get(kind, {})
    if any("%maven" in cell.source for cell in cells):
        # The build's own mirrors and downloads, so that a library is fetched only once.
        (home / ".m2").symlink_to(Path.home() / ".m2")
    kernel = start_kernel(cwd=path.parent, env=env, name=kind)

    def run_all(present):
        results = [run(kernel, c, strictly(c.source), present and typed(c.source)) for c in cells]
        assert_shows_its_facts(name, "\n".join(map(said, results)))
        return results[-1]

    blank = run_all(present=None)
    if not name.startswith("zh/"):
        blank = run_all(present=True)
    if "extras/" not in name:
        hints = re.findall(r'--hint "(.*?)" ', cells[-1].source)
        assert VERDICT.findall(blank.text) == hints != []
        assert kernel.run(f"%config grading=on\n{cells[-1].source}").status == "error"
        kernel.run("%config grading=off")
        answers = ANSWERS[name[-2:]]
        assert len(answers.wrong) >= 2
        for check, answer in answers.wrong:
            given = attempt(kernel, name, cells, answer)
            assert given[:check] == [""] * (check - 1) + [hints[check - 1]], answer
        for answer in answers.right:
            assert attempt(kernel, name, cells, answer) == [""] * len(hints), answer
    if name in AFTERWARDS:
        offered = re.search(r"(?s)```java\n(.*?)```", notebook.cells[-1].source)[1]
        assert kernel.run(offered).value == AFTERWARDS[name]
    assert contents(course) == files


@pytest.mark.parametrize("name", ["24", "zh/24"])
def test_the_forks_that_a_learner_may_try_are_recorded(name, course, start_kernel):
    path = course / LESSONS[name]
    cells = [cell.source for cell in read(path).cells if cell.cell_type == "code"]
    kernel = start_kernel(cwd=path.parent)
    kernel.run(strictly(cells[0]))
    kernel.run(cells[1])

    hinted = [kernel.run(cells[5].replace("fork 2", f"fork {step}")) for step in (1, 3, 4, 5)]
    assert [VERDICT.findall(each.text) == [""] for each in hinted] == [True, False, False, False]
    assert {each.status for each in hinted} == {"ok"}

    kernel.run(cells[10])
    kernel.run(cells[11])
    offered = re.search(r"`(%fork all .+?)`", prose_of(LESSONS[name]))[1]
    assert re.findall(r"\d/5(?=  )", kernel.run(offered).text) == ["4/5", "5/5", "0/5", "0/5"]


@pytest.mark.parametrize("path", [path for path in PATHS if path.parts[0] != "zh"], ids=str)
def test_a_lesson_has_the_same_structure_in_chinese(path):
    def structure(folder):
        notebook = read(folder / path)
        cells = [
            (cell.cell_type, tags(cell), re.findall(r"(?m)^(#+ |%%?[a-z]+|def \w+)", cell.source))
            for cell in notebook.cells
        ]
        return notebook.metadata.kernelspec.name, cells

    kind, cells = structure(NOTEBOOKS / "zh")
    assert next(cell for cell in cells if cell[0] == "code")[2].pop(0) == "%config"
    assert (kind, cells) == structure(NOTEBOOKS)


@pytest.mark.parametrize("name", ["13", "zh/13"])
def test_the_quoted_java_loop_is_the_real_one(name):
    quoted = re.search(r"(?s)```java\n(.*?)```", prose_of(LESSONS[name]))[1]
    source = ROOT / "src/main/java/dev/iagent/agent/AgentLoop.java"
    assert textwrap.indent(quoted.strip(), "  ") in source.read_text(encoding="utf-8")


@pytest.mark.parametrize("name", LESSONS)
def test_a_lesson_is_saved_with_outputs_that_name_no_machine(name):
    path = NOTEBOOKS / LESSONS[name]

    assert_shows_its_facts(name, shown(read(path)))
    assert not MACHINE.search(path.read_text(encoding="utf-8"))


@pytest.mark.parametrize("name", LESSONS)
def test_a_lesson_says_what_to_notice_and_how_to_go_live(name):
    prose = prose_of(LESSONS[name])

    assert re.search(r"\*\*(Notice|注意)\*\*", prose)
    assert "%model deepseek" in prose
    assert "%model local" in prose


def test_links_stay_in_the_course_and_the_contents_list_every_lesson():
    english, chinese = NOTEBOOKS / "README.md", NOTEBOOKS / "zh/README.md"
    pages = {page: page.read_text(encoding="utf-8") for page in (english, chinese)}
    for path in PATHS:
        pages[NOTEBOOKS / path] = prose_of(path)
    links = {
        page: {(page.parent / link).resolve() for link in re.findall(r"\]\((.+?)\)", text)}
        for page, text in pages.items()
    }

    for target in set().union(*links.values()):
        assert target.exists()
        assert target.is_relative_to(NOTEBOOKS)
    assert links[english] | links[chinese] == {english, chinese, *(NOTEBOOKS / p for p in PATHS)}


def test_refresh_saves_placeholders_for_paths(course, jupyter_env):
    path = course / LESSONS["01"]
    notebook = read(path)
    for cell in notebook.cells:
        cell.get("outputs", []).clear()
    nbformat.write(notebook, path)

    refresh = [sys.executable, course / "refresh.py", path]
    subprocess.run(refresh, env=jupyter_env, check=True, timeout=TIMEOUT)

    assert "scripted in a temporary folder" in shown(read(path))
    for placeholder in ["The workspace is a temporary folder", "1 user group"]:
        assert placeholder in shown(read(path))
    assert not MACHINE.search(path.read_text(encoding="utf-8"))


def attempt(kernel, name, cells, answer):
    """Gives an answer, and returns the hint of each check, which is empty for a pass."""
    *_, place, checks = cells
    for index in START_AGAIN.get(name[-2:], []):
        run(kernel, cells[index], cells[index].source)
    for source in [answer] if isinstance(answer, str) else answer:
        for english, chinese in IN_CHINESE.items() if name.startswith("zh/") else ():
            source = source.replace(english, chinese)
        kernel.run(source, place.id, answers=typed(source))
    return VERDICT.findall(run(kernel, checks, checks.source).text)


def run(kernel, cell, source, answers=None):
    """Runs a cell as JupyterLab would. With no `answers`, nobody can be asked."""
    result = kernel.run(source, cell.id, answers=answers)
    assert result.status == ("error" if "raises-exception" in tags(cell) else "ok"), result
    assert len(result.prompts) == len(answers or ())
    return result


def assert_shows_its_facts(name, text):
    for fact in FACTS[name]:
        assert fact in text
    assert re.search(r"replayed|回放", text)
    assert not WARNING.search(text)


def strictly(source):
    return re.sub(r"(?m)^%replay \S+\.jsonl$", r"\g<0> --strict", source)


def typed(source):
    return next((answers for words, answers in TYPED.items() if words in source), None)


def said(result):
    return f"{result.text}\n{result.evalue or ''}"


def shown(notebook):
    outputs = [output for cell in notebook.cells for output in cell.get("outputs", [])]
    return "\n".join(
        each.get("evalue") or each.get("text") or each["data"]["text/plain"] for each in outputs
    )


def prose_of(path):
    cells = read(NOTEBOOKS / path).cells
    return "\n".join(cell.source for cell in cells if cell.cell_type == "markdown")


def contents(folder):
    files = (path for path in folder.rglob("*") if path.is_file())
    return {path: path.read_bytes() for path in files if ".iagent" not in path.parts}


def tags(cell):
    return cell.metadata.get("tags", [])


def read(path):
    return nbformat.read(path, as_version=4)
