"""The magics that need no model, and help with typing them.

What needs no process of its own is in JUnit: PlainMagicsTest.
"""

import re
from pathlib import Path

import pytest


def test_a_temporary_workspace_is_a_copy_that_goes_with_the_kernel(kernel, tmp_path):
    (tmp_path / "start").mkdir()
    (tmp_path / "start" / "a.txt").write_text("original")
    result = kernel.run("%workspace --temp --from start\n!cat a.txt; rm a.txt; echo in=$(pwd)")
    assert "original" in result.text
    assert (tmp_path / "start" / "a.txt").exists()
    folder = Path(re.search(r"in=(/\S+)", result.text)[1])
    assert folder.name in kernel.run("%workspace").text
    assert kernel.run(f"%workspace {folder}").status == "error"
    assert folder.exists()
    kernel.stop()
    assert not folder.exists()


def test_a_missing_key_is_asked_for_and_can_be_kept(kernel, start_kernel):
    nobody = kernel.run("%model deepseek")
    assert (nobody.status, nobody.prompts) == ("ok", [])
    assert "DEEPSEEK_API_KEY" in nobody.text

    asked = kernel.run("%model deepseek", answers=["sk-typed-0123456789", "y"])
    assert [prompt["password"] for prompt in asked.prompts] == [True, False]
    assert "sk-typed" not in asked.text
    later = start_kernel().run("%model").text
    assert ("deepseek/" in later, "not set" in later) == (True, False)


@pytest.mark.parametrize(
    ("typed", "completed"),
    [
        ("%no", "%note"),
        ("%%ag", "%%agent"),
        ("%note 😀\n%agent --max-s", "%note 😀\n%agent --max-steps"),
        ("%agent --tools bash,calc", "%agent --tools bash,calculator"),
        ("%tool read_f", "%tool read_file"),
        ("%tool read_file path=a o", "%tool read_file path=a offset="),
        ("%tool read_file path=sub/le", "%tool read_file path=sub/lesson.jsonl"),
        ("%replay su", "%replay sub/"),
        ("%config protocol=ch", "%config protocol=chat"),
    ],
)
def test_completion(shared_kernel, typed, completed):
    (shared_kernel.cwd / "sub").mkdir(exist_ok=True)
    (shared_kernel.cwd / "sub" / "lesson.jsonl").touch()
    reply = shared_kernel.request("complete_request", code=typed, cursor_pos=len(typed))
    assert [typed[: reply["cursor_start"]] + match for match in reply["matches"]] == [completed]


@pytest.mark.parametrize(
    ("typed", "fact"), [("%agent --as", "--fresh"), ("%tool edit_file pa", "old_str")]
)
def test_inspection(shared_kernel, typed, fact):
    reply = shared_kernel.request("inspect_request", code=typed, cursor_pos=len(typed))
    assert fact in reply["data"]["text/plain"]
