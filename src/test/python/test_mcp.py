"""MCP servers, real and awkward, through a real kernel."""

import json
import re
import shutil
import socket
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path

import pytest
from awkward_mcp_server import LONG
from fake_model import KEY, call, calls
from http_mcp_server import Service, rpc
from kernel_driver import PORTS, ROOT, clean_environment, wait_until

PACKAGES = ROOT / "target" / "mcp-servers" / "node_modules" / "@modelcontextprotocol"
EVERYTHING = str(PACKAGES / "server-everything" / "dist" / "index.js")
FILESYSTEM = str(PACKAGES / "server-filesystem" / "dist" / "index.js")
AWKWARD = str(Path(__file__).with_name("awkward_mcp_server.py"))


def configure(kernel, **servers):
    (kernel.cwd / "mcp.json").write_text(json.dumps({"mcpServers": servers}))
    kernel.trust()


def awkward(label, **fields):
    return {"command": sys.executable, "args": [AWKWARD, label], **fields}


def states(result):
    return dict(re.findall(r"(?m)^(\w+) +(running|failed|disabled|stopped)\b", result.text))


def said(result):
    return result.text + (result.evalue or "")


def is_listening(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


def is_running(pid):
    state = subprocess.run(["ps", "-o", "stat=", "-p", pid], capture_output=True, check=False)
    return state.stdout.strip()[:1] not in (b"", b"Z")


@pytest.fixture
def everything_url(home):
    if not (shutil.which("node") and PACKAGES.exists()):
        pytest.skip("The reference MCP servers need npm; verify.py installs them when it is there.")
    port = next(PORTS)
    # The server has no setting for its address, and would listen on every one.
    loopback = Path(__file__).with_name("loopback_only.cjs")
    command = ["node", "--require", loopback, EVERYTHING, "streamableHttp"]
    env = clean_environment(home) | {"PORT": str(port)}
    with subprocess.Popen(command, env=env, stdout=subprocess.DEVNULL) as server:
        try:
            wait_until(lambda: is_listening(port))
            yield f"http://127.0.0.1:{port}/mcp"
        finally:
            server.kill()


def test_the_reference_servers(everything_url, agent, model, tmp_path):
    subprocess.run(["git", "init", "-q", tmp_path], check=True)
    (tmp_path / "poem.txt").write_text("床前明月光", encoding="utf-8")
    configure(
        agent,
        everything={"command": "node", "args": [EVERYTHING, "stdio"]},
        web={"url": everything_url},
        files={"command": "node", "args": [FILESYSTEM, "."]},
        git={"command": sys.executable, "args": ["-m", "mcp_server_git"]},
    )
    model.will(
        calls(
            call("get-sum", a=19, b=23),
            call("web_echo", message="你好"),
            call("read_text_file", path=str(tmp_path / "poem.txt")),
            call("git_status", repo_path=str(tmp_path)),
            call("get-env"),
        ),
        "Done.",
    )

    assert agent.run("Try them all.").status == "ok"

    total, echo, poem, status, environment = model.sent("tool")
    assert "42" in total
    assert "你好" in echo
    assert poem == "床前明月光"
    assert "poem.txt" in status
    assert "PATH" in environment
    assert "IAGENT_API_KEY" not in environment
    assert {"read_file", "files_read_file"} <= set(model.tools_offered())
    listed = states(agent.run("%mcp"))
    assert listed == dict.fromkeys(["everything", "web", "files", "git"], "running")
    for tool in ("get-tiny-image", "web_get-tiny-image"):
        assert "data:image/png;base64,iVBOR" in agent.run(f"%tool {tool}").html
    assert "[Link to demo://" in agent.run("%tool get-resource-links").text
    assert "denied" in said(agent.run(f"%tool read_text_file path={AWKWARD}"))


@pytest.fixture
def folder(shared_agent):
    return shared_agent.cwd


def test_names_and_schemas_are_made_fit_and_route_back(shared_agent, shared_model, folder):
    configure(shared_agent, one=awkward("one"), two=awkward("two"))
    shared_model.will("Hello.")
    shared_agent.run("Hello.")
    names = shared_model.tools_offered()
    assert len(names) == len(set(names))
    assert "Be gentle with two." in shared_model.requests[-1]["messages"][0]["content"]
    assert all(re.fullmatch(r"[A-Za-z_][\w-]{0,63}", name, re.ASCII) for name in names)
    tools = {t["function"]["name"]: t["function"] for t in shared_model.requests[-1]["tools"]}
    assert tools["tag"]["parameters"]["properties"]["tags"] == {"type": "array", "items": {}}
    assert tools["one_bash"]["parameters"] == {"type": "object", "properties": {}}

    renamed = [name for name in names if name.startswith("one_")]
    shared_model.will(calls(*map(call, [*renamed, "tag", "two_tag"])), "Done.")
    shared_agent.run("Call them.")
    own = ["bash", "files.list", "files/list", "查询", "搜索", LONG + "a", LONG + "b", "tag"]
    assert shared_model.sent("tool")[-9:] == [*(f"one ran {n}." for n in own), "two ran tag."]

    shared_agent.run("%tool grow")
    wait_until(lambda: "grown" in shared_agent.run("%mcp").text)


def test_failed_servers_are_reported_once_and_the_others_work(shared_agent, shared_model, folder):
    complain = "echo tried >> tries; echo no licence >&2; exit 3"
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        configure(
            shared_agent,
            good=awkward("good"),
            off=awkward("off", disabled=True),
            quits={"command": "sh", "args": ["-c", complain]},
            absent={"command": "no-such-program"},
            silent={"command": "sleep", "args": [300], "connect_timeout": 0.2},
            unset=awkward("unset", env={"TOKEN": "${NOT_SET}"}),
            modern=awkward("too new"),
            typo={"command": "sh", "args": "-c true"},
            away={"url": f"http://127.0.0.1:{deaf.getsockname()[1]}/mcp"},
        )
        shared_model.will(call("tag"), "Done.", "Again.")
        first = shared_agent.run("Tag it.")
        assert "good ran tag" in first.text
        causes = [
            "code 3",
            "no licence",
            "not found",
            "0.2 s",
            "NOT_SET",
            "speaks MCP up to 2025-11-25",
            '"args"',
            "Nothing answers",
        ]
        assert [cause for cause in causes if cause not in first.text] == []
        assert "did not start" not in shared_agent.run("And again.").text

        failed = dict.fromkeys(
            ["quits", "absent", "silent", "unset", "modern", "typo", "away"], "failed"
        )
        assert states(shared_agent.run("%mcp")) == {"good": "running", "off": "disabled", **failed}
        assert (folder / "tries").read_text() == "tried\n"
        assert "no licence" in shared_agent.run("%mcp --restart").text
        assert (folder / "tries").read_text() == "tried\n" * 2


class Refuser(BaseHTTPRequestHandler):
    def do_POST(self):
        self.rfile.read(int(self.headers["Content-Length"]))
        self.server.seen = f"{self.path} {self.headers['Authorization']}"
        self.send_response(401 if self.path == "/locked" else 404)
        self.end_headers()
        self.wfile.write(self.server.seen.encode())


def test_headers_are_sent_and_a_refusal_shows_no_key(shared_agent, folder):
    (folder / ".env").write_text("PHRASE=open-sesame-123\n")
    headers = {"Authorization": "Bearer ${PHRASE}"}
    with HTTPServer(("127.0.0.1", 0), Refuser) as server:
        threading.Thread(target=server.serve_forever, args=[0.02], daemon=True).start()
        for path, status in (("/locked", "401"), ("/mcp?apiKey=second-secret", "404")):
            url = f"http://127.0.0.1:{server.server_port}{path}"
            configure(shared_agent, web={"url": url, "headers": headers})
            shown = shared_agent.run("%mcp").text
            assert server.seen == f"{path} Bearer open-sesame-123"
            assert status in shown
            assert not re.search("sesame|second-secret", shown)
        server.shutdown()


@pytest.fixture
def service(shared_agent):
    with Service() as server:
        threading.Thread(target=server.serve_forever, args=[0.02], daemon=True).start()
        configure(shared_agent, web={"url": server.url, "execute_timeout": 2})
        yield server
        server.shutdown()


def test_a_service_replies_in_every_form(shared_agent, service):
    shared_agent.run("%mcp")
    for tool in ("plain", "stream", "resume"):
        assert f"Ran {tool}." in shared_agent.run(f"%tool {tool}").text
    faults = {"cut": "no reply", "huge": "16 MB", "huge_event": "16 MB", "hang": "within 2 s"}
    for tool, fault in faults.items():
        assert fault in said(shared_agent.run(f"%tool {tool}"))
    wait_until(lambda: ("notifications/cancelled", "1", "2025-06-18") in service.seen)


def test_a_session_is_kept_renewed_and_ended(shared_agent, service):
    shared_agent.run("%mcp")
    assert service.seen[:3] == [
        ("initialize", None, None),
        ("notifications/initialized", "1", "2025-06-18"),
        ("tools/list", "1", "2025-06-18"),
    ]
    service.session = 2
    assert "Ran plain." in shared_agent.run("%tool plain").text
    assert service.seen.count(("initialize", None, None)) == 2
    service.version = "2099-01-01"
    assert "speaks MCP up to" in shared_agent.run("%mcp --restart").text
    wait_until(lambda: ("DELETE", "2", "2025-06-18") in service.seen)


def test_a_service_is_heard_when_it_speaks_unasked(shared_agent, service):
    shared_agent.run("%mcp")
    service.tools.append("grown")
    service.unasked.put(rpc(id="a", method="ping"))
    service.unasked.put(rpc(id="b", method="roots/list"))
    service.unasked.put(rpc(method="notifications/tools/list_changed"))
    wait_until(lambda: "grown" in shared_agent.run("%mcp").text)
    wait_until(lambda: {"a", "b"} <= set(service.replies))
    assert service.replies["a"]["result"] == {}
    assert service.replies["b"]["error"]["code"] == -32601


def test_calls_that_go_wrong(shared_agent, folder):
    configure(shared_agent, odd=awkward("odd", execute_timeout=0.5))
    assert "within 0.5 s" in said(shared_agent.run("%mcp\n%tool hang"))
    assert "not on Sundays" in said(shared_agent.run("%tool refuse"))
    assert 'It is mild.\n  {"degrees":17}' in shared_agent.run("%tool weather").text
    assert "Cancelled: ['hang']" in shared_agent.run("%tool cancelled").text
    media = shared_agent.run("%tool media").text
    assert "[audio/wav, 3 bytes, not shown]" in media
    assert "[image/png, damaged, not shown]" in media
    assert "out of cheese" in said(shared_agent.run("%tool crash"))
    after = shared_agent.run("%tool tag").text
    assert "started again" in after
    assert "odd ran tag" in after


def test_an_interrupt_ends_a_start_or_a_call(shared_agent, folder):
    stuck = {"command": "sh", "args": ["-c", "touch hanging; sleep 300"], "connect_timeout": 300}
    for server in (stuck, awkward("slow", execute_timeout=300)):
        (folder / "hanging").unlink(missing_ok=True)
        configure(shared_agent, slow=server)
        sent = shared_agent.send("%mcp\n%tool hang")
        wait_until((folder / "hanging").exists)
        shared_agent.interrupt()
        assert shared_agent.wait(sent).ename == "Interrupted"
    assert "slow ran tag" in shared_agent.run("%tool tag").text


def test_a_destructive_tool_is_asked_about_unless_approved(shared_agent, shared_model, folder):
    configure(shared_agent, db=awkward("db", autoApprove=["drop"]))
    shared_agent.run("%mcp")
    shared_model.will(call("drop"), call("wipe"), "Done.")
    result = shared_agent.run("Clean up.", answers=["n"])
    dropped, wiped = shared_model.sent("tool")[-2:]
    assert len(result.prompts) == 1
    assert dropped == "db ran drop."
    assert "db ran" not in wiped


def test_a_tool_that_may_destroy_is_asked_about_but_runs_unattended(
    shared_agent, shared_model, folder
):
    configure(shared_agent, db=awkward("db"))
    shared_agent.run("%mcp")
    shared_model.will(call("alter"), "Done.", call("alter"), "Done.")
    assert len(shared_agent.run("Alter it.", answers=["n"]).prompts) == 1
    assert "db ran" not in shared_model.sent("tool")[-1]
    shared_agent.run("Alter it.", allow_stdin=False)
    assert shared_model.sent("tool")[-1] == "db ran alter."


def test_an_editors_entry_runs_as_it_does_there(kernel):
    folder = kernel.cwd
    (folder / "inner").mkdir()
    (folder / "inner.env").write_text("COLOUR=green\n")
    entry = awkward(
        "${LABEL:-plain}",
        cwd="${workspaceFolder}/inner",
        envFile="inner.env",
        disabledTools=["wipe"],
        dev={"watch": "*.py"},
    )
    (folder / "mcp.json").write_text(json.dumps({"servers": {"odd": entry}}))
    first = kernel.run("%tool environment", answers=["yes"]).text
    assert f'"folder": "{folder.resolve() / "inner"}"' in first
    assert '"COLOUR": "green"' in first
    assert 'does not use its "dev"' in first
    assert "plain ran tag" in kernel.run("%tool tag").text
    listed = kernel.run("%mcp").text
    assert 'does not use its "dev"' in listed
    assert "drop" in listed
    assert "wipe" not in listed


def test_a_proxys_password_reaches_only_a_server_that_asks_for_it(start_kernel, model, tmp_path):
    proxy = model.url.removesuffix("/v1").replace("//", "//ada:pw@")
    kernel = start_kernel(env={"HTTPS_PROXY": proxy})
    seen = {"command": "sh", "args": ["-c", "printenv HTTPS_PROXY >$0"]}
    configure(
        kernel,
        plain=seen | {"args": [*seen["args"], "plain"]},
        asks=seen | {"args": [*seen["args"], "asks"], "env": {"HTTPS_PROXY": "${HTTPS_PROXY}"}},
    )
    assert kernel.run("%mcp").text.count("without the password") == 1
    assert (tmp_path / "plain").read_text().startswith("http://127.0.0.1:")
    assert (tmp_path / "asks").read_text().startswith("http://ada:pw@127.0.0.1:")


def test_an_editors_list_is_pointed_out_and_runs_in_its_project(kernel, tmp_path):
    (tmp_path / ".vscode").mkdir()
    (tmp_path / ".vscode/mcp.json").write_text(json.dumps({"servers": {"odd": awkward("odd")}}))
    assert "mcp_config=.vscode/mcp.json" in kernel.run("%mcp").text
    seen = kernel.run(
        "%config mcp_config=.vscode/mcp.json\n%tool environment", answers=["yes"]
    ).text
    assert f'"folder": "{tmp_path.resolve()}"' in seen


def test_the_file_as_people_save_it(shared_agent, folder):
    saved = '\ufeff{\r\n// mine\r\n"mcpServers": {\r\n"a": {"disabled": true,},\r\n},\r\n}\r\n'
    (folder / "mcp.json").write_bytes(saved.encode())
    assert states(shared_agent.run("%mcp")) == {"a": "disabled"}
    (folder / "mcp.json").write_bytes(saved.replace('"a":', '"a"').encode())
    assert "mcp.json, line 4" in shared_agent.run("%mcp").evalue
    (folder / "mcp.json").unlink()
    assert "No MCP servers" in shared_agent.run("%mcp").text


def test_a_server_starts_late_gets_little_and_dies_with_the_kernel(start_kernel, tmp_path, home):
    own = {"SERVICE_TOKEN": "${MINE}", "GREETING": "你好"}
    classes = home / "classes.log"
    env = {"OPENAI_API_KEY": KEY, "MINE": "a-private-value", "UNRELATED": "1"}
    kernel = start_kernel(env=env | {"JAVA_TOOL_OPTIONS": f"-Xlog:class+load:file={classes}"})
    configure(kernel, odd=awkward("odd", env=own))
    assert kernel.run("%tool calculator expression=1+1").status == "ok"
    assert "mcp.ServerClient source" not in classes.read_text()

    shown = kernel.run("%tool environment").text
    assert "mcp.ServerClient source" in classes.read_text()
    assert '"SERVICE_TOKEN": "[key hidden]"' in shown
    assert json.dumps("你好") in shown
    assert f'"folder": "{tmp_path.resolve()}"' in shown
    assert [name for name in env if name in shown] == []

    kernel.run("%tool spawn")
    pids = (tmp_path / "pids").read_text().split()
    assert all(map(is_running, pids))
    kernel.process.kill()
    wait_until(lambda: not any(map(is_running, pids)))


def test_a_name_stays_with_its_server_while_that_is_down(kernel, tmp_path):
    configure(kernel, one=awkward("one"), two=awkward("two"))
    kernel.run("%tool crash")
    assert "one ran tag" in kernel.run("%tool tag").text
    kernel.run("%tool crash")
    assert "two ran tag" in kernel.run("%tool two_tag").text
    assert "one had stopped" in kernel.run("%mcp").text


def test_a_running_service_that_can_write_is_refused_in_a_comparison(
    agent, model, tmp_path, everything_url
):
    configure(agent, web={"url": everything_url})
    assert "cannot be kept apart" in agent.run("%%compare fake\nGo").evalue
    assert model.requests == []
