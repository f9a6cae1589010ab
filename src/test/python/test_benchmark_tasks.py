"""The local-model benchmark's checks can both pass and fail. No model is used."""

import re
import subprocess

import pytest

from local_model import held_out, tuning
from local_model.checks import Attempt, has_number, picks, write_files

HALVES = (tuning.TASKS, held_out.TASKS)
TASKS = {task.name: task for half in HALVES for task in half}


# The tasks go by name, and verdicts by a variable, so that a failure shows no held-out task.
@pytest.mark.parametrize("name", TASKS)
def test_a_check_fails_a_bluff_and_passes_the_solution(name, tmp_path):
    task = TASKS[name]
    write_files(tmp_path, task.files)
    verdicts = [task.passes(tmp_path, task.bluff), task.passes(tmp_path, "")]
    subprocess.run(["bash", "-c", task.solution], cwd=tmp_path, check=True)
    verdicts.append(task.passes(tmp_path, task.answer))
    assert verdicts == [False, False, True]


def test_no_two_tasks_share_a_name():
    counts = [len(TASKS), sum(len(half) for half in HALVES)]
    assert counts[0] == counts[1]


def test_a_third_of_the_held_out_tasks_are_in_chinese():
    chinese = [bool(re.search("[一-鿿]", task.cells[0])) for task in held_out.TASKS]
    assert (len(chinese), sum(chinese)) == (21, 7)


def test_a_script_that_only_prints_the_result_is_not_mended(tmp_path):
    task = TASKS["mend-1"]
    write_files(tmp_path, {**task.files, "average.py": "print('Average: 82.0')"})
    assert not task.passes(tmp_path, task.answer)


def test_a_script_that_fails_has_printed_nothing(tmp_path):
    write_files(tmp_path, {"a.py": "print(1); 1 / 0"})
    assert Attempt(tmp_path, "", {}).printed("a.py") == ""


@pytest.mark.parametrize("text", ["4172", "It is 4,172.", "**4172.0**", "号码是4172。"])
def test_a_number_may_be_written_in_several_ways(text):
    assert has_number(text, 4172)


@pytest.mark.parametrize("text", ["14172", "4172.5", "4,172,000", "0.4172", "41 72"])
def test_a_part_of_a_number_is_not_it(text):
    assert not has_number(text, 4172)


def test_a_long_number_must_be_right_to_its_last_digit():
    assert not has_number(str(7**19 + 1), 7**19)


def test_a_list_of_all_the_candidates_picks_none():
    assert picks("In B.py, not a.py.", "b.py", "a.py", "c.py")
    assert not picks("a.py, b.py, c.py", "b.py", "a.py", "c.py")
