"""Drives a real iagent kernel through jupyter_client, as a notebook would."""

import itertools
import os
import re
import shutil
import socket
import subprocess
import time
from dataclasses import dataclass, field
from pathlib import Path

import zmq
from jupyter_client import KernelManager
from jupyter_client.kernelspec import KernelSpecManager

ROOT = Path(__file__).resolve().parents[3]
JAR = ROOT / "target" / "iagent.jar"
# An environment with no packages. It also starts much sooner than a shim such as pyenv's.
BARE_PYTHON = ROOT / "target" / "bare-venv"
JAVA = shutil.which("java")
IAGENT = [JAVA, "-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC", "-jar", str(JAR)]
TIMEOUT = 60

# Only these are inherited, so that no key or setting of the developer's reaches a test.
INHERITED = {"PATH", "LANG", "TMPDIR", "TEMP", "TMP", "SYSTEMROOT", "COMSPEC", "PATHEXT"}


def _free_ports():
    """Ports below those that the system hands out, which another test could be given meanwhile."""
    first = 10_000 + os.getpid() % 200 * 100
    for port in itertools.cycle(range(first, first + 100)):
        with socket.socket() as probe:
            probe.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
            try:
                probe.bind(("127.0.0.1", port))
            except OSError:
                continue
        yield port


PORTS = _free_ports()


def clean_environment(home):
    inherited = {name: value for name, value in os.environ.items() if name in INHERITED}
    own = {"HOME": home, "USERPROFILE": home, "IAGENT_HOME": home / ".iagent"}
    inherited["PATH"] = os.pathsep.join([str(BARE_PYTHON / "bin"), inherited["PATH"]])
    return inherited | {name: str(path) for name, path in own.items()}


def run_jar(*arguments, java=JAVA, jar=JAR, env=None):
    command = [java, "-XX:TieredStopAtLevel=1", "-jar", jar, *arguments]
    return subprocess.run(
        command, env=env, capture_output=True, encoding="utf-8", timeout=TIMEOUT, check=False
    )


def finish(process, stdin=""):
    out, err = process.communicate(stdin, timeout=TIMEOUT)
    return process.returncode, out, err


def wait_until(condition):
    deadline = time.monotonic() + TIMEOUT
    while not (value := condition()):
        assert time.monotonic() < deadline, "The condition never came true."
        time.sleep(0.02)
    return value


@dataclass
class Result:
    """What one cell gave. `outputs` holds MIME bundles, streams too, with updates applied."""

    reply: dict | None = None
    outputs: list = field(default_factory=list)
    updates: int = 0
    prompts: list = field(default_factory=list)  # Each has "prompt" and "password".
    messages: list = field(default_factory=list)  # All that was published, in order.
    idle: bool = False

    @property
    def status(self):
        return self.reply["status"]

    @property
    def ename(self):
        return self.reply.get("ename")

    @property
    def evalue(self):
        return self.reply.get("evalue")

    @property
    def text(self):
        return "\n".join(output.get("text/plain", "") for output in self.outputs)

    @property
    def printed(self):
        return "".join(each["text"] for each in self.contents("stream"))

    @property
    def value(self):
        """The text of the cell's last expression."""
        assert self.status == "ok", self
        return "".join(each["data"]["text/plain"] for each in self.contents("execute_result"))

    @property
    def traceback(self):
        return re.sub(r"\x1b\[[\d;]*m", "", "\n".join(self.reply.get("traceback", ())))

    def contents(self, kind):
        return [message["content"] for message in self.messages if message["msg_type"] == kind]

    @property
    def html(self):
        return "\n".join(output.get("text/html", "") for output in self.outputs)

    @property
    def types(self):
        return [message["msg_type"] for message in self.messages]

    def __repr__(self):
        return f"Result(error={self.reply and self.traceback!r}, text={self.text!r})"


class Kernel:
    """A kernel and its client. `cwd` is its working folder, `home` its user's home."""

    def __init__(self, prefix, cwd, home, env, name="iagent", **launch):
        self.cwd = cwd
        self.home = home
        self._log = home / f"kernel-{id(self)}.log"
        self._results = {}
        self._answers = {}
        self._displays = {}
        specs = KernelSpecManager(kernel_dirs=[str(prefix / "share/jupyter/kernels")])
        ports = {
            f"{name}_port": next(PORTS) for name in ("shell", "iopub", "stdin", "hb", "control")
        }
        self.manager = KernelManager(
            kernel_name=name, kernel_spec_manager=specs, cache_ports=False, **ports
        )
        self._log_file = self._log.open("ab")
        self.manager.start_kernel(
            cwd=str(cwd), env=env, stdout=self._log_file, stderr=self._log_file, **launch
        )
        self._connect()

    @property
    def process(self):
        return self.manager.provisioner.process

    @property
    def log(self):
        """What the process has written to its stdout and stderr."""
        return self._log.read_text(encoding="utf-8", errors="replace")

    def run(self, code, cell_id=None, deleted=(), answers=None, **content):
        """Runs a cell. With `answers`, a list, somebody is there to answer prompts in turn."""
        return self.wait(self.send(code, cell_id, deleted, answers, **content))

    def send(self, code, cell_id=None, deleted=(), answers=None, **content):
        """Queues a cell and returns the id to `wait` for. A prompt past `answers` stays open."""
        metadata = {"cellId": cell_id} if cell_id else {}
        if cell_id or deleted:
            metadata["deletedCells"] = list(deleted)
        content = {"code": code, "silent": False, "allow_stdin": answers is not None} | content
        sent = self.post("execute_request", content, metadata=metadata)
        self._answers[sent] = list(answers or ())
        return sent

    def post(self, msg_type, content, channel="shell", metadata=None, buffers=()):
        """Sends any message and returns its id."""
        message = self.client.session.msg(msg_type, content, metadata=metadata)
        message["buffers"] = list(buffers)
        self._results[message["msg_id"]] = Result()
        getattr(self.client, f"{channel}_channel").send(message)
        return message["msg_id"]

    def request(self, msg_type, channel="shell", **content):
        """Sends any request and returns the content of its reply."""
        return self.wait(self.post(msg_type, content, channel)).reply

    def wait(self, sent, until=lambda result: result.reply and result.idle):
        """Waits for a request to end, or until its `Result` so far meets a condition."""
        result = self._results[sent]
        deadline = time.monotonic() + TIMEOUT
        while not until(result):
            assert time.monotonic() < deadline, f"Timed out at {result}\n{self.log}"
            self._read()
        return result

    def trust(self):
        """Says yes to all that the folder's files ask for."""
        assert self.run("%config --trust", answers=["yes"]).status == "ok"

    def interrupt_at(self, text, code):
        """Runs a cell, and interrupts it once it has shown a text."""
        sent = self.send(code)
        self.wait(sent, until=lambda result: text in result.text or result.reply)
        self.interrupt()
        return self.wait(sent)

    def interrupt(self):
        self.manager.interrupt_kernel()

    def restart(self):
        self.client.stop_channels()
        self.manager.restart_kernel()
        self._connect()

    def stop(self):
        self.client.stop_channels()
        if self.manager.has_kernel:
            self.manager.shutdown_kernel()
        self._log_file.close()

    def _connect(self):
        self.client = self.manager.client()
        self.client.start_channels(hb=False)
        # As wait_for_ready does, but for the fifth of a second of silence that it ends with.
        deadline = time.monotonic() + TIMEOUT
        result = self._results[self.post("kernel_info_request", {})]
        while not (result.reply and result.messages):
            if not self.manager.is_alive() or time.monotonic() > deadline:
                self.stop()
                raise RuntimeError(self.log)
            if not self._read() and result.reply:  # It was published before we had subscribed.
                result = self._results[self.post("kernel_info_request", {})]

    def _read(self):
        """Waits a moment, takes a message from each channel that has one, and says if any had."""
        names = ("iopub", "shell", "control", "stdin")
        channels = {name: getattr(self.client, f"{name}_channel") for name in names}
        ready, _, _ = zmq.select([each.socket for each in channels.values()], [], [], timeout=0.05)
        for channel in (name for name in names if channels[name].socket in ready):
            message = channels[channel].get_msg(timeout=0)
            sent = message["parent_header"].get("msg_id")
            result = self._results.get(sent, Result())
            if channel == "iopub":
                self._on_published(result, message)
            elif channel == "stdin":
                result.prompts.append(message["content"])
                if self._answers.get(sent):
                    self.client.input(self._answers[sent].pop(0))
            else:
                result.reply = message["content"]
        return bool(ready)

    def _on_published(self, result, message):
        result.messages.append(message)
        content = message["content"]
        if message["msg_type"] == "status":
            result.idle = content["execution_state"] == "idle"
        elif message["msg_type"] == "stream":
            result.outputs.append({"text/plain": content["text"].removesuffix("\n")})
        elif message["msg_type"] in ("display_data", "execute_result"):
            result.outputs.append(dict(content["data"]))
            self._displays[content.get("transient", {}).get("display_id")] = result.outputs[-1]
        elif message["msg_type"] == "update_display_data":
            result.updates += 1
            self._displays[content["transient"]["display_id"]].update(content["data"])
