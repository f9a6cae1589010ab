"""The gateway as the proxy of cells and programs, and --web. Every server is on loopback: names
exist only at the user's proxy, which is a mock."""

import gzip
import json
import socket
import socketserver
import ssl
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import quote

import pytest
from fake_model import call
from kernel_driver import IAGENT, TIMEOUT, clean_environment
from test_network import PASSWORD, Proxy

KEY = "tvly-4f9c2b7e1d8a6350"
COOKIE = "c00k1e-9d41e7b2"
LARGE = 12_000_000


class Site(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"

    def do_GET(self):
        self.server.seen.append(self.path)
        if "large" in self.path:
            self.answer(bytes(LARGE))
        elif "old" in self.path:
            self.answer(b"", 302, Location="/picture")
        elif "picture" in self.path:
            self.answer(gzip.compress(b"\x89PNG\xff"), **{"Content-Encoding": "gzip"})
        else:
            self.answer(f"Visit {len(self.server.seen)} 你好".encode())

    def do_POST(self):
        self.server.seen.append(self.path)
        body = self.rfile.read(int(self.headers["Content-Length"])).decode()
        echo = {"body": body, "from": self.headers["Authorization"], "session": COOKIE}
        self.answer(json.dumps(echo).encode(), **{"Set-Cookie": f"id={COOKIE}"})

    def answer(self, body, status=200, **headers):
        self.send_response(status)
        headers |= {"Content-Type": "text/plain; charset=utf-8", "Content-Length": len(body)}
        for name, value in headers.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_):
        pass


@pytest.fixture
def web(tmp_path_factory):
    """A site, as site.test behind a proxy with a password, and with no TLS on loopback."""
    folder = tmp_path_factory.mktemp("tls")
    make = "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=site"
    make += " -addext subjectAltName=DNS:site.test -keyout key.pem -out site.pem"
    subprocess.run(make.split(), cwd=folder, check=True, capture_output=True)
    tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    tls.load_cert_chain(folder / "site.pem", folder / "key.pem")
    secure, plain = (ThreadingHTTPServer(("127.0.0.1", 0), Site) for _ in range(2))
    secure.socket = tls.wrap_socket(secure.socket, server_side=True)
    proxy = socketserver.ThreadingTCPServer(("127.0.0.1", 0), Proxy)
    proxy.daemon_threads = True
    proxy.hosts, proxy.ports = [], {"site.test": secure.server_port}
    proxy.seen = secure.seen = plain.seen = []
    proxy.local = f"http://127.0.0.1:{plain.server_port}"
    address = f"127.0.0.1:{proxy.server_address[1]}"
    proxy.env = {
        "HTTPS_PROXY": f"http://me:{quote(PASSWORD)}@{address}",
        "ALL_PROXY": address,
        "SSL_CERT_FILE": str(folder / "site.pem"),
    }
    for server in (secure, plain, proxy):
        threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
    yield proxy
    for server in (secure, plain, proxy):
        server.shutdown()
        server.server_close()


TYPED = """import dotenv, openai, os, requests, ssl, urllib.request
dotenv.load_dotenv(".env")
assert os.environ["GOOGLE_API_KEY"].startswith("tvly")
from huggingface_hub import InferenceClient
hi = dict(model="a/b", messages=[{"role": "user", "content": "Hi"}])
deepseek = openai.OpenAI(api_key="YOUR_KEY", base_url="https://api.deepseek.com")
pieces = deepseek.chat.completions.create(stream=True, **hi)
print("".join(each.choices[0].delta.content or "" for each in pieces))
print(InferenceClient().chat_completion(**hi).choices[0].message.content)
strict = ssl.create_default_context()
strict.verify_flags |= ssl.VERIFY_X509_STRICT  # As from Python 3.13.
print(urllib.request.urlopen("https://api.openai.com/v1/models", context=strict).status)
requests.get("https://site.test/")"""
MODELS_CODE = "import requests; print(requests.get('{}').text)"


def test_a_typed_address_reaches_the_model_and_other_hosts_are_tunnelled(
    start_notebook, model, web, tmp_path
):
    (tmp_path / ".env").write_text(f"GOOGLE_API_KEY={KEY}\nHF_TOKEN=your_token_here")
    kernel = start_notebook(model.env | web.env)
    model.will("One.", "Two.")
    offline = kernel.run("%config gateway=on network=off\n" + TYPED)
    assert offline.printed == "One.\nTwo.\n200\n"
    assert (offline.ename, web.hosts) == ("ProxyError", [])
    assert "The setting network is off" in offline.evalue

    online = kernel.run("""%config network=on
import urllib.request
page = urllib.request.urlopen("https://site.test/large")
page.fp.raw._sock.getpeercert()["issuer"], len(page.read())""")
    assert online.value == f"(((('commonName', 'site'),),), {LARGE})"

    # The password of the user's proxy is kept from a model's code.
    code = "import urllib.request; urllib.request.urlopen('https://site.test/')"
    model.will(call("python", code=code), "Done.")
    kernel.run("%agent Fetch it.")
    assert "(from ALL_PROXY) asks for a user name" in model.sent("tool")[0]


LESSON = """import getpass, httpx, os, requests
from iagent import llm, tools
if not os.environ.get("TAVILY_API_KEY"):
    os.environ["TAVILY_API_KEY"] = getpass.getpass()
key = os.environ["TAVILY_API_KEY"]
topic = input("Topic? ")
for _ in range(2):
    print(requests.get(f"https://site.test/v6/{key}", params={"q": topic, "api_key": key}).text)
print(httpx.get("https://site.test/old", follow_redirects=True).content)
print(requests.get(LOCAL).text)
signed = {"Authorization": "Bearer hand-typed-7c1e9b"}
print(requests.post("https://site.test/", json={"api_key": key}, headers=signed).status_code)
print(tools.visit_webpage(url="https://site.test/tool").text)
print(llm(topic).text)
"""


def test_a_lesson_replays_its_pages_and_input_with_no_key_or_network(
    start_notebook, model, web, tmp_path
):
    lesson = f"LOCAL = '{web.local}'\n{LESSON}"
    teacher = start_notebook(model.env | web.env | {"IAGENT_ALLOW_PRIVATE_URLS": "on"})
    model.will("Tea is a drink.")
    live = teacher.run(f"%record r.jsonl --web\n{lesson}", answers=[KEY, "tea"])
    assert live.status == "ok"
    assert "r.jsonl" not in live.text.replace("Recording to r.jsonl", "").replace("`r.jsonl`", "")
    assert teacher.run("len(requests.get('https://site.test/large').content)").value == str(LARGE)
    assert "keeps pages from 127.0.0.1, site.test." in teacher.run("%record off").text
    kept = (tmp_path / "r.jsonl").read_text(encoding="utf-8")
    assert [each for each in (KEY, COOKIE, "hand-typed", "Set-Cookie") if each in kept] == []
    assert len(kept) < 10_000

    web.seen.clear()
    learner = start_notebook(web.env)
    played = learner.run(f"%config network=off\n%replay r.jsonl --strict\n{lesson}")
    assert played.status == "ok"
    assert played.printed == live.printed
    missed = learner.run("requests.get('https://site.test/new').raise_for_status()")
    assert "r.jsonl has no page for GET https://site.test/new" in missed.evalue
    assert "! The recording r.jsonl has no page" in missed.text
    by_model = call("python", code=MODELS_CODE.format(web.local))
    model.will(by_model, "Done.")
    learner.run(f"%replay r.jsonl\n%config base_url={model.url} model=fake\n%agent Fetch it.")
    assert "network is off" in model.sent("tool")[0]

    own = learner.run("""import http.server, threading
server = http.server.HTTPServer(("127.0.0.1", 0), http.server.SimpleHTTPRequestHandler)
threading.Thread(target=server.serve_forever, daemon=True).start()
requests.get(f"http://127.0.0.1:{server.server_port}/r.jsonl").status_code""")
    assert own.value == "200"
    assert web.seen == []


JAVA_CLIENT = """import java.net.http.*;
String fetch(String address, String json) throws Exception {
  var request = HttpRequest.newBuilder(URI.create(address));
  if (json != null) request.POST(HttpRequest.BodyPublishers.ofString(json.replace('\\'', '"')));
  var text = HttpResponse.BodyHandlers.ofString();
  return HttpClient.newHttpClient().send(request.build(), text).body();
}
HttpClient.newHttpClient();"""
JAVA_LESSON = """var hi = "{'model': 'gpt-4o', 'messages': [{'role': 'user', 'content': 'Hi'}]}";
var own = com.sun.net.httpserver.HttpServer.create(new InetSocketAddress("127.0.0.1", 0), 0);
own.start();
System.out.println(fetch("http://127.0.0.1:" + own.getAddress().getPort(), null).contains("404"));
System.out.println(fetch("https://site.test/", null));
var old = URI.create("https://site.test/").toURL().openStream();
System.out.println(new String(old.readAllBytes(), "UTF-8"));
System.out.println(System.getenv("OPENAI_API_KEY") != null);"""
JAVA_TYPED = 'fetch("https://api.openai.com/v1/chat/completions", hi)'


def test_java_cells_have_the_proxy_and_keep_their_variables(start_notebook, model, web):
    kernel = start_notebook(model.env | web.env)
    kernel.run("%%java\n" + JAVA_CLIENT)
    live = kernel.run("%config gateway=on\n%record r.jsonl --web\n%%java\n" + JAVA_LESSON)
    assert live.printed == "true\nVisit 1 你好\nVisit 2 你好\ntrue\n"

    # Another program needs the token.
    port = int(kernel.run('%java URI.create(System.getenv("HTTP_PROXY")).getPort()').value)
    with socket.create_connection(("127.0.0.1", port)) as other:
        other.sendall(b"CONNECT site.test:443 HTTP/1.1\r\n\r\n")
        assert other.recv(12) == b"HTTP/1.1 407"
    off = kernel.run('%config gateway=off\n%record off\n%java "" + System.getenv("OPENAI_API_KEY")')
    assert off.value == "null"

    kernel.run("%config gateway=on network=off\n%replay r.jsonl\n%%java\n" + JAVA_CLIENT)
    assert kernel.run("%%java\n" + JAVA_LESSON).printed == live.printed
    model.will("Hello.")
    assert "Hello." in kernel.run("%replay off\n%java " + JAVA_TYPED).value
    assert "403" in kernel.run('%java fetch("https://site.test/", null)').evalue
    assert len(web.seen) == 2


PROGRAM = """import os, sys, requests
print(requests.get("https://site.test/" + sys.argv[1], {"key": os.environ["MAP_KEY"]}).text)
print(requests.post("https://api.smith.langchain.com/runs/multipart", os.urandom(9)).status_code)
"""


def test_any_program_has_its_pages_replayed_and_sends_no_telemetry(home, web, tmp_path):
    def iagent(*words, page="a", **env):
        command = [*IAGENT, *words, "--", sys.executable, "-c", PROGRAM, page]
        env = clean_environment(home) | web.env | env
        options = {"capture_output": True, "encoding": "utf-8", "timeout": TIMEOUT}
        return subprocess.run(command, cwd=tmp_path, env=env, check=False, **options)

    recorded = iagent("record", "r.jsonl", "--web", MAP_KEY=KEY)
    assert recorded.stdout == "Visit 1 你好\n502\n"
    assert "keeps pages from site.test." in recorded.stderr
    played = iagent("replay", "r.jsonl")
    assert (played.returncode, played.stdout, played.stderr) == (0, "Visit 1 你好\n200\n", "")
    missed = iagent("replay", "r.jsonl", page="b")
    assert (missed.returncode, len(web.seen)) == (1, 1)
    assert "no page for GET https://site.test/b" in missed.stderr
