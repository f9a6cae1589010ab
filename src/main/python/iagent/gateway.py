"""Listens for the gateway, and hands each request to the kernel as it came.

It listens here, and not in the kernel, because a sandbox with no network has a loopback of its own.
"""

from __future__ import annotations

import functools
import json
import os
import select
import socket
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from iagent import jobs
from iagent.channel import Json
from iagent.errors import AgentError

_settings: Json = {}
_before: dict[str, str | None] = {}


def offer(settings: Json | None) -> None:
    """Points the clients' variables here; with no settings, puts them back."""
    if settings and not _before:
        _settings.update(settings)
        origin = f"http://127.0.0.1:{_server().server_port}"
        variables = {name: value.format(origin) for name, value in settings["variables"].items()}
        for name in ("NO_PROXY", "no_proxy"):
            variables[name] = ",".join(filter(None, [os.environ.get(name), "127.0.0.1"]))
        _before.update({name: os.environ.get(name) for name in variables})
        os.environ.update(variables)
    while not settings and _before:
        name, value = _before.popitem()
        os.environ.pop(name, None)
        os.environ.update({name: value} if value else {})


class Server(ThreadingHTTPServer):
    request_queue_size = 128

    def handle_error(self, *_: object) -> None:
        pass  # A client that hangs up is not the cell's concern.


@functools.cache
def _server() -> Server:
    server = Server(("127.0.0.1", 0), Relay)
    threading.Thread(target=server.serve_forever, daemon=True).start()
    return server


class Relay(BaseHTTPRequestHandler):
    timeout = 60
    disable_nagle_algorithm = True

    def do_POST(self) -> None:
        length = int(self.headers.get("Content-Length") or 0)
        body = self.rfile.read(max(0, min(length, _settings["max_bytes"])))
        # A client that is cut off while it sends never reads why it was refused.
        for start in range(len(body), min(length, 10 * len(body)), 2**20):
            self.rfile.read(min(2**20, length - start))
        request = {
            "method": self.command,
            "path": self.path,
            "headers": {name.lower(): value for name, value in self.headers.items()},
            "body": body.decode(errors="replace") if len(body) == length else None,
        }
        self._has_head = False
        jobs.abandoned.set(self._has_hung_up)
        try:
            with jobs.belonging_to(jobs.newest()):
                jobs.call("http", request, self._write)
        except (AgentError, KeyboardInterrupt) as error:
            message = str(error) or "The cell was interrupted."
            refusal = {"type": "error", "error": {"type": "api_error", "message": message}}
            self._write({"status": 400, "kind": "application/json", "text": json.dumps(refusal)})

    do_GET = do_PUT = do_DELETE = do_POST

    def _has_hung_up(self) -> bool:
        readable, _, _ = select.select([self.connection], [], [], 0)
        return bool(readable) and not self.connection.recv(1, socket.MSG_PEEK)

    def _write(self, part: Json) -> None:
        if not self._has_head:
            self._has_head = True
            self.send_response(part["status"])
            self.send_header("Content-Type", part["kind"])
            self.send_header("X-Should-Retry", "false")  # The kernel has retried already.
            self.end_headers()
        self.wfile.write(part["text"].encode())

    def log_message(self, *_: object) -> None:
        pass
