"""A Chat Completions server on loopback whose replies a test writes."""

import json
import threading
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

MEANINGS = [("cat", "kitten", "猫"), ("car", "vehicle"), ("tea", "drink")]
KEY = "sk-fake-0123456789abcdef"


@dataclass
class Reply:
    """One scripted reply. `calls` holds (name, arguments), where arguments may be raw text."""

    text: str = ""
    calls: tuple = ()
    thinking: str = ""
    finish: str | None = "stop"  # None cuts the stream off.
    hold: threading.Event | None = None  # The stream waits for it, after the text.
    input_tokens: int = 100
    rest: str = ""  # More text, after the hold.


@dataclass
class Refusal:
    status: int
    body: str
    headers: tuple = ()


def call(tool, /, **arguments):
    return Reply(calls=((tool, arguments),))


def calls(*replies):
    """Several calls in one reply."""
    return Reply(calls=tuple(each for reply in replies for each in reply.calls))


def echo(request):
    return "Re: " + request["messages"][-1]["content"]


def text_of(message):
    content = message["content"] or ""
    return content if isinstance(content, str) else "\n".join(p.get("text", "") for p in content)


class FakeModel:
    """Gives its script's replies in order, then `otherwise(request)`, which answers "OK."."""

    def __init__(self):
        self.requests = []
        self.embedded = []  # Each text that /embeddings was given.
        self.pages = {}  # The JSON that a GET is given, by path.
        self.otherwise = lambda request: "OK."
        self._script = []
        self._lock = threading.Lock()
        self._server = ThreadingHTTPServer(("127.0.0.1", 0), _Handler)
        self._server.model = self
        threading.Thread(target=self._server.serve_forever, args=(0.01,), daemon=True).start()
        self.url = f"http://127.0.0.1:{self._server.server_port}/v1"
        self.env = {"IAGENT_BASE_URL": self.url, "IAGENT_MODEL": "fake", "IAGENT_API_KEY": KEY}

    def will(self, *replies):
        self._script.extend(replies)

    def reset(self):
        self._script.clear()

    def sent(self, role, request=-1):
        """The texts of one role's messages in a request, by default the last."""
        return [text_of(m) for m in self.requests[request]["messages"] if m["role"] == role]

    def tools_offered(self):
        return [tool["function"]["name"] for tool in self.requests[-1].get("tools", [])]

    def stop(self):
        self._server.shutdown()
        self._server.server_close()

    def answer(self, request):
        with self._lock:
            self.requests.append(request)
            number = len(self.requests)
            scripted = self._script.pop(0) if self._script else None
        reply = _check_results(request.get("messages", [])) or scripted or self.otherwise(request)
        return number, Reply(reply) if isinstance(reply, str) else reply


def vector_of(text):
    """Counts the words of each meaning."""
    return [0.01 + sum(word in text.lower() for word in words) for words in MEANINGS]


def _check_results(messages):
    """Refuses, as real providers do, a call whose result does not directly follow it."""
    awaited = []
    for message in [*messages, {"role": "end"}]:
        if message["role"] == "tool" and awaited[:1] == [message["tool_call_id"]]:
            awaited.pop(0)
        elif awaited or message["role"] == "tool":
            return Refusal(400, '{"error": {"message": "Calls and results do not pair up."}}')
        else:
            awaited = [each["id"] for each in message.get("tool_calls", [])]
    return None


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        page = self.server.model.pages.get(self.path)
        self._start(200 if page else 404, [])
        self.wfile.write(json.dumps(page).encode())

    def do_POST(self):
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        if self.path.endswith("/embeddings"):
            self._embed(request["input"])
            return
        number, reply = self.server.model.answer(request)
        try:
            if isinstance(reply, Refusal):
                self._start(reply.status, reply.headers)
                self.wfile.write(reply.body.encode())
            else:
                self._stream(number, reply)
        except ConnectionError:
            pass  # The kernel hung up, as it does on an interrupt.

    def _embed(self, texts):
        self.server.model.embedded.extend(texts)
        data = [{"index": i, "embedding": vector_of(text)} for i, text in enumerate(texts)]
        self._start(200, [("Content-Type", "application/json")])
        self.wfile.write(json.dumps({"data": data}).encode())

    def _start(self, status, headers):
        self.send_response(status)
        for name, value in headers:
            self.send_header(name, value)
        self.end_headers()

    def _stream(self, number, reply):
        self._start(200, [("Content-Type", "text/event-stream")])
        for field, text in (("reasoning_content", reply.thinking), ("content", reply.text)):
            for start in range(0, len(text), 8):
                self._delta({field: text[start : start + 8]})
        if reply.hold:
            reply.hold.wait(60)
        if reply.rest:
            self._delta({"content": reply.rest})
        for index, (name, arguments) in enumerate(reply.calls):
            written = arguments if isinstance(arguments, str) else json.dumps(arguments)
            function = {"name": name, "arguments": written}
            part = {"index": index, "id": f"call_{number}_{index}", "function": function}
            self._delta({"tool_calls": [part]})
        if reply.finish:
            usage = {"prompt_tokens": reply.input_tokens, "completion_tokens": 10}
            self._send({"choices": [{"delta": {}, "finish_reason": reply.finish}], "usage": usage})
            self.wfile.write(b"data: [DONE]\n\n")

    def _delta(self, delta):
        self._send({"choices": [{"index": 0, "delta": delta}]})

    def _send(self, chunk):
        self.wfile.write(f"data: {json.dumps(chunk)}\n\n".encode())

    def log_message(self, *arguments):
        pass
