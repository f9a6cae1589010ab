"""用 `%python --file materials/tools/units.py` 加载，`tool` 由它提供。"""


@tool  # noqa: F821
def to_fahrenheit(celsius: float) -> float:
    """把摄氏温度换算成华氏温度。"""
    return round(celsius * 9 / 5 + 32, 1)
