"""Tools from %%python and %%java cells, in a real kernel."""

import json

import pytest
from fake_model import call

PYTHON = '''%%python
@tool
async def share(total: int, among: int = 2):
    """Shares out.

    Args:
        total: 总数
    """
    return {"每人": total // among}'''
JAVA = """%%java
/** @param total 总数 */
@Tool("Shares out.")
Map<String, Integer> split(int total, Optional<Integer> among) {
  return Map.of("每人", total / among.orElse(2));
}"""


@pytest.mark.parametrize(
    ("cell", "name", "line", "crash"),
    [
        (PYTHON, "share", "line 8", "%python import os; os._exit(3)"),
        (JAVA, "split", "line 4", "%java System.exit(3)"),
    ],
    ids=["python", "java"],
)
def test_a_tools_life(shared_agent, cell, name, line, crash):
    run = shared_agent.run
    assert f"defined the tool {name}(total, among?)" in run(cell).text
    assert "总数" in run(f"%tool {name} --help").text
    assert '{"每人":4}' in run(f"%tool {name} total=8").text.replace(" ", "")
    assert line in run(f"%tool {name} total=8 among=0").text
    assert "exit code 3" in run(crash).evalue
    assert f"Run the cell that defines {name}" in run(f"%tool {name} total=8").text
    assert "replaced the tool" in run(cell.replace("每人", "each")).text
    assert "each" in run(f"%tool {name} total=8").text
    assert "providers refuse" in run(cell.replace(name, "分配")).evalue
    built_in = "glob" if name == "share" else "grep"
    assert "replaces the built-in" in run(cell.replace(name, built_in)).text
    assert "每人" in run(f"%tool {built_in} total=8").text
    assert "is back" in run(f"%tool --remove {built_in}").text


def test_a_model_defines_no_tool(shared_agent, shared_model):
    shared_model.will(call("python", code="@tool\ndef mine(): pass"), "Done.")
    assert "only the user's cells" in shared_agent.run("Define a tool.").text
    assert not {"mine", "java"} & set(shared_model.tools_offered())


def test_parameters_are_declared_in_all_the_usual_ways(notebook, shared_model):
    defined = notebook.run("""import dataclasses, enum, pandas, pydantic
from typing import Annotated, Literal, TypedDict
class Unit(enum.Enum): C = "celsius"
@dataclasses.dataclass
class Place: title: str
class Trip(pydantic.BaseModel):
    stops: list[Place] = pydantic.Field(description="In order")
    then: "Trip | None" = None
class Bag(TypedDict): kg: int
@tool
def plan(trip: Trip, unit: Unit, days: Annotated[int | None, "How long"], bags: list[Bag] = [],
         pace: Literal["slow", "fast"] = "slow", ids: list[int] = pydantic.Field([], max_length=2)):
    '''Plans.

    Parameters
    ----------
    unit : Unit
        Of the weather
    '''
    return repr((trip.stops, unit, days, bags, ids))
@tool
def add(a, b): return a + b
@tool
def scores(): return pandas.Series({"Ada": 3})""")
    assert defined.status == "ok", defined
    given = {"trip": {"stops": [{"title": "Lima"}]}, "unit": "celsius"}
    shared_model.will(
        call("plan", **given, days="5", bags=[{"kg": "2"}], ids=["9"]),
        call("plan", **given, pace="quick"),
        call("plan", **given, ids=[1, 2, 3]),
        call("scores"),
        "Done.",
    )
    notebook.run("%agent --tools plan,scores Go.")
    fitted, choice, too_many, series = shared_model.sent("tool")
    assert fitted == "([Place(title='Lima')], <Unit.C: 'celsius'>, 5, [{'kg': 2}], [9])"
    assert '"slow", "fast"' in choice
    assert "at most 2" in too_many
    assert "Ada" in series
    schema = json.dumps(shared_model.requests[-1]["tools"][0])
    assert all(meaning in schema for meaning in ("In order", "How long", "Of the weather"))
    assert notebook.run("%tool add a=1 b=2").text.endswith(" 3")
    assert notebook.run('%tool add a="1" b="2"').text.endswith(" 12")
