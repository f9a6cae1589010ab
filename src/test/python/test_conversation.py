"""The conversation follows the notebook.

What needs no process of its own is in JUnit: ConversationTest.
"""


def run_cells(kernel, *names):
    return [kernel.run(f"Task {name}", cell_id=name) for name in names][-1]


def test_a_cell_run_again_rewinds_and_a_cell_set_aside_appends(agent, model):
    run_cells(agent, "a", "b", "c", "d")
    assert "2 later turns" in agent.run("Task b, edited", cell_id="b").text
    assert model.sent("user") == ["Task a", "Task b, edited"]
    run_cells(agent, "d")
    assert model.sent("user") == ["Task a", "Task b, edited", "Task d"]
    history = agent.run("%history").text
    assert (history.count("Set aside"), history.count("Turn ")) == (3, 3)


def test_cells_with_no_id_append_and_deleted_cells_are_dropped(agent, model):
    run_cells(agent, "a", "b", "c")
    agent.run("Again", deleted=["b"])
    agent.run("Again")
    assert model.sent("user") == ["Task a", "Task c", "Again", "Again"]
