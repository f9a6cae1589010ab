"""What a replayed request takes through the gateway, over the same client's call to a bare mock."""

import subprocess
from pathlib import Path

from frameworks.environments import environment_of
from frameworks.lesson import Lesson
from shared.scripted_model import ScriptedModel

OWN_TIME = "own-time"
MOST_RATIO = 2
ROUNDS = 5
CALLS = """import openai, statistics, time
client = openai.OpenAI()
def milliseconds(number):
    messages = [{"role": "user", "content": f"Question {number}"}]
    start = time.perf_counter()
    client.chat.completions.create(model="scripted", messages=messages)
    return (time.perf_counter() - start) * 1000
median = statistics.median(map(milliseconds, range(500)))
"""
SHOW = "print(median)"


def measure(spec: Path, model: ScriptedModel) -> list[tuple[float, float]]:
    """The milliseconds of each round, replayed and bare. Each is a new process's median call."""
    environment = environment_of("openai")
    lesson = Lesson(spec, environment.variables, [CALLS, SHOW])
    recording = lesson.record(model)
    client = {"OPENAI_BASE_URL": model.url, "OPENAI_API_KEY": "none"}

    def bare() -> bytes:
        return subprocess.check_output([environment.python, "-c", CALLS + SHOW], env=client)

    return [(float(lesson.replay(recording).text), float(bare())) for _ in range(ROUNDS)]
