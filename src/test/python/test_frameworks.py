"""Three programs of `benchmarks/run frameworks`: on Responses, on Gemini's API and by the proxy."""

import shutil

from frameworks.catalogue import PROGRAMS
from frameworks.lesson import RECORD, RECORDING, REPLAY
from shared.scripted_model import scripted_model

NAMES = ["openai-agents", "google-genai", "huggingface"]


def run_programs(kernel, first_cell):
    for cell in [first_cell, *(cell for name in NAMES for cell in PROGRAMS[name].cells)]:
        result = kernel.run(cell)
        assert result.status == "ok", result


def test_they_are_recorded_and_then_replayed_elsewhere(start_kernel, rich_python, tmp_path_factory):
    with scripted_model() as model:
        teacher = start_kernel(env=rich_python | model.env, name="iagent-python")
        # With no network, a client that misses the gateway reaches nothing.
        run_programs(teacher, f"%config network=off\n{RECORD}")
    folder = tmp_path_factory.mktemp("learner")
    shutil.copy(teacher.cwd / RECORDING, folder)
    run_programs(start_kernel(folder, rich_python, name="iagent-python"), REPLAY)
