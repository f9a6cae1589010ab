"""A kernel that answers every cell with one error. Of a kernel that dies, a notebook shows nothing.

It needs only what the Jupyter that started it has.
"""

import json
import os
import signal
import sys
from pathlib import Path
from typing import Any

import zmq
from jupyter_client.session import Session

Message = dict[str, Any]
SOCKETS = {
    "shell": zmq.ROUTER,
    "control": zmq.ROUTER,
    "stdin": zmq.ROUTER,
    "iopub": zmq.PUB,
    "hb": zmq.REP,
}


class StandIn:
    def __init__(self, connection_file: str, problem: str) -> None:
        connection = json.loads(Path(connection_file).read_bytes())
        self.problem = problem
        self.session = Session(
            key=connection["key"].encode(), signature_scheme=connection["signature_scheme"]
        )
        self.context = zmq.Context()
        self.sockets = {name: self._bind(name, connection) for name in SOCKETS}
        self.parent = os.getppid()
        self.stopped = False

    def serve(self) -> None:
        signal.signal(signal.SIGINT, signal.SIG_IGN)
        poller = zmq.Poller()
        for name in ("shell", "control", "hb"):
            poller.register(self.sockets[name], zmq.POLLIN)
        while not self.stopped and not self._jupyter_has_gone():
            for socket, _ in poller.poll(500):
                if socket is self.sockets["hb"]:
                    socket.send_multipart(socket.recv_multipart())
                else:
                    self._answer(socket)
        self.context.destroy(linger=1000)

    def _bind(self, name: str, connection: Message) -> "zmq.Socket[bytes]":
        socket: zmq.Socket[bytes] = self.context.socket(SOCKETS[name])
        if connection.get("curve_secretkey"):
            socket.curve_secretkey = connection["curve_secretkey"].encode()
            socket.curve_server = True
        separator = ":" if connection["transport"] == "tcp" else "-"
        port = connection[f"{name}_port"]
        socket.bind(f"{connection['transport']}://{connection['ip']}{separator}{port}")
        return socket

    def _jupyter_has_gone(self) -> bool:
        if sys.platform == "win32":
            import windows

            return windows.jupyter_has_gone()
        return "JPY_PARENT_PID" in os.environ and os.getppid() != self.parent

    def _answer(self, socket: "zmq.Socket[bytes]") -> None:
        try:
            sender, frames = self.session.feed_identities(socket.recv_multipart())
            request = self.session.deserialize(frames)
        except (ValueError, TypeError):  # It is not a signed message.
            return
        self._publish("status", {"execution_state": "busy"}, request)
        kind = request["msg_type"].removesuffix("_request")
        if kind in ("kernel_info", "execute", "interrupt", "shutdown"):
            self.session.send(socket, f"{kind}_reply", self._reply(kind, request), request, sender)
        self._publish("status", {"execution_state": "idle"}, request)

    def _reply(self, kind: str, request: Message) -> Message:
        if kind == "execute":
            error = {"ename": "NoJava", "evalue": self.problem, "traceback": [self.problem]}
            self._publish("error", error, request)
            return {"status": "error", "execution_count": 0, **error}
        if kind == "kernel_info":
            return {
                "status": "ok",
                "protocol_version": "5.3",
                "implementation": "iagent",
                "implementation_version": "",
                "language_info": {"name": "iagent"},
                "banner": self.problem,
            }
        self.stopped = kind == "shutdown"
        return {"status": "ok", **request["content"]}

    def _publish(self, kind: str, content: Message, request: Message) -> None:
        self.session.send(self.sockets["iopub"], kind, content, request)
