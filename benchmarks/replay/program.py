"""Makes COUNT different calls with the openai client, inside a vcrpy CASSETTE if one is named."""

import importlib
import sys
from contextlib import AbstractContextManager, nullcontext

import openai


def cassette(path: str) -> AbstractContextManager[object]:
    vcr = importlib.import_module("vcr")  # Only here, so that iagent is not charged for it.
    inside: AbstractContextManager[object] = vcr.use_cassette(path)
    return inside


def main() -> None:
    with cassette(sys.argv[2]) if sys.argv[2:] else nullcontext():
        client = openai.OpenAI()
        for number in range(int(sys.argv[1])):
            reply = client.chat.completions.create(
                model="scripted", messages=[{"role": "user", "content": f"Question {number}"}]
            )
            if reply.choices[0].message.content != "OK.":
                sys.exit(f"Call {number} got {reply}")


if __name__ == "__main__":
    main()
