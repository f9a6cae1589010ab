"""Starts any Jupyter kernel from its kernelspec, and runs cells in it.

The client is three bare sockets, because jupyter_client's own waits would hide what is measured.
Every time is a reading of time.monotonic(), which all the processes of a machine share.
"""

import os
import signal
import subprocess
import sys
import tempfile
import time
import uuid
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import zmq
from jupyter_client.connect import write_connection_file
from jupyter_client.kernelspec import KernelSpec
from jupyter_client.session import Session

JAR = Path(__file__).resolve().parents[2] / "target" / "iagent.jar"
RETRY_MS = 5
TIMEOUT = 300.0

Message = dict[str, Any]


class KernelFailure(Exception):
    """A kernel did not start, died, stopped answering or did not do what was asked."""


def install(prefix: Path, jar: Path = JAR) -> Path:
    """Installs the jar as a user does, and returns the folder of its kernelspec."""
    command = ["java", "-jar", str(jar), "install", "--prefix", str(prefix)]
    subprocess.run(command, stdout=subprocess.DEVNULL, check=True)
    return spec_folder("iagent", prefix)


def spec_folder(name: str, prefix: Path = Path(sys.prefix)) -> Path:
    return prefix / "share" / "jupyter" / "kernels" / name


def clean_environment(home: Path) -> dict[str, str]:
    """Holds no key or setting of whoever runs the benchmark."""
    return {
        "PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}",
        "LANG": "C.UTF-8",
        "HOME": str(home),
        "IAGENT_HOME": str(home / ".iagent"),
    }


def process_tree(pid: int) -> dict[int, int]:
    """A process and all its descendants, each with its resident kilobytes."""
    listing = subprocess.check_output(["ps", "-A", "-o", "pid=,ppid=,rss="], text=True)
    processes = [[int(word) for word in line.split()] for line in listing.splitlines()]
    tree = [pid]
    for member in tree:
        tree.extend(child for child, parent, _ in processes if parent == member)
    return {each: kilobytes for each, _, kilobytes in processes if each in tree}


def resident_megabytes(pid: int) -> float:
    return sum(process_tree(pid).values()) / 1024


@dataclass
class Result:
    """What a request gave. Each published message has the time at which it was `received`."""

    id: str
    sent: float
    ended: float = 0.0
    reply: Message = field(default_factory=dict)
    published: list[Message] = field(default_factory=list)
    idle: bool = False

    @property
    def seconds(self) -> float:
        return self.ended - self.sent

    @property
    def outputs(self) -> list[Message]:
        """The outputs as a notebook saves them: each display as it was last updated."""
        outputs: list[Message] = []
        displays: dict[str, Message] = {}
        for message in self.published:
            kind, content = message["msg_type"], dict(message["content"])
            display = (content.pop("transient", None) or {}).get("display_id", "")
            if kind == "update_display_data":
                displays.get(display, {}).update(content)
            elif kind in ("display_data", "execute_result", "stream", "error"):
                outputs.append({"output_type": kind, **content})
                displays[display] = outputs[-1]
        return outputs

    @property
    def text(self) -> str:
        return "\n".join(plain_text(output) for output in self.outputs)


def plain_text(output: Message) -> str:
    return str(output.get("text") or output.get("data", {}).get("text/plain", ""))


class Kernel:
    """A kernel's process and a client of it, which has one request at a time under way."""

    def __init__(self, spec: Path, cwd: Path, home: Path, env: Mapping[str, str]) -> None:
        self.cwd = cwd
        self.home = home
        self.log = home / f"kernel-{uuid.uuid4()}.log"
        self.connection_file = self.log.with_suffix(".json")
        self.session = Session(key=uuid.uuid4().hex.encode())
        _, ports = write_connection_file(
            str(self.connection_file), ip="127.0.0.1", key=self.session.key
        )
        self._poller = zmq.Poller()
        self.shell = self._connect(zmq.DEALER, ports["shell_port"])
        self.control = self._connect(zmq.DEALER, ports["control_port"])
        self._iopub_port = ports["iopub_port"]
        self.iopub = self._connect(zmq.SUB, self._iopub_port)
        self.iopub.subscribe(b"")
        self.spawned = time.monotonic()
        self.process = self._spawn(spec, env)
        self.seconds_to_start = 0.0

    def await_start(self) -> None:
        first = self.wait(self.post("kernel_info_request", {}), lambda result: bool(result.reply))
        self.seconds_to_start = first.ended - self.spawned
        # What is published before the subscription arrives is lost, so ask until something comes.
        while not first.published and not self.iopub.poll(RETRY_MS):
            first = self.wait(self.post("kernel_info_request", {}), lambda r: bool(r.reply))

    def subscribe_anew(self, most_unread: int) -> None:
        """On a new socket, since ZeroMQ may abort if one with unread messages is disconnected."""
        self._poller.unregister(self.iopub)
        self.iopub.close(linger=0)
        self.iopub = self._connect(zmq.SUB, self._iopub_port, most_unread)
        self.iopub.subscribe(b"")

    def run(self, code: str) -> Result:
        """Runs a cell that must succeed, until its reply and the idle status have come."""
        result = self.wait(self.send(code))
        if result.reply["status"] != "ok":
            problem = f"{result.reply.get('ename')}: {result.reply.get('evalue')}"
            raise KernelFailure(f"{code[:60]!r} gave {problem}")
        return result

    def send(self, code: str) -> Result:
        """Starts a cell, to `wait` for."""
        flags = {"silent": False, "store_history": True, "allow_stdin": False}
        content = {"code": code, "user_expressions": {}, "stop_on_error": False, **flags}
        return self.post("execute_request", content)

    def post(self, kind: str, content: Message) -> Result:
        message = self.session.msg(kind, content)
        result = Result(message["msg_id"], time.monotonic())
        self.session.send(self.shell, message)
        return result

    def wait(
        self, result: Result, until: Callable[[Result], bool] = lambda r: r.idle and bool(r.reply)
    ) -> Result:
        deadline = time.monotonic() + TIMEOUT
        while not until(result):
            ready = self._poller.poll(100)
            for socket, _ in ready:
                self._receive(socket, result)
            if not ready and self.process.poll() is not None:
                raise KernelFailure(f"The kernel died: {self.log.read_text()[-500:]}")
            if time.monotonic() > deadline:
                raise KernelFailure(f"The kernel did not answer in {TIMEOUT:.0f} s.")
        result.ended = time.monotonic()
        return result

    def interrupt(self) -> None:
        self.session.send(self.control, "interrupt_request", {})

    def megabytes(self) -> float:
        return resident_megabytes(self.process.pid)

    def stop(self) -> None:
        self.session.send(self.control, "shutdown_request", {"restart": False})
        try:
            self.process.wait(timeout=5)
        except subprocess.TimeoutExpired:
            for pid in process_tree(self.process.pid):  # jjava's kernel is its launcher's child.
                with suppress(ProcessLookupError):
                    os.kill(pid, signal.SIGKILL)
            self.process.wait()
        for socket in (self.shell, self.control, self.iopub):
            socket.close(linger=0)

    def _connect(self, kind: int, port: int, most_unread: int = 0) -> "zmq.Socket[bytes]":
        socket: zmq.Socket[bytes] = zmq.Context.instance().socket(kind)
        socket.setsockopt(zmq.RECONNECT_IVL, RETRY_MS)
        socket.setsockopt(zmq.RCVHWM, most_unread)
        socket.connect(f"tcp://127.0.0.1:{port}")
        self._poller.register(socket, zmq.POLLIN)
        return socket

    def _spawn(self, folder: Path, env: Mapping[str, str]) -> "subprocess.Popen[bytes]":
        spec = KernelSpec.from_resource_dir(str(folder))
        argv = [
            word.replace("{connection_file}", str(self.connection_file)).replace(
                "{resource_dir}", str(folder)
            )
            for word in spec.argv
        ]
        parent = {"JPY_PARENT_PID": str(os.getpid())}
        whole = {**clean_environment(self.home), **parent, **spec.env, **env}
        with self.log.open("wb") as log:
            return subprocess.Popen(
                argv, cwd=self.cwd, env=whole, stdin=subprocess.DEVNULL, stdout=log, stderr=log
            )

    def _receive(self, socket: "zmq.Socket[bytes]", result: Result) -> None:
        frames = socket.recv_multipart()
        received = time.monotonic()
        message = self.session.deserialize(self.session.feed_identities(frames)[1])
        if (message["parent_header"] or {}).get("msg_id") != result.id:
            return
        if socket is self.iopub:
            result.published.append(message | {"received": received})
            result.idle |= message["content"].get("execution_state") == "idle"
        else:
            result.reply = message["content"]


@contextmanager
def started(
    spec: Path,
    cwd: Path | None = None,
    home: Path | None = None,
    env: Mapping[str, str] | None = None,
) -> Iterator[Kernel]:
    """A kernel that is ready for cells. A folder that is not given is new, and deleted after."""
    with tempfile.TemporaryDirectory() as scratch:
        cwd, home = cwd or Path(scratch, "work"), home or Path(scratch, "home")
        for folder in (cwd, home):
            folder.mkdir(parents=True, exist_ok=True)
        try:
            kernel = Kernel(spec, cwd, home, env or {})
        except OSError as error:
            raise KernelFailure(f"The kernel could not be started: {error}") from error
        try:
            kernel.await_start()
            yield kernel
        finally:
            kernel.stop()
