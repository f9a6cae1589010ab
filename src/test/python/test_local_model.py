"""`%model local`, with a stand-in for llama-server and a hub on loopback."""

import hashlib
import json
import os
import random
import sys
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest
from fake_model import KEY
from kernel_driver import TIMEOUT, clean_environment, run_jar, wait_until

WEIGHTS = b"GGUF" + random.Random(1).randbytes(1_999_996)
HALF = len(WEIGHTS) // 2


class Hub(BaseHTTPRequestHandler):
    """Redirects to its store with the checksum, as Hugging Face does. `fault` says what to do."""

    def do_GET(self):
        hub = self.server
        if self.path != "/store":
            hub.paths.append(self.path)
            self.send_response(404 if "missing" in self.path else 302)
            self.send_header("Location", "/store")
            self.send_header("X-Linked-ETag", f'"{hashlib.sha256(hub.file).hexdigest()}"')
            self.end_headers()
            return
        first, last = self.headers["Range"].removeprefix("bytes=").split("-")
        hub.starts.append(int(first))
        start, end = int(first), int(last or len(hub.file) - 1)
        if hub.fault == "no ranges":
            start, end = 0, len(hub.file) - 1
        self.send_response(200 if hub.fault == "no ranges" else 206)
        self.send_header("Content-Range", f"bytes {start}-{end}/{len(hub.file)}")
        self.send_header("Content-Length", str(end + 1 - start))
        self.end_headers()
        body = hub.file[start : end + 1]
        faulty = {"stall": body[:HALF], "cut": body[:HALF], "damage": body[:-1] + b"?"}
        self.wfile.write(faulty.get(hub.fault, body))
        if hub.fault == "stall" and not last:
            hub.released.wait(TIMEOUT)

    def log_message(self, *arguments):
        pass


@pytest.fixture
def hub():
    server = ThreadingHTTPServer(("127.0.0.1", 0), Hub)
    server.file, server.fault, server.paths, server.starts = WEIGHTS, None, [], []
    server.released = threading.Event()
    server.handle_error = lambda *_: None  # The kernel hangs up on what it does not need.
    threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
    yield server
    server.released.set()
    server.shutdown()
    server.server_close()


@pytest.fixture
def env(home, hub, model, tmp_path):
    program = home / "bin" / "llama-server"
    program.parent.mkdir()
    script = Path(__file__).with_name("stand_in_llama.py")
    program.write_text(f'#!/bin/sh\nexec "{sys.executable}" "{script}" "$@"\n')
    program.chmod(0o755)
    (home / "starts").touch()
    (tmp_path / "小 model.gguf").write_bytes(b"GGUF")
    return {
        "PATH": f"{program.parent}{os.pathsep}{os.environ['PATH']}",
        "HF_ENDPOINT": f"http://127.0.0.1:{hub.server_port}/mirror/",
        "FAKE_MODEL": model.url,
        "STARTS": str(home / "starts"),
    }


def starts(home):
    return [json.loads(line) for line in (home / "starts").read_text().splitlines()]


def option(start, name):
    return start["argv"][start["argv"].index(name) + 1]


def await_end(start):
    def is_gone():
        try:
            os.kill(start["pid"], 0)
            return ") Z " in Path(f"/proc/{start['pid']}/stat").read_text()
        except ProcessLookupError:
            return True
        except FileNotFoundError:
            return False

    wait_until(is_gone)


def test_one_word_downloads_resumes_and_answers(start_kernel, env, hub, model, home):
    kernel = start_kernel(env=env)
    file = home / ".cache/iagent/models/Qwen/Qwen3-4B-GGUF/Qwen3-4B-Q4_K_M.gguf"
    hub.fault = "stall"
    cell = kernel.send("%model local")
    kernel.wait(cell, until=lambda result: "1.0 MB of 2.0 MB (50%)" in result.text)
    kernel.interrupt()
    stopped = kernel.wait(cell)
    assert stopped.status == "error" and not file.exists()
    assert len(stopped.outputs) == 1 and "1.0 MB are kept" in stopped.text

    hub.fault = None
    assert "The model is `local/Qwen3-4B-Q4_K_M`" in kernel.run("%model local").text
    assert hub.starts[-1] == HALF and file.read_bytes() == WEIGHTS
    assert set(hub.paths) == {"/mirror/Qwen/Qwen3-4B-GGUF/resolve/main/Qwen3-4B-Q4_K_M.gguf"}

    asked = len(hub.paths)
    model.will("From nearby.")
    assert "From nearby." in kernel.run("%model local\nHello").text
    assert "of 16,384 tokens" in kernel.run("%context").text
    [server] = starts(home)
    assert len(hub.paths) == asked and option(server, "--ctx-size") == "16384"

    kernel.process.kill()
    await_end(server)


def test_a_bad_download_is_never_taken_for_the_model(start_kernel, env, hub, home):
    kernel = start_kernel(env=env)
    cell = "%model local hf:a/b/m.gguf"
    file = home / ".cache/iagent/models/a/b/m.gguf"
    assert "HTTP 404" in kernel.run("%model local hf:a/b/missing.gguf").evalue
    assert "hf:OWNER" in kernel.run("%model local hf:a/../../m.gguf").evalue
    hub.fault = "damage"
    assert "damaged" in kernel.run(cell).evalue
    hub.fault, hub.file = None, b"<html>Sign in to the Wi-Fi</html>"
    assert "is another file" in kernel.run(cell).evalue
    hub.fault, hub.file = "cut", WEIGHTS
    assert "again to go on" in kernel.run(cell).evalue
    assert not file.exists() and not starts(home)

    hub.file = b"GGUF" + WEIGHTS[::-1]  # Its makers have replaced it.
    assert kernel.run(cell).status == "error" and hub.starts[-1] == 0
    hub.fault = "no ranges"
    assert kernel.run(cell).status == "ok" and file.read_bytes() == hub.file


def test_a_setting_starts_it_only_for_a_task(start_kernel, env, model, home, tmp_path):
    (tmp_path / "iagent.yaml").write_text("model: local/小 model.gguf\n", encoding="utf-8")
    (tmp_path / "小 model.jinja").touch()
    kernel = start_kernel(env=env | {"DEEPSEEK_API_KEY": KEY, "LLAMA_ARG_N_PREDICT": "9"})
    assert "local/小 model" in kernel.run("%model\n%context --raw").text
    assert not starts(home)

    assert kernel.run("Hello").status == "ok"
    [first] = starts(home)
    assert option(first, "--host") == "127.0.0.1"
    assert option(first, "--chat-template-file") == str(tmp_path / "小 model.jinja")
    assert first["env"]["LLAMA_ARG_N_PREDICT"] == "9"
    assert KEY not in json.dumps(first)
    assert first["env"]["LLAMA_API_KEY"] not in str(first["argv"])

    kernel.run("%config context_window=9000\nAgain")
    await_end(first)
    second = starts(home)[1]
    assert option(second, "--ctx-size") == "9000"
    kernel.run("%model human")
    await_end(second)


def test_nothing_that_a_model_could_write_is_run_or_loaded(start_kernel, env, home, tmp_path):
    for name in ("llama-server", "bash"):
        planted = tmp_path / ".venv/bin" / name
        planted.parent.mkdir(parents=True, exist_ok=True)
        planted.write_text(f"#!/bin/sh\ntouch '{home}/escaped'")
        planted.chmod(0o755)
    (home / "links").mkdir()
    (home / "links/llama-server").symlink_to(planted.with_name("llama-server"))
    folders = [str(planted.parent), str(home / "links"), env["PATH"]]
    kernel = start_kernel(env=env | {"PATH": os.pathsep.join(folders)})
    assert kernel.run("%model local '小 model.gguf'").status == "ok"
    assert not (home / "escaped").exists() and not any(Path(starts(home)[0]["cwd"]).iterdir())


def test_a_server_that_fails_says_why(start_kernel, env, model, home, tmp_path):
    kernel = start_kernel(env=env)
    kernel.run(f"%config base_url={model.url} model=old")
    for name, content in {"text": "Hello", "broken": "GGUF broken", "slow": "GGUF slow"}.items():
        (tmp_path / f"{name}.gguf").write_text(content)
    assert "There is no file" in kernel.run("%model local absent.gguf").evalue
    assert "not a GGUF file" in kernel.run("%model local/text.gguf").evalue
    assert "needs quotes" in kernel.run("%model local 小 model.gguf").evalue
    assert kernel.run("%model").text.startswith("old")

    assert "unknown model architecture" in kernel.run(f"%model local{tmp_path}/broken.gguf").evalue
    loading = kernel.send("%model local slow.gguf")
    wait_until(lambda: len(starts(home)) == 2)
    kernel.interrupt()
    assert kernel.wait(loading).status == "error"
    await_end(starts(home)[1])
    assert "HTTP 404" in kernel.run("%model local hf:a/b/missing.gguf").evalue
    model.will("Still the old one.")
    assert "Still the old one." in kernel.run("Hello").text
    assert len(starts(home)) == 2

    crashed = kernel.run("%model local '小 model.gguf'\n%agent --fresh Crash now")
    assert "exited with code 3" in crashed.evalue and "out of memory" in crashed.evalue
    model.will("Back.")
    assert "Back." in kernel.run("Hello").text


def test_the_command_line_says_how_to_get_the_server(env, model, home, tmp_path):
    command = ("run", "--dir", tmp_path, "--model", "local", "Hello")
    missing = run_jar(*command, env=clean_environment(home) | env | {"PATH": str(tmp_path)})
    assert "iagent fetch-server" in missing.stdout + missing.stderr
    assert not (home / ".cache").exists() and not (home / ".iagent/servers").exists()
    doctor = run_jar("doctor", "--model", "local/absent.gguf", env=clean_environment(home) | env)
    assert doctor.returncode == 1 and "There is no file" in doctor.stdout
    assert (
        "fetch-server" in run_jar("doctor", "--model", "local", env=clean_environment(home)).stdout
    )

    model.will("From nearby.")
    assert "From nearby." in run_jar(*command, env=clean_environment(home) | env).stdout
    await_end(starts(home)[0])


@pytest.mark.parametrize(
    ("log", "slow"),
    [
        ("system_info: n_threads = 2 | CPU : SSE3 = 1 | LLAMAFILE = 1 |", True),
        ("system_info: n_threads = 2 | CPU : AVX = 1 | AVX2 = 1 |", False),
        ("system_info: CPU : SSE3 = 1\nload_tensors: offloaded 37/37 layers to GPU", False),
        ("msg=system CPU.0.LLAMAFILE=1 compiler=cgo(gcc)", True),
        ("A log that does not say", False),
    ],
)
def test_a_server_with_no_vector_instructions_gets_a_warning(
    start_kernel, env, tmp_path, log, slow
):
    (tmp_path / "m.gguf").write_text(f"GGUF{log}")
    assert ("ten times slower" in start_kernel(env=env).run("%model local m.gguf").text) == slow


def test_the_start_of_the_first_request_is_read_while_the_user_reads(start_kernel, env, model):
    kernel = start_kernel(env=env)
    kernel.run("%model local '小 model.gguf'")
    wait_until(lambda: model.requests)
    kernel.run("Hello")
    warming, real = model.requests
    assert warming["max_tokens"] == 1 and warming["messages"][0] == real["messages"][0]
    assert (real["temperature"], real["top_p"]) == (0.3, 0.95)
