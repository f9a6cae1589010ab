"""Takes llama-server's place: notes how it was started, and passes requests to a fake model."""

import json
import os
import sys
import urllib.request
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path


def option(name):
    return sys.argv[sys.argv.index(name) + 1]


def die(words):
    print(words, file=sys.stderr, flush=True)
    os._exit(3)


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.send_response(503 if b"slow" in weights else 200)
        self.end_headers()

    def do_POST(self):
        body = self.rfile.read(int(self.headers["Content-Length"]))
        if b"Crash now" in body:
            die("out of memory")
        allowed = self.headers["Authorization"] == f"Bearer {os.environ['LLAMA_API_KEY']}"
        self.send_response(200 if allowed else 401)
        self.end_headers()
        if allowed:
            with urllib.request.urlopen(os.environ["FAKE_MODEL"] + self.path, body) as reply:
                self.wfile.write(reply.read())


weights = Path(option("--model")).read_bytes()
start = {"pid": os.getpid(), "argv": sys.argv[1:], "env": dict(os.environ), "cwd": str(Path.cwd())}
with Path(os.environ["STARTS"]).open("a") as starts:
    print(json.dumps(start), file=starts)
if b"broken" in weights:
    die("unknown model architecture")
print(weights[4:200].decode(errors="replace"), file=sys.stderr, flush=True)  # As its log.
HTTPServer((option("--host"), int(option("--port"))), Handler).serve_forever()
