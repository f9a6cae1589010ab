"""Leads clients to the gateway, and carries their bytes to and from GatewayTunnel.java."""

from __future__ import annotations

import base64
import contextlib
import functools
import itertools
import os
import queue
import socket
import socketserver
import sys
import threading
from importlib.machinery import PathFinder
from typing import Any

from iagent import jobs

BATCH = 16  # The kernel sends only so far ahead of the pieces that it is told of.
THIS_COMPUTER = "localhost,127.0.0.1,::1"

# Each variable that was set here, with its value, and the one that it had before.
_given: dict[str, tuple[str, str | None]] = {}
_giving_way: set[str] = set()
_numbers = itertools.count()
_has_server = False


def offer(wanted: dict[str, Any] | None) -> None:
    """Sets the clients' variables, and puts back those that are no longer wanted."""
    wanted = wanted or {"variables": {}, "stand_ins": {}, "in_dotenv": []}
    _giving_way.clear()
    _giving_way.update(wanted["stand_ins"].keys() & wanted["in_dotenv"])
    values = {n: v for n, v in wanted["stand_ins"].items() if n in _given or not os.getenv(n)}
    for name, value in wanted["variables"].items():
        values[name] = value.replace("<port>", str(_port()))
    proxy = os.getenv("https_proxy")
    for name in [name for name, (value, _) in _given.items() if values.get(name) != value]:
        value, before = _given.pop(name)
        if os.getenv(name, "") == value:
            os.environ.pop(name, None)
            os.environ.update({name: before} if before else {})
    new = {name: (value, os.getenv(name)) for name, value in values.items() if name not in _given}
    _given.update(new)
    os.environ.update({name: value for name, (value, _) in new.items()})
    _spare_own_servers()
    # Its first request has fixed its proxies.
    if proxy != os.getenv("https_proxy") and "urllib.request" in sys.modules:
        sys.modules["urllib.request"].install_opener(None)


def _spare_own_servers() -> None:
    """A server that the code runs, as Gradio does, must get its requests on replay too."""
    for name in ("NO_PROXY", "no_proxy"):
        if _has_server and name in _given and not os.getenv(name):
            os.environ[name] = THIS_COMPUTER
            _given[name] = (THIS_COMPUTER, _given[name][1])


def _watch_for_servers() -> None:
    listen = socket.socket.listen

    def listen_and_note(listener: socket.socket, *backlog: int) -> None:
        global _has_server
        listen(listener, *backlog)
        if listener.family in (socket.AF_INET, socket.AF_INET6):
            _has_server = True
            _spare_own_servers()

    socket.socket.listen = listen_and_note  # type: ignore[method-assign, assignment]


def _follow_proxy(client: Any) -> None:
    """Other clients than aiohttp do so unasked."""
    client.ClientSession.__init__.__kwdefaults__["trust_env"] = True


def _outrank_stand_ins(dotenv: Any) -> None:
    """Else load_dotenv would take a stand-in for a key that is set already."""
    load = dotenv.DotEnv.set_as_environment_variables

    def load_over_stand_ins(file: Any) -> Any:
        for name in _giving_way & file.dict().keys():
            if name in _given and os.getenv(name) == _given[name][0]:
                del os.environ[name]
        return load(file)

    dotenv.DotEnv.set_as_environment_variables = load_over_stand_ins


class Finder:
    """Changes those two libraries as they are imported."""

    def find_spec(self, name: str, path: Any, _: Any = None) -> Any:
        change = {"aiohttp.client": _follow_proxy, "dotenv.main": _outrank_stand_ins}.get(name)
        spec: Any = change and PathFinder.find_spec(name, path)
        if change and spec:
            load = spec.loader.exec_module

            def load_and_change(module: Any) -> None:
                load(module)
                change(module)

            spec.loader.exec_module = load_and_change
        return spec


class Server(socketserver.ThreadingTCPServer):
    request_queue_size = 128
    daemon_threads = True


@functools.cache
def _port() -> int:
    server = Server(("127.0.0.1", 0), Relay)
    threading.Thread(target=server.serve_forever, daemon=True).start()
    _watch_for_servers()
    sys.meta_path.insert(0, Finder())
    # An aiohttp that is there already would not trust the proxy's certificates.
    if "dotenv.main" in sys.modules:
        _outrank_stand_ins(sys.modules["dotenv.main"])
    return server.server_address[1]


class Relay(socketserver.BaseRequestHandler):
    def handle(self) -> None:
        name = f"client-{next(_numbers)}"
        replies = jobs.connections[name] = queue.SimpleQueue()
        writer = threading.Thread(target=self._pass_back, args=(name, replies), daemon=True)
        writer.start()
        with contextlib.suppress(OSError):
            self.request.settimeout(None)  # A cell may have set a default.
            self.request.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, True)
            while data := self.request.recv(2**16):
                jobs.channel.send("bytes", call=name, bytes=base64.b64encode(data).decode())
        jobs.channel.send("bytes", call=name, bytes="")
        jobs.connections.pop(name).put("")
        writer.join()

    def _pass_back(self, name: str, replies: queue.SimpleQueue[str]) -> None:
        with contextlib.suppress(OSError):
            for count, data in enumerate(iter(replies.get, ""), 1):
                self.request.sendall(base64.b64decode(data))
                if count % BATCH == 0:
                    jobs.channel.send("bytes", call=name, taken=BATCH)
            self.request.shutdown(socket.SHUT_RDWR)
