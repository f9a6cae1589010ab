"""The Java example compiles against the jar, and runs."""

import subprocess

from fake_model import call
from kernel_driver import JAR, JAVA, ROOT, TIMEOUT, clean_environment


def test_the_example_runs_its_own_tool(model, home, tmp_path):
    model.will(call("get_weather", city="Chengdu"), "No.")
    printed = subprocess.check_output(
        [JAVA, "-XX:TieredStopAtLevel=1", "-cp", JAR, ROOT / "examples" / "WeatherAgent.java"],
        cwd=tmp_path,
        env=clean_environment(home) | model.env,
        text=True,
        timeout=TIMEOUT,
    )
    assert printed.splitlines() == ['Calling get_weather {"city": "Chengdu"}', "No. (2 steps)"]
    assert model.tools_offered() == ["calculator", "get_weather"]
    assert "sunny in Chengdu" in model.sent("tool")[0]
