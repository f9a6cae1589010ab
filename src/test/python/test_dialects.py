"""The providers' own clients check the form of each answer, live and then from a recording."""

import subprocess
import sys

from fake_model import Refusal, Reply, call
from kernel_driver import IAGENT, TIMEOUT, clean_environment

PROGRAM = """
import anthropic, openai
client = openai.OpenAI(_strict_response_validation=True)
ask = dict(model="m", tools=[{"type": "function", "name": "add", "parameters": {}}])
with client.responses.stream(input="1 + 2?", reasoning={"summary": "auto"}, **ask) as stream:
    first = stream.get_final_response()
thought, words, add = first.output
quoted = f"{first.id} {add.id} {add.arguments}"
result = {"type": "function_call_output", "call_id": add.call_id, "output": quoted}
second = client.responses.create(previous_response_id=first.id, input=[result], **ask)
print(thought.summary[0].text, first.output_text, second.output_text)

said = anthropic.Anthropic().messages.create(
    model="m", max_tokens=9, stop_sequences=["END"], messages=[{"role": "user", "content": "Hi"}])
print(said.content[0].text, said.stop_sequence, client.models.retrieve("gpt").id)
try:
    client.with_options(max_retries=0).responses.create(model="m", input="More")
except openai.RateLimitError as error:
    print(error.code)
"""


def test_ids_stops_and_errors_are_the_same_in_an_exact_replay(model, home, tmp_path):
    adding = Reply("Let me add.", call("add", a=1, b=2).calls, thinking="A small sum.")
    broke = Refusal(429, '{"error": {"code": "insufficient_quota"}}')
    model.will(adding, "It is 3.", "Hi.END and on", broke)
    for command, env in (("record", model.env), ("replay", {})):
        done = subprocess.run(
            [*IAGENT, command, "r.jsonl", "--", sys.executable, "-c", PROGRAM],
            env=clean_environment(home) | env,
            cwd=tmp_path,
            capture_output=True,
            encoding="utf-8",
            timeout=TIMEOUT,
        )
        printed = "A small sum. Let me add. It is 3.\nHi. END gpt\ninsufficient_quota\n"
        assert (done.stdout, done.returncode) == (printed, 0), done.stderr
