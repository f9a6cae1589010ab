"""Programs that end at once still get their runs to otlp_endpoint."""

import json
import subprocess
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
from kernel_driver import IAGENT, JAR, JAVA, TIMEOUT, clean_environment

PROGRAM = """
import dev.iagent.*;
import java.net.*;

public class Program {
  public static void main(String[] args) throws Exception {
    try (var gateway = AgentGateway.record(java.nio.file.Path.of("r.jsonl"))) {
      var to = URI.create(gateway.baseUrl() + "/chat/completions").toURL().openConnection();
      to.setDoOutput(true);
      to.getOutputStream().write(args[0].getBytes());
      to.getInputStream().readAllBytes();
    }
    Agent.builder().build().run("Hi"); // Never closed.
  }
}
"""
CHAT = '{"messages": [{"role": "user", "content": "Hi"}]}'


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        sent = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self.server.spans += sent["resourceSpans"][0]["scopeSpans"][0]["spans"]
        if self.server.answers.wait(TIMEOUT):
            self.send_response(200)
            self.end_headers()

    def log_message(self, *arguments):
        pass


@pytest.fixture
def collector():
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.spans = []
        server.answers = threading.Event()
        server.answers.set()
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.answers.set()
        server.shutdown()


@pytest.fixture
def run(collector, model, home, tmp_path):
    env = clean_environment(home) | model.env | {"IAGENT_EMBEDDING_MODEL": "near"}
    env["IAGENT_OTLP_ENDPOINT"] = f"http://127.0.0.1:{collector.server_port}"
    options = {"cwd": tmp_path, "env": env, "timeout": TIMEOUT, "encoding": "utf-8"}
    return lambda *command: subprocess.run(command, capture_output=True, check=True, **options)


def names(collector):
    return sorted(span["name"] for span in collector.spans)


def test_a_command_ends_though_the_collector_never_answers(run, collector):
    collector.answers.clear()
    done = run(*IAGENT, "run", "Hi")
    assert (done.stdout, done.stderr.count("It is too slow.")) == ("OK.\n", 1)
    assert names(collector) == ["chat fake", "invoke_agent iagent"]


def test_a_recorded_program_is_one_trace(run, collector):
    script = (
        f"curl -s -d '{CHAT}' $OPENAI_BASE_URL/chat/completions;"
        """curl -s -d '{"input": ["a", "b"]}' $OPENAI_BASE_URL/embeddings"""
    )
    assert run(*IAGENT, "record", "r.jsonl", "--", "sh", "-c", script).stderr == ""
    assert names(collector) == ["chat fake", "code", "embeddings near"]
    assert len({span["traceId"] for span in collector.spans}) == 1


def test_a_java_program_need_not_close_its_agent(run, collector, tmp_path):
    (tmp_path / "Program.java").write_text(PROGRAM)
    run(JAVA, "-XX:TieredStopAtLevel=1", "-cp", JAR, "Program.java", CHAT)
    assert names(collector) == ["chat fake", "chat fake", "code", "invoke_agent iagent"]
