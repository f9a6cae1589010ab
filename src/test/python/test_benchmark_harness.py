"""How the local-model benchmark finds the server, reads a trace and gives its verdicts."""

import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest

from local_model.contender import Try
from local_model.iagent import first_call, tokens
from local_model.scores import Score, musts
from local_model.server import Server, server_under
from shared.kernels import Result

SERVER = """
from http.server import BaseHTTPRequestHandler, HTTPServer

class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.send_response(200)
        self.end_headers()
        self.wfile.write(b'{"data": [{"id": "small"}]}')

server = HTTPServer(("127.0.0.1", 0), Handler)
print(server.server_port, flush=True)
server.serve_forever()
"""


def test_the_server_is_found_under_the_kernel_with_its_key(tmp_path):
    program = tmp_path / "llama-server"
    program.write_text(SERVER)
    command = ["bash", "-c", 'LLAMA_API_KEY=k "$0" "$1" & wait', sys.executable, program]
    with subprocess.Popen(command, stdout=subprocess.PIPE, start_new_session=True) as parent:
        try:
            port = int(parent.stdout.readline())
            server = server_under(parent.pid)
        finally:
            os.killpg(parent.pid, signal.SIGKILL)
    assert server == Server(port, "k", "small")


def test_the_first_call_is_the_first_that_the_model_chose():
    shown = [
        "Step 1/8\n  What the model saw: 2 messages · 0 ms\n  Guard rail\n  ▸ read_file  a.txt",
        "Step 2/8\n  What the model saw: 4 messages\n  Waiting for the model…",
        "Step 2/8\n  What the model saw: 4 messages · 1,204 tokens\n  Guard rail\n  ▸ bash  ls",
    ]
    published = [
        {"content": {"data": {"text/plain": text}}, "received": second}
        for second, text in enumerate(shown)
    ]
    assert first_call(Result("", 0, published=published[:2])) is None
    assert first_call(Result("", 0, published=published)) == 2


def test_cached_tokens_are_not_counted_as_read():
    assert tokens("2 steps · 1,250 tokens in · 1,100 cached · 42 out · 9 s") == (150, 42)
    assert tokens("1 step · 500 tokens in · 7 out") == (500, 7)


@pytest.mark.parametrize(("seconds", "chinese", "held"), [(8, 9, True), (8.1, 8, False)])
def test_the_limits_on_language_and_time(seconds, chinese, held):
    own = Score(500, [Try(Path(), seconds=seconds)], 1, [n < chinese for n in range(10)])
    scores = {"iagent": own, "iagent-earlier": Score(500, [Try(Path(), seconds=10)])}
    assert list(musts(scores).values())[1:3] == [held, held]


@pytest.mark.parametrize(
    ("finished", "first", "held"),
    [
        ({"iagent": 10, "CodeAgent": 10, "iagent-unguarded": 11}, 800, [True, True, True]),
        ({"iagent": 9, "CodeAgent": 2, "ToolCallingAgent": 10}, 801, [False, False, False]),
        ({"iagent": 12}, 500, [True, None, True]),
        ({"CodeAgent": 3}, 500, [None, None, None]),
    ],
)
def test_the_limits(finished, first, held):
    scores = {name: Score(first, [Try(Path())] * 12, count) for name, count in finished.items()}
    finishes, _, _, *others = musts(scores).values()
    assert [finishes, *others] == held
