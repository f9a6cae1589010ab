"""What a model is told of a function, with pydantic and without."""

from dataclasses import dataclass
from typing import Annotated, Literal, Optional

import pytest

from iagent import schemas


@dataclass
class City:
    name: str


@dataclass
class Tree:
    children: list["Tree"]


@pytest.fixture(params=["pydantic", "by hand"])
def either_way(request, monkeypatch):
    if request.param == "pydantic":
        pytest.importorskip("pydantic")
    else:
        monkeypatch.setattr(schemas, "_has_pydantic", lambda: False)


@pytest.fixture
def pydantic():
    return pytest.importorskip("pydantic")


def taking(hint):
    def function(value: hint): ...

    return function


@pytest.mark.parametrize(
    "section",
    [
        "Args:\n    value (int): How many,\n        at most",
        "参数：\n    value：How many, at most",
        ":param int value: How many, at most\n:rtype: int",
        "Parameters\n----------\nvalue : int\n    How many, at most",
    ],
)
def test_each_style_of_docstring_is_read(section):
    function = taking(int)
    function.__doc__ = "Counts.\n\n" + section
    assert schemas.read_docstring(function) == ("Counts.", {"value": "How many, at most"})


@pytest.mark.parametrize(
    ("hint", "schema"),
    [
        (bool, {"type": "boolean"}),
        (list[float], {"type": "array", "items": {"type": "number"}}),
        (Literal["C", "F"], {"type": "string", "enum": ["C", "F"]}),
        (Annotated[int, "How many"], {"type": "integer", "description": "How many"}),
        (Optional[str], {"type": "string"}),  # noqa: UP045
    ],
)
def test_a_hint_becomes_a_schema(either_way, hint, schema):
    assert schemas.of_parameters(taking(hint))["properties"] == {"value": schema}


def test_a_default_gives_the_type_and_may_be_left_out(either_way):
    def search(words, limit=5): ...

    assert schemas.of_parameters(search) == {
        "type": "object",
        "properties": {"words": {}, "limit": {"type": "integer", "default": 5}},
        "required": ["words"],
    }


def test_an_optional_argument_that_is_left_out_is_none(either_way):
    assert schemas.converted(taking(Optional[int]), {}) == {"value": None}  # noqa: UP045


def test_arguments_must_have_names():
    with pytest.raises(TypeError, match="numbers cannot be positional"):
        schemas.of_parameters(lambda *numbers: 0)


def test_a_class_needs_pydantic(monkeypatch):
    monkeypatch.setattr(schemas, "_has_pydantic", lambda: False)
    with pytest.raises(TypeError, match="City needs pydantic"):
        schemas.of_parameters(taking(City))


def test_a_dataclass_is_written_in_place_and_arrives_as_an_instance(pydantic):
    schema = {"type": "object", "properties": {"name": {"type": "string"}}, "required": ["name"]}
    assert schemas.of_parameters(taking(City))["properties"] == {"value": schema}
    assert schemas.converted(taking(City), {"value": {"name": "Lima"}}) == {"value": City("Lima")}


def test_a_type_that_holds_itself_keeps_its_reference(pydantic):
    schema = schemas.of_type(Tree)
    assert schema["properties"]["children"]["items"] == {"$ref": "#/$defs/Tree"}
    assert "Tree" in schema["$defs"]


def test_an_argument_that_does_not_fit_is_refused(pydantic):
    with pytest.raises(pydantic.ValidationError, match="valid integer"):
        schemas.converted(taking(int), {"value": "many"})


def test_a_type_that_json_cannot_carry_is_refused(pydantic):
    with pytest.raises(TypeError, match="JSON cannot carry that"):
        schemas.of_parameters(taking(type("Socket", (), {})))
