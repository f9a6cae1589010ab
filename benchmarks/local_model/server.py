"""Finds the model server that a kernel has started, and sends it requests."""

import json
import urllib.request
from contextlib import suppress
from dataclasses import dataclass, replace
from http.client import HTTPResponse
from pathlib import Path

import psutil  # type: ignore[import-untyped,unused-ignore]

from shared.kernels import KernelFailure

DIRECT = urllib.request.build_opener(urllib.request.ProxyHandler({}))
TIMEOUT = 600


@dataclass(frozen=True)
class Server:
    port: int
    key: str
    model: str = ""

    @property
    def origin(self) -> str:
        return f"http://127.0.0.1:{self.port}"

    def open(self, path: str, body: object = None) -> HTTPResponse:
        headers = {"Authorization": f"Bearer {self.key}", "Content-Type": "application/json"}
        data = None if body is None else json.dumps(body).encode()
        request = urllib.request.Request(self.origin + path, data, headers)
        response: HTTPResponse = DIRECT.open(request, timeout=TIMEOUT)
        return response

    def with_model(self) -> "Server":
        with self.open("/v1/models") as response:
            names = [model["id"] for model in json.load(response)["data"] or []]
        if len(names) != 1:
            raise KernelFailure(f"The server should have one model, but has {names}.")
        return replace(self, model=names[0])


def server_under(pid: int) -> Server:
    for process in psutil.Process(pid).children(recursive=True):
        with suppress(psutil.NoSuchProcess):
            # A script comes after its interpreter.
            names = [Path(word).name for word in process.cmdline()[:2]]
            if "llama-server" in names and (port := port_of(process)):
                return Server(port, process.environ()["LLAMA_API_KEY"]).with_model()
    raise KernelFailure("The kernel has no llama-server that listens. Put one on the PATH.")


def port_of(process: psutil.Process) -> int | None:
    listening = (c for c in process.net_connections("tcp") if c.status == psutil.CONN_LISTEN)
    return next((int(each.laddr.port) for each in listening), None)
