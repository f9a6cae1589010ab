"""%check and %%compare.

What needs no process of its own is in JUnit: CheckAndCompareTest.
"""

import re
import threading

from fake_model import Reply
from kernel_driver import wait_until


def row(result, label):
    """The cells of one row of a comparison's table."""
    line = next(line for line in result.text.splitlines() if line.startswith(label))
    return re.split(r"\s{2,}", line)[1:]


def test_an_interrupt_stops_every_run_and_shows_what_there_is(agent, model):
    hold = threading.Event()
    model.will("Quick.")
    model.otherwise = lambda request: Reply("Slow", hold=hold)
    sent = agent.send("%%compare fake --runs 20\nGo.")
    agent.wait(sent, until=lambda result: "1 of 20 runs done" in result.text)
    wait_until(lambda: len(model.requests) == 9)

    agent.interrupt()
    result = agent.wait(sent)
    hold.set()

    assert "interrupted" in result.evalue
    assert len(result.outputs) == 1
    assert row(result, "Pass rate") == ["1/1 (100%)"]
    assert result.text.count("not counted") == 8
    assert len(model.requests) == 9
