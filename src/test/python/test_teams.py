"""Agents as tools, and teams in each mode.

What needs no process of its own is in JUnit: TeamCellsTest.
"""

import threading

import pytest
from fake_model import Reply


def define(kernel):
    for name in ["ann", "bob", "小王"]:
        kernel.run(f"%%agent --define {name}\nYou are {name}")


@pytest.fixture
def team(agent):
    define(agent)
    return agent


def who(request):
    return request["messages"][0]["content"].rpartition("You are ")[2]


def test_parallel_members_work_at_once_and_one_interrupt_stops_them_all(team, model):
    hold = threading.Event()
    model.otherwise = lambda request: Reply(f"{who(request)} began", hold=hold)
    sent = team.send("%%team parallel ann bob 小王\nGo")
    team.wait(sent, until=lambda result: result.text.count(" began") == 3)
    team.interrupt()
    assert team.wait(sent).text.count("✕ stopped") == 3
    hold.set()
    answer = team.run("%%team parallel ann bob\nGo").outputs[-2]["text/plain"]
    assert ("ann began" in answer, "bob began" in answer) == (True, True)
