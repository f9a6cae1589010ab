"""Load with `%python --file materials/tools/units.py`, which provides `tool`."""


@tool  # noqa: F821
def to_fahrenheit(celsius: float) -> float:
    """Converts a temperature from Celsius."""
    return round(celsius * 9 / 5 + 32, 1)
