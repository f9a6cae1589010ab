"""A client that reads its replies, but its outputs only when the kernel will not go on without."""

import json
import time
from collections import Counter
from pathlib import Path

import zmq

from endurance.usage import heap_megabytes
from shared.kernels import Kernel, KernelFailure, started

BACKLOG_MEGABYTES = 32
# The backlog, the 32 messages that the socket holds, and the cell that waits.
ALLOWED_MEGABYTES = BACKLOG_MEGABYTES + 12
PATIENCE_SECONDS = 60
MESSAGES_AT_A_TIME = 40
# A cell's text is published too, which is the quickest way to much output.
CELLS = ["%%set text\n" + "0123456789\n" * 40_000] * 3 + ["%help note", "%lsmagic"]


def slow_client(spec: Path, megabytes: int, samples: int = 5) -> list[str]:
    """Returns the faults."""
    with started(spec) as kernel:
        expected = [Counter(m["msg_type"] for m in kernel.run(code).published) for code in CELLS]
        before = heap_megabytes(kernel)
        client = SlowClient(kernel)
        client.run_until_held_up(megabytes)
        print(f"A client that read no output was held up at cell {len(client.published):,}.\n")
        faults = unanswered(kernel)
        print(f"| Read, MB | Heap, MB |\n|---|---|\n| Before | {before:.1f} |")
        for sample in range(samples):
            while client.bytes_read < megabytes * 2**20 * (sample + 1) / samples:
                client.advance(reading=True)
            heap = heap_megabytes(kernel)
            print(f"| {client.bytes_read / 2**20:.0f} | {heap:.1f} |", flush=True)
            if heap > before + ALLOWED_MEGABYTES:
                faults.append(f"The heap grew by {heap - before:.0f} MB.")
        client.catch_up()
    print(f"\nAll {len(client.published):,} cells had their reply and idle status.")
    return faults + [
        f"Cell {number} published {dict(kinds)}."
        for number, kinds in enumerate(client.published.values())
        if kinds != expected[number % len(CELLS)]
    ]


def unanswered(kernel: Kernel) -> list[str]:
    """What a kernel that is held up fails to answer."""
    heart: zmq.Socket[bytes] = zmq.Context.instance().socket(zmq.REQ)
    with heart:
        heart.linger = 0
        heart.connect(
            f"tcp://127.0.0.1:{json.loads(kernel.connection_file.read_text())['hb_port']}"
        )
        heart.send(b"ping")
        kernel.session.send(kernel.control, "kernel_info_request", {})
        sockets = {"heartbeat": heart, "control channel": kernel.control}
        return [f"The {name} did not answer." for name, s in sockets.items() if not s.poll(10_000)]


class SlowClient:
    def __init__(self, kernel: Kernel) -> None:
        self.kernel = kernel
        self.published: dict[str, Counter[str]] = {}
        self.idle: set[str] = set()
        self.bytes_read = 0
        self.bytes_sent = 0
        # ZeroMQ would otherwise read on the client's behalf, without limit.
        kernel.subscribe_anew(most_unread=4)
        kernel.await_start()
        self.send_next()

    def run_until_held_up(self, most_megabytes: int) -> None:
        while "Cells are waiting" not in self.kernel.log.read_text():
            if self.bytes_sent > max(most_megabytes, 2 * BACKLOG_MEGABYTES) * 2**20:
                raise KernelFailure("The kernel never waited for the client.")
            self.advance(reading=False)

    def advance(self, reading: bool) -> None:
        """Sends the next cell once the last has its reply. If that is late, may read a little."""
        if self.kernel.shell.poll(100):
            self.take_reply()
            self.send_next()
        elif reading and self.kernel.iopub.poll(0):
            for _ in range(MESSAGES_AT_A_TIME):
                if self.kernel.iopub.poll(10):
                    self.read_one()
        elif time.monotonic() > self.last_sent + PATIENCE_SECONDS:
            raise KernelFailure(f"Cell {len(self.published)} had no reply.")

    def catch_up(self) -> None:
        while missing := len(self.published) - len(self.idle):
            if not self.kernel.iopub.poll(PATIENCE_SECONDS * 1000):
                raise KernelFailure(f"{missing} idle statuses never came.")
            self.read_one()
        self.take_reply()

    def send_next(self) -> None:
        code = CELLS[len(self.published) % len(CELLS)]
        sent = self.kernel.post("execute_request", {"code": code, "store_history": False})
        self.published[sent.id] = Counter()
        self.bytes_sent += len(code)
        self.last_sent = sent.sent

    def take_reply(self) -> None:
        answered = self.kernel.shell.poll(PATIENCE_SECONDS * 1000)
        if not answered or json.loads(self.kernel.shell.recv_multipart()[-1])["status"] != "ok":
            raise KernelFailure(f"Cell {len(self.published)} did not succeed.")

    def read_one(self) -> None:
        *_, header, parent, _, content = self.kernel.iopub.recv_multipart()
        self.bytes_read += len(content)
        cell, kind = json.loads(parent).get("msg_id"), json.loads(header)["msg_type"]
        if cell in self.published:
            self.published[cell][kind] += 1
            if kind == "status" and json.loads(content)["execution_state"] == "idle":
                self.idle.add(cell)
