"""Values and exceptions, as a model or a reader gets them."""

import enum
import traceback
from dataclasses import dataclass

import pytest

from iagent import values


@dataclass
class Point:
    x: int


class Colour(enum.Enum):
    RED = "red"


@pytest.mark.parametrize(
    ("value", "text"),
    [
        (None, ""),
        ('a "b"', 'a "b"'),
        (0, "0"),
        ({"城": [True, None]}, '{"城": [true, null]}'),
        ([Point(1), Colour.RED, {2}], '[{"x": 1}, "red", [2]]'),
        ({(1, 2): 3}, "{(1, 2): 3}"),
    ],
)
def test_a_result_is_text_or_json_or_else_its_repr(value, text):
    assert values.as_text(value) == text


def test_a_list_that_holds_itself_is_still_written():
    endless = []
    endless.append(endless)
    assert values.as_text(endless) == "[[...]]"


def test_a_table_keeps_its_columns_and_loses_its_middle_rows():
    pandas = pytest.importorskip("pandas")
    lines = values.describe(pandas.DataFrame(0, range(500), range(50))).splitlines()
    assert lines[0].split() == [str(column) for column in range(50)]
    assert len(lines) < 70
    assert lines[-1] == "[500 rows x 50 columns]"


def failure_through(*files):
    """An exception that has passed through one frame in each file, the outermost first."""
    function = None  # Calling it fails.
    for file in reversed(files):
        function = eval(compile("lambda: inner()", file, "eval"), {"inner": function})
    with pytest.raises(TypeError) as caught:
        function()
    return caught.value.with_traceback(caught.tb.tb_next)


def files_of(failure):
    return [frame.filename for frame in traceback.extract_tb(failure.__traceback__)]


@pytest.mark.parametrize(
    ("files", "kept"),
    [
        (["<iagent>", "<cell 1>", "<iagent>", "app.py"], ["<cell 1>", "app.py"]),
        (["<iagent>", "lib/asyncio/tasks.py", "<cell 1>"], ["<cell 1>"]),
        (["<cell 1>", "lib/asyncio/tasks.py"], ["<cell 1>", "lib/asyncio/tasks.py"]),
        (["<iagent>"], []),
    ],
)
def test_our_frames_and_our_plumbing_are_cut(files, kept):
    failure = failure_through(*files)
    values.without_our_frames(failure)
    assert files_of(failure) == kept


def test_causes_are_cut_too_even_in_a_circle():
    first, second = failure_through("a.py"), failure_through("<iagent>", "b.py")
    first.__cause__, second.__context__ = second, first
    values.without_our_frames(first)
    assert files_of(second) == ["b.py"]
