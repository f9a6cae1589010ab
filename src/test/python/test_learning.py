"""What a learner meets: reworded tasks, hints, Chinese, and what is typed or shown in odd forms."""

import json
import re

import pytest
from fake_model import call

TASKS = ["Add 2 and 3.\nUse the calculator.", "Now double it."]


@pytest.fixture(scope="module")
def recorded(shared_agent, shared_model):
    shared_model.will(
        call("calculator", expression="2+3"),
        "Five.",
        "Ten.",
        call("bash", command="cat log"),
        "Read.",
        "Lima.",
    )
    shared_agent.run("%record r.jsonl\n!printf 'Ran in 0.01s\\nOK' > log")
    for cell in [
        *TASKS,
        "%agent --fresh Read the log.",
        "%%python\nfrom iagent import llm\nllm('Capital of Peru?')",
    ]:
        shared_agent.run(cell)
    shared_agent.run("%record off\n%config base_url= model=")
    return shared_agent


@pytest.fixture
def lesson(recorded):
    recorded.run("%config language=\n%reset\n%replay r.jsonl")
    return recorded


def test_a_space_at_the_end_of_a_line_is_no_miss(lesson):
    assert "Five." in lesson.run("Add 2 and 3. \nUse the calculator.\u3000").text
    assert "out of order" not in lesson.run(TASKS[1]).text


def test_a_reworded_task_is_offered_the_recorded_one_and_the_lesson_goes_on(lesson):
    assert "has no reply" in lesson.run("Please sum 2 and 3.").evalue
    assert "has no reply" in lesson.run("Please sum 2 and 3.", answers=["stop"]).evalue
    result = lesson.run("Please sum 2 and 3.", answers=["what?", ""])
    assert all(word in result.prompts[0]["prompt"] for word in ("recorded", "local", "human"))
    assert (TASKS[0] in result.text, "Five." in result.text) == (True, True)
    later = lesson.run(TASKS[1]).text
    assert ("Ten." in later, "out of order" in later) == (True, False)


def test_a_reworded_task_or_request_can_be_answered_by_hand(lesson):
    assert "Mine." in lesson.run("Sum them.", answers=["human", "Mine."]).text
    assert "needs a server" in lesson.run("Sum again.", answers=["local", "n"]).evalue
    code = "%%python\n[llm('Which city rules Peru?').text for _ in 'ab']"
    result = lesson.run(code, answers=[""])
    assert (result.value, len(result.prompts)) == ("['Lima.', 'Lima.']", 1)


def test_a_time_is_no_difference_and_another_result_is_shown(lesson):
    task = "!printf 'Ran in 12.5s\\n{}' > log\n%agent --fresh Read the log."
    assert "differs" not in lesson.run(task.format("OK")).text
    assert "the model saw: …OK\n" in lesson.run(task.format("FAILED")).text
    result = lesson.run(f"%agent --fresh --step {TASKS[0]}", answers=["result 999"])
    assert "recorded for another result of `calculator`" in result.text
    assert "Next: calculator" not in result.html  # The client shows the question itself.


def test_a_header_is_whole_only_when_something_has_changed(lesson):
    lesson.run("%replay ./r.jsonl")
    shown = [lesson.run(TASKS[n], f"cell {n}").text for n in (0, 1, 0)]
    assert ["from ./r.jsonl" in text for text in shown] == [True, False, True]
    assert "fake [replayed]" in shown[1]


def test_a_hint_comes_only_with_a_failure(lesson):
    check = '%check {} --hint "Use <b>." {} file none'
    assert "Not yet: Use <b>." in lesson.run(check.format("--soft", "")).text
    assert "Use <b>." in lesson.run(check.format("", "")).evalue
    assert "Use" not in lesson.run(check.format("", "not")).text


def test_chinese_is_for_people_and_never_for_the_model_or_a_store(start_kernel, model, tmp_path):
    kept = {}
    for language, locale in {"en": "en_GB.UTF-8", "zh": "zh_CN.UTF-8"}.items():
        kernel = start_kernel(env=model.env | {"LANG": locale})
        model.will(call("nope"), call("bash", command="rm -rf a"), "Done")
        result = kernel.run(f"%record {tmp_path}/.r.jsonl\nGo.", answers=["否"])
        kept[language] = (
            re.sub(r"call_\d+", "", json.dumps(model.requests[-1])),
            (tmp_path / ".r.jsonl").read_text(),
        )
    assert kept["en"] == kept["zh"]
    assert result.prompts[0]["prompt"].startswith("允许 bash rm -rf a 吗？")
    assert all(
        label in result.text
        for label in ("第 1 步", "模型看到的内容", "✓ 完成", "会删除整个文件夹")
    )
    assert kernel.run("%nte x").evalue == "没有 %nte 这个魔法命令。你是不是想写 %note？"
    assert "记一条笔记" in kernel.run("%help note").text
    assert "倒回" in kernel.run("%help").text
    assert "Not yet" in kernel.run("%config language=en\n%check --soft file x").text


@pytest.mark.parametrize(
    ("answer", "drawn"),
    [
        ("**注意：**先保存。", "<b>注意：</b>先保存。"),
        ("先**“保存”**再说", "先<b>“保存”</b>再说"),
        ("`**注意：**先`", ">**注意：**先</code>"),
        ("So $x_1^2=4$.", r'tex2jax_process">\(x_1^2=4\)</span>.'),
        ("From $5 to $9, or $5-$9, in $HOME/$USER", ">From $5 to $9, or $5-$9, in $HOME/$USER<"),
    ],
)
def test_an_answer_is_drawn_as_it_was_meant(recorded, answer, drawn):
    assert drawn in recorded.run("%agent --fresh --model human Say it.", answers=[answer]).html


@pytest.mark.parametrize(
    ("typed", "completed"),
    [
        ("%tool read_file path=my d", "%tool read_file path='my dir/'"),
        ("%tool read_file path='my dir/'a", "%tool read_file path='my dir/a.txt'"),
        ('%replay "my dir/a', "%replay 'my dir/a.txt'"),
        ("See @my dir/", "See @'my dir/a.txt'"),
        ("看看＠lo", "看看@log"),
    ],
)
def test_tab_completes_a_path(recorded, typed, completed):
    (recorded.cwd / "my dir").mkdir(exist_ok=True)
    (recorded.cwd / "my dir/a.txt").touch()
    reply = recorded.request("complete_request", code=typed, cursor_pos=len(typed))
    assert [typed[: reply["cursor_start"]] + match for match in reply["matches"]] == [completed]


@pytest.mark.parametrize(
    "cell",
    [
        "％ｔｏｏｌ\u00a0calculator\u3000expression＝”2 + 3”",
        "%tool calculator ｛“expression”：“2+3”｝",
        "%config max_steps＝５",
        f"%agent ——max–steps ５ \u2011\u2011fresh −−tools calculator，ls {TASKS[0]}",
        "%tool read_file\u200b path=log limit=５\n!echo 5",
    ],
)
def test_arguments_from_a_chinese_keyboard_or_a_document(lesson, cell):
    result = lesson.run(cell)
    assert (result.status, "5" in result.text, "✕" in result.text) == ("ok", True, False), result


def test_an_aborted_cell_gets_no_count(recorded):
    sent = [recorded.send(cell) for cell in ("!sleep 0.3\n%check file none", "!true")]
    assert [recorded.wait(each).reply for each in sent][1] == {"status": "aborted"}
