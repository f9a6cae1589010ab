"""How fast the kernel's server reads and writes, beside a llama-server with the same file.

Both are timed by the client: reading until the first token, and writing from it to the last.
"""

import json
import os
import socket
import subprocess
import tempfile
import time
import uuid
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from statistics import median
from typing import NamedTuple

from local_model.contender import NO_THINKING, TEMPERATURE, TOP_P
from local_model.scores import Musts
from local_model.server import Server
from shared.kernels import KernelFailure
from shared.tables import spread, table

ROUNDS = 3
REPLY_TOKENS = 64
LEAST_RATIO = 0.9
SETTING = " ".join(f"On day {day} the ship sailed past another island." for day in range(1, 25))


class Speed(NamedTuple):
    """In tokens a second."""

    written: float
    read: float


def speed_of(server: Server) -> Speed:
    messages = [
        # It starts anew each time, so that the server's cache does not do the reading.
        {"role": "system", "content": f"{uuid.uuid4().hex[:8]} {SETTING}"},
        {"role": "user", "content": "Tell the story of this voyage in 500 words."},
    ]
    request = {"model": server.model, "messages": messages, "max_tokens": REPLY_TOKENS}
    request |= {"temperature": TEMPERATURE, "top_p": TOP_P, **NO_THINKING}
    request |= {"stream": True, "stream_options": {"include_usage": True}}
    arrivals: list[float] = []
    usage: dict[str, int] = {}
    sent = time.monotonic()
    with server.open("/v1/chat/completions", request) as response:
        for line in response:
            if line.startswith(b"data: {"):
                chunk = json.loads(line.removeprefix(b"data: "))
                usage = chunk.get("usage") or usage
                deltas = [choice["delta"] for choice in chunk.get("choices", [])]
                if any(text for delta in deltas for key, text in delta.items() if key != "role"):
                    arrivals.append(time.monotonic())
    if len(arrivals) < 2 or not usage:
        raise KernelFailure("The server did not stream a reply and count its tokens.")
    written = (usage["completion_tokens"] - 1) / (arrivals[-1] - arrivals[0])
    return Speed(written, usage["prompt_tokens"] / (arrivals[0] - sent))


@contextmanager
def llama_server(program: Path, gguf: Path) -> Iterator[Server]:
    with socket.create_server(("127.0.0.1", 0)) as free:
        server = Server(free.getsockname()[1], uuid.uuid4().hex)
    command = [str(program), "--model", str(gguf), "--jinja", "--parallel", "1"]
    command += ["--host", "127.0.0.1", "--port", str(server.port), "--ctx-size", "4096"]
    if (template := gguf.with_suffix(".jinja")).is_file():
        command += ["--chat-template-file", str(template)]
    env = os.environ | {"LLAMA_API_KEY": server.key}
    with (
        tempfile.TemporaryFile() as log,
        subprocess.Popen(command, env=env, stdout=log, stderr=log) as process,
    ):
        try:
            while not is_ready(server):
                if process.poll() is not None:
                    log.seek(0)
                    words = log.read()[-500:].decode(errors="replace")
                    raise KernelFailure(f"{program} exited: {words}")
                time.sleep(0.1)
            yield server.with_model()
        finally:
            process.kill()


def is_ready(server: Server) -> bool:
    with suppress(OSError), server.open("/health"):
        return True
    return False


def compare(own: Server, other: Server | None) -> Musts:
    servers = {"The kernel's server": own} | ({"The other server": other} if other else {})
    speeds: dict[str, list[Speed]] = {name: [] for name in servers}
    for server in servers.values():
        speed_of(server)  # The first request loads the weights.
    for number in range(1, ROUNDS + 1):
        for name, server in servers.items():
            speeds[name].append(speed := speed_of(server))
            print(f"Round {number}  {name}: writes {speed.written:.1f}, reads {speed.read:.1f}")
    columns = {name: [list(each) for each in zip(*s, strict=True)] for name, s in speeds.items()}
    lines = [[name, *map(spread, figures)] for name, figures in columns.items()]
    met = None
    if other:
        ratios = [median(a) / median(b) for a, b in zip(*columns.values(), strict=True)]
        lines.append(["Ratio of medians", *(f"{ratio:.2f}" for ratio in ratios)])
        met = ratios[0] >= LEAST_RATIO
    print("\n" + table(["Tokens a second", "Written", "Read"], lines))
    return {f"write at {LEAST_RATIO} of the other server's speed": met}
