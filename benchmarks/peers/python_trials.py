"""Python cells in iagent-python beside ipykernel, on the same Python and IPython."""

from itertools import pairwise
from statistics import median

from peers.contest import IAGENT, IPYKERNEL, Contestant, Figures, Trial
from shared.kernels import KernelFailure

CELLS = 300
CALLS = 500
LINES = 100_000
ASK = {
    IAGENT: "from iagent import llm as ask",
    IPYKERNEL: """import openai
client = openai.OpenAI(base_url={url!r}, api_key="none")
ask = lambda text: client.chat.completions.create(
    model="scripted", messages=[dict(role="user", content=text)])""",
}


def first_cell(contestant: Contestant) -> Figures:
    """From spawning the process to the end of a cell that sets a variable."""
    with contestant.speaking("python").start() as kernel:
        return {"python-start": (kernel.run("x = 1").ended - kernel.spawned) * 1000}


def python_cells(contestant: Contestant) -> Figures:
    """The median of 300 such cells; then one that prints 100,000 lines, until all have come."""
    with contestant.speaking("python").start() as kernel:
        seconds = [kernel.run("x = 1").seconds for _ in range(CELLS)]
        printing = kernel.run(f"for n in range({LINES}): print(n)")
    if sum(output["text"].count("\n") for output in printing.outputs) != LINES:
        raise KernelFailure("Some of the printed lines did not arrive.")
    return {"python-cell": median(seconds) * 1000, "print": printing.seconds * 1000}


def model_calls(contestant: Contestant) -> Figures:
    """A cell of 500 calls, after one that warms up. A call's own time lasts from one reply's last
    byte to the next request's; the figure is the median, and a detail gives the whole cell's mean.

    iagent streams each reply and draws its trace. ipykernel uses the openai client, unstreamed.
    """
    with contestant.speaking("python").start() as kernel:
        kernel.run(ASK[contestant.name].format(url=contestant.model.url) + "\nask('Hi');")
        contestant.model.take_exchanges()
        seconds = kernel.run(f"for n in range({CALLS}): ask(str(n))").seconds
    exchanges = contestant.model.take_exchanges()
    if len(exchanges) != CALLS:
        raise KernelFailure(f"The model was asked {len(exchanges)} times.")
    held = sum(each.left - each.arrived - each.waited for each in exchanges)
    own = [later.arrived + later.waited - each.left for each, later in pairwise(exchanges)]
    return {"llm": median(own) * 1000, "llm: mean, ms": (seconds - held) / CALLS * 1000}


FIRST_CELL = Trial(first_cell, (IAGENT, IPYKERNEL), rounds=10)
PYTHON_CELLS = Trial(python_cells, (IAGENT, IPYKERNEL), rounds=3)
MODEL_CALLS = Trial(model_calls, (IAGENT, IPYKERNEL), rounds=5)
