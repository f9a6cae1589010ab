"""An MCP server on streamable HTTP, which records what it is sent."""

import json
import queue
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


class Service(ThreadingHTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self.server_port}/mcp"
        self.version = "2025-06-18"
        self.session = 1
        self.tools = ["plain", "stream", "resume", "cut", "huge", "huge_event", "hang"]
        self.unasked = queue.Queue()
        self.seen = []
        self.replies = {}
        self.owed = None


def rpc(**message):
    return json.dumps({"jsonrpc": "2.0", **message})


class Handler(BaseHTTPRequestHandler):
    def log_message(self, *_):
        pass

    def note(self, what):
        agreed = (self.headers["Mcp-Session-Id"], self.headers["MCP-Protocol-Version"])
        self.server.seen.append((what, *agreed))

    def answer(self, body="", kind="application/json", status=200):
        self.send_response(status)
        self.send_header("Content-Type", kind)
        self.send_header("Mcp-Session-Id", str(self.server.session))
        self.end_headers()
        self.wfile.write(body.encode())

    def stream(self, events):
        self.answer(events, "text/event-stream")

    def do_DELETE(self):
        self.note("DELETE")
        self.answer()

    def do_GET(self):
        if self.headers["Last-Event-ID"] == "7":
            self.stream(f"data: {self.server.owed}\n\n")
        else:
            self.stream(f"retry: 10\ndata: {self.server.unasked.get()}\n\n")

    def do_POST(self):
        server = self.server
        message = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        method = message.get("method")
        self.note(method)
        if method == "initialize":
            about = {"protocolVersion": server.version, "capabilities": {"tools": {}}}
            self.answer(rpc(id=message["id"], result=about))
        elif self.headers["Mcp-Session-Id"] != str(server.session):
            self.answer(status=404)
        elif method == "tools/call":
            self.call(message["params"]["name"], message["id"])
        elif method and "id" in message:
            tools = [{"name": name} for name in server.tools]
            self.answer(rpc(id=message["id"], result={"tools": tools}))
        else:
            server.replies[message.get("id")] = message
            self.answer(status=202)

    def call(self, name, number):
        text = "x" * 16_000_000 if name.startswith("huge") else f"Ran {name}."
        reply = rpc(id=number, result={"content": [{"type": "text", "text": text}]})
        self.server.owed = reply
        if name in ("plain", "huge"):
            self.answer(reply)
        elif name == "resume":
            self.stream("id: 7\nretry: 10\ndata:\n\n")
        elif name == "cut":
            self.stream(": nothing\n\n")
        elif name == "hang":
            self.rfile.read()
        else:
            self.stream("data: " + reply.replace(",", ",\r\ndata:", 1) + "\r\n\r\n")
