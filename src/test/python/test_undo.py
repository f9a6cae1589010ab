"""%undo and %redo, through a real kernel.

What needs no process of its own is in JUnit: UndoCellsTest.
"""

import os
import re
import resource
import subprocess
import sys

import pytest
from fake_model import call, calls
from kernel_driver import wait_until


def tree(folder):
    paths = (path for path in folder.rglob("*") if ".iagent" not in path.parts)
    return {path: (path.lstat().st_mode, path.is_file() and path.read_bytes()) for path in paths}


def test_cells_are_undone_and_redone_whole_and_git_is_untouched(kernel, tmp_path):
    subprocess.run(["git", "init", "-q", tmp_path], check=True)
    (tmp_path / "笔记.txt").write_bytes(b"one\r\n")
    (tmp_path / "image.bin").write_bytes(bytes(range(256)))
    for magic in ("undo", "redo"):
        result = kernel.run(f"%{magic}")
        assert (result.status, result.text) == ("ok", f"There is nothing to {magic}.")

    trees = [tree(tmp_path)]
    for cell in [
        "%tool write_file path=src/a.py content=x\n!echo two >> 笔记.txt\n!chmod 700 image.bin",
        "!mv image.bin src; rm 笔记.txt; mkdir -p 笔记.txt/empty; ln -s src link",
    ]:
        kernel.run(cell)
        trees.append(tree(tmp_path))
    assert trees[0] != trees[1] != trees[2]
    kernel.run("!ls")

    for magic, expected in [("undo", 1), ("undo", 0), ("redo", 1), ("redo", 2), ("undo", 1)]:
        assert "笔记.txt" in kernel.run(f"%{magic}").text
        assert tree(tmp_path) == trees[expected]

    kernel.run("!head -c 11000000 /dev/zero > big")
    assert "nothing to redo" in kernel.run("%redo").text


def test_a_second_kernels_work_stays_and_the_model_is_told(agent, model, start_kernel, tmp_path):
    other = start_kernel()
    (tmp_path / "old.txt").write_text("old")
    write = call("write_file", path="shared.txt", content="first")
    model.will(calls(write, call("bash", command="echo new > old.txt")))
    agent.run("Change things.")
    other.run("!echo second | tee shared.txt theirs.txt")

    result = agent.run("%undo")

    assert "Left alone (it has been changed since): shared.txt." in result.text
    contents = {path.name: path.read_text() for path in tmp_path.glob("*.txt")}
    assert contents == {"old.txt": "old", "shared.txt": "second\n", "theirs.txt": "second\n"}
    agent.run("What now?")
    for fact in ["%undo", "old.txt (restored)", "shared.txt"]:
        assert fact in model.sent("user")[-1]

    sent = agent.send("!touch begun; sleep 50")
    wait_until((tmp_path / "begun").exists)
    agent.interrupt()
    assert agent.wait(sent).status == "error"
    agent.run("%undo")
    assert not (tmp_path / "begun").exists()


@pytest.mark.skipif(sys.platform != "linux", reason="It limits another process's file size.")
def test_an_undo_that_fails_can_be_tried_again(kernel, tmp_path):
    content = os.urandom(2_000_000)
    (tmp_path / "a").write_bytes(content)
    kernel.run("!mv a b")
    usual = resource.prlimit(kernel.process.pid, resource.RLIMIT_FSIZE)

    resource.prlimit(kernel.process.pid, resource.RLIMIT_FSIZE, (1_000_000, usual[1]))
    assert "again" in kernel.run("%undo").text
    assert (tmp_path / "b").read_bytes() == content

    resource.prlimit(kernel.process.pid, resource.RLIMIT_FSIZE, usual)
    kernel.run("%undo")
    assert (tmp_path / "a").read_bytes() == content
    assert not (tmp_path / "b").exists()


def test_two_kernels_lose_no_edit_of_one_file(start_kernel, tmp_path):
    kernels = {name: start_kernel() for name in "ab"}
    (tmp_path / "list").write_text("".join(f"{name}{i}=no\n" for name in "ab" for i in range(40)))
    edit = "%tool edit_file path=list old_str={0}=no new_str={0}=yes"
    sent = {
        name: kernel.send("\n".join(edit.format(f"{name}{i}") for i in range(40)))
        for name, kernel in kernels.items()
    }

    assert [kernels[name].wait(sent[name]).status for name in sent] == ["ok", "ok"]
    assert (tmp_path / "list").read_text().count("yes") == 80


def test_an_autosave_during_a_command_outlasts_the_undo_and_the_kernel(kernel, tmp_path):
    (tmp_path / "essay.md").write_text("draft")
    sent = kernel.send("!touch begun; until grep -q final essay.md; do sleep 0.02; done")
    wait_until((tmp_path / "begun").exists)
    (tmp_path / "essay.md").write_text("final words")
    kernel.wait(sent)

    attic = re.search(r"30 days in `(.+)`", kernel.run("%undo").text)[1]
    kernel.run("!touch other")
    kernel.restart()
    assert "final words" in kernel.run(f"!cat {attic}/essay.md").text
