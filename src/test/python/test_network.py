"""Proxies, certificates and headers, through a real kernel. Names under .test exist only at the
proxy, which leads them to servers on loopback."""

import base64
import contextlib
import json
import os
import select
import socket
import socketserver
import ssl
import subprocess
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import quote, urlsplit

import pytest
from fake_model import Refusal, call

PASSWORD = "open@sesame+1"
LOGIN = b"Proxy-Authorization: Basic " + base64.b64encode(f"me:{PASSWORD}".encode())


class Proxy(socketserver.StreamRequestHandler):
    """Speaks SOCKS 5, and HTTP with a password."""

    rbufsize = 0

    def handle(self):
        first = self.rfile.read(1)
        host, start = self.socks() if first == b"\5" else self.http(first)
        if host:
            self.server.hosts.append(host)
            with socket.create_connection(("127.0.0.1", self.server.ports[host])) as far:
                far.sendall(start)
                other = {far: self.request, self.request: far}
                while data := (ready := select.select(list(other), [], [])[0][0]).recv(65536):
                    other[ready].sendall(data)

    def socks(self):
        self.rfile.read(self.rfile.read(1)[0])
        self.wfile.write(b"\5\0")
        host = self.rfile.read(self.rfile.read(5)[4] + 2)[:-2].decode()
        self.wfile.write(b"\5\0\0\1" + bytes(6))
        return host, b""

    def http(self, head):
        while not head.endswith(b"\r\n\r\n"):
            head += self.rfile.readline() or b"\r\n\r\n"
        method, target = head.decode().split()[:2]
        host = urlsplit(target if "//" in target else f"//{target}").hostname
        if LOGIN not in head or host not in self.server.ports:
            status = 403 if LOGIN in head else 407
            fields = "Proxy-Authenticate: Basic\r\nContent-Length: 0\r\nConnection: close"
            self.wfile.write(f"HTTP/1.1 {status} No\r\n{fields}\r\n\r\n".encode())
            return None, b""
        if method != "CONNECT":
            return host, head
        self.wfile.write(b"HTTP/1.1 200 OK\r\n\r\n")
        return host, b""


class Site(BaseHTTPRequestHandler):
    """A model, an MCP server, a hub and a page in one."""

    def do_GET(self):
        if "/resolve/" in self.path:
            self.answer(302, "", Location="https://store.test/file")
        elif self.path.endswith(".pom"):
            names = "<groupId>x</groupId><artifactId>far</artifactId><version>1</version>"
            self.answer(200, f"<project><modelVersion>4.0.0</modelVersion>{names}</project>")
        elif self.path == "/login":
            self.answer(407, "", **{"Proxy-Authenticate": "OkHttp-Preemptive"})
        else:
            self.answer(405 if self.path == "/mcp" else 200, "A page.")

    def do_POST(self):
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        if self.path != "/mcp":
            self.answer(200, json.dumps({"choices": [{"message": {"content": "From afar."}}]}))
        elif "id" in request:
            result = {
                "protocolVersion": "2025-06-18",
                "capabilities": {"tools": {}},
                "serverInfo": {"name": "far", "version": "1"},
                "tools": [{"name": "far_tool", "inputSchema": {"type": "object"}}],
            }
            self.answer(200, json.dumps({"jsonrpc": "2.0", "id": request["id"], "result": result}))
        else:
            self.answer(202, "")

    def answer(self, status, body, **headers):
        self.server.seen.append(self.headers)
        self.send_response(status)
        for name, value in {"Content-Type": "application/json", **headers}.items():
            self.send_header(name, value)
        self.send_header("Content-Length", str(len(body)))
        self.send_header("Connection", "close")
        self.end_headers()
        self.wfile.write(body.encode())

    def log_message(self, *arguments):
        pass


@contextlib.contextmanager
def serving(server):
    server.daemon_threads = True
    server.handle_error = lambda *_: None  # The kernel hangs up on what it does not trust.
    threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
    with server:
        yield server
        server.shutdown()


@pytest.fixture
def site(tmp_path):
    """Serves with TLS, under a certificate that is left in campus.pem."""
    command = (
        "openssl req -x509 -newkey rsa:2048 -nodes -subj /CN=campus -keyout key -out campus.pem"
        " -addext subjectAltName=DNS:far.test,DNS:store.test"
    )
    subprocess.run(command.split(), cwd=tmp_path, check=True, capture_output=True)
    tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    tls.load_cert_chain(tmp_path / "campus.pem", tmp_path / "key")
    server = ThreadingHTTPServer(("127.0.0.1", 0), Site)
    server.socket, server.seen = tls.wrap_socket(server.socket, server_side=True), []
    with serving(server):
        yield server


@pytest.fixture
def proxy(site, model):
    server = socketserver.ThreadingTCPServer(("127.0.0.1", 0), Proxy)
    server.hosts, server.place = [], f"127.0.0.1:{server.server_address[1]}"
    server.url = f"http://me:{quote(PASSWORD)}@{server.place}"
    server.ports = dict.fromkeys(["far.test", "store.test"], site.server_port)
    server.ports["plain.test"] = urlsplit(model.url).port
    with serving(server):
        yield server


FAR = {
    "IAGENT_BASE_URL": "https://far.test/v1",
    "IAGENT_MODEL": "m",
    "IAGENT_ALLOW_PRIVATE_URLS": "on",
    "IAGENT_WIKIPEDIA_BASE_URL": "https://far.test",
    "HF_ENDPOINT": "https://far.test",
}


def said(kernel, code):
    result = kernel.run(code, answers=["yes"])
    text = f"{result.text} {result.evalue}"
    assert "sesame" not in text + kernel.log
    return text


def add_mcp_server(folder):
    (folder / "mcp.json").write_text('{"mcpServers": {"far": {"url": "https://far.test/mcp"}}}')


@pytest.mark.parametrize("kind", ["http", "socks"])
def test_every_request_takes_the_proxy(start_kernel, proxy, site, tmp_path, home, kind):
    (tmp_path / ".env").write_text(
        f"https_proxy={proxy.url}\nSSL_CERT_FILE=campus.pem"
        if kind == "http"
        else f"ALL_PROXY=socks5://{proxy.place}\nREQUESTS_CA_BUNDLE=campus.pem"
    )
    add_mcp_server(tmp_path)
    program = home / "llama-server"  # It is looked for before the download, and never started.
    program.touch(0o755)
    kernel = start_kernel(env=FAR | {"PATH": f"{home}{os.pathsep}{os.environ['PATH']}"})
    assert "far_tool" in said(kernel, "%mcp")
    assert "From afar." in said(kernel, "Hello")
    assert "A page." in said(kernel, "%tool visit_webpage url=https://far.test/")
    said(kernel, "%tool visit_webpage url=https://far.test/login")  # It asks for the password.
    assert "is another file" in said(kernel, "%model local hf:a/b/c.gguf")
    if kind == "http":
        mirror = "<mirror><id>far</id><mirrorOf>*</mirrorOf><url>https://far.test</url></mirror>"
        (home / ".m2").mkdir()
        (home / ".m2/settings.xml").write_text(f"<settings><mirrors>{mirror}</mirrors></settings>")
        assert "far-1.jar" in said(kernel, "%maven x:far:1")
    assert set(proxy.hosts) == {"far.test", "store.test"}
    assert not any("Proxy-Authorization" in headers for headers in site.seen)


def test_plain_http_takes_the_proxy_and_loopback_does_not(start_kernel, proxy, model):
    kernel = start_kernel(env=model.env | {"http_proxy": proxy.url.removeprefix("http://")})
    assert "OK." in said(kernel, "Hello")
    assert proxy.hosts == []
    kernel.run("%config base_url=http://plain.test/v1")
    assert "OK." in said(kernel, "Hello")
    assert proxy.hosts == ["plain.test"]
    assert "proxy=" not in said(kernel, "!env")


def test_errors_name_the_proxy_and_their_remedies_work(start_kernel, proxy, tmp_path):
    settings = tmp_path / ".env"
    named = f"proxy {proxy.place} (from HTTPS_PROXY)"
    settings.write_text(f"HTTPS_PROXY=http://me:sesame@{proxy.place}")
    add_mcp_server(tmp_path)
    kernel = start_kernel(env=FAR)
    for code in ("%mcp", "Hello", "%tool wikipedia_search topic=x"):
        assert f"{named} refused the user name and password" in " ".join(said(kernel, code).split())

    settings.write_text(f"HTTPS_PROXY={proxy.url}")
    blocked = said(kernel, "%tool visit_webpage url=https://blocked.test")
    assert f"{named} did not connect to blocked.test (HTTP 403)" in blocked
    assert "set SSL_CERT_FILE" in said(kernel, "Hello")
    settings.write_text(f"HTTPS_PROXY={proxy.url}\nSSL_CERT_FILE=gone.pem")
    assert "Correct SSL_CERT_FILE" in said(kernel, "Hello")
    settings.write_text(f"HTTPS_PROXY={proxy.url}\nSSL_CERT_FILE=campus.pem")
    assert "From afar." in said(kernel, "Hello")

    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        place = f"127.0.0.1:{deaf.getsockname()[1]}"
        settings.write_text(f"HTTPS_PROXY=me:sesame@{place}")
        dead = said(kernel, "%tool visit_webpage url=https://far.test")
        assert f"Could not connect to the proxy {place}" in dead


def test_headers_are_sent_to_their_server_alone_and_never_shown(
    start_kernel, proxy, site, model, tmp_path
):
    (tmp_path / ".env").write_text(f"HTTPS_PROXY={proxy.url}\nSSL_CERT_FILE=campus.pem")
    headers = "X-Team: sesame-team; Cookie: a=1; b=sesame"
    kernel = start_kernel(env=FAR | {"IAGENT_HEADERS": headers})
    assert "From afar." in said(kernel, "Hello")
    assert (site.seen[0]["X-Team"], site.seen[0]["Cookie"]) == ("sesame-team", "a=1; b=sesame")
    assert "X-Team: [key hidden]" in said(kernel, "%context --raw")
    assert "[key hidden]" in said(kernel, "%config headers")
    assert "IAGENT_HEADERS" not in said(kernel, "!env")
    kernel.run(f"%config base_url={model.url}")
    assert "X-Team" not in said(kernel, "%context --raw")


def test_a_refused_image_costs_one_request_in_a_session(agent, model, tmp_path):
    pixel = "R0lGODlhAQABAAAAACwAAAAAAQABAAACAkQBADs="
    (tmp_path / "a.gif").write_bytes(base64.b64decode(pixel))
    model.will(Refusal(400, '{"error": {"message": "unknown variant image_url"}}'))
    assert "takes no images" in said(agent, "Look at @a.gif")
    assert "takes no images" not in said(agent, "And again at @a.gif")
    assert ["image_url" in str(each) for each in model.requests] == [True, False, False]


def test_the_remedy_for_refused_tools_works(agent, model):
    model.will(call("calculator", expression="6*7"), "42.")
    agent.run("Multiply")
    refusal = Refusal(400, '{"error": {"message": "fake does not support tools"}}')
    model.otherwise = lambda request: refusal if "'tool" in str(request) else "Plain."
    assert "%%agent --tools none" in said(agent, "Go on")
    assert "Plain." in said(agent, "%%agent --tools none\nGo on")
