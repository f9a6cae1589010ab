"""run, chat, doctor and serve, as real processes."""

import http.client
import io
import json
import re
import signal
import socket
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from urllib.parse import urlsplit

import pexpect
import pytest
from fake_model import KEY, Refusal, Reply, call
from kernel_driver import IAGENT, TIMEOUT, clean_environment, finish, wait_until


@pytest.fixture
def env(home, model):
    return clean_environment(home) | model.env | {"LC_ALL": "C", "TERM": "xterm"}


@pytest.fixture
def start(env, tmp_path):
    started = []

    def start(*arguments, env=env):
        pipes = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.PIPE)
        command = [*IAGENT, *arguments]
        started.append(subprocess.Popen(command, cwd=tmp_path, env=env, encoding="utf-8", **pipes))
        return started[-1]

    yield start
    for process in started:
        process.terminate()
        process.wait(TIMEOUT)


def sleeper(folder):
    """A call that runs until it is ended, and a check of whether it is running."""
    mark = f"sleeper-{folder.name}-{folder.parent.name}"

    def is_running():
        listing = subprocess.run(["ps", "-eww", "-o", "args"], capture_output=True, check=True)
        return any(line.startswith(mark.encode()) for line in listing.stdout.splitlines())

    return call("bash", command=f"exec -a {mark} sleep 300"), is_running


def test_run_keeps_the_answer_apart_from_the_trace(start, model, tmp_path):
    (tmp_path / "作业").mkdir()
    model.will(call("write_file", path="a.txt", content="你好"), f"写好了 {KEY}")
    code, out, err = finish(start("run", "--dir", "作业", "%reset 写文件"))
    assert (code, out) == (0, "写好了 [key hidden]\n"), err
    assert "▸ write_file" in err
    assert KEY not in err
    assert model.sent("user") == ["%reset 写文件"]
    assert (tmp_path / "作业/a.txt").read_text(encoding="utf-8") == "你好"


def test_run_reports_a_failure_as_json_and_asks_nobody(start, model, home, tmp_path):
    settings = f"base_url: {model.url}\r\nmodel: fake\r\napproval: always\r\n"
    (tmp_path / "other.yaml").write_text(settings, encoding="utf-8-sig")
    model.will(call("bash", command="touch made"), Refusal(400, '{"error": {"message": "Nope"}}'))
    arguments = ["run", "--json", "--config", "other.yaml", "--model", "mine", "-"]
    code, out, _ = finish(start(*arguments, env=clean_environment(home)), "\ufeffOne\r\nTwo\r\n")
    report = json.loads(out)
    assert (code, report["answer"]) == (1, None)
    assert report["calls"] == [{"name": "bash", "arguments": {"command": "touch made"}}]
    assert report["usage"]["input_tokens"] == 100
    assert "Nope" in report["error"]["problem"]
    assert (model.sent("user"), model.requests[0]["model"]) == (["One\nTwo"], "mine")
    assert not (tmp_path / "made").exists()


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["run", " "], "The task is empty"),
        (["chat", "--dir", "nowhere"], "no folder nowhere"),
        (["doctor", "--config", "none.yaml"], "no file none.yaml"),
        (["serve"], 'port cannot be "70000"'),
    ],
)
def test_misuse_is_one_line(start, env, arguments, cause):
    code, out, err = finish(start(*arguments, env=env | {"PORT": "70000"}))
    assert (code, out, err.count("\n")) == (2, "", 1)
    assert cause in err


def test_commands_speak_chinese_and_their_json_does_not(start, env, tmp_path):
    (tmp_path / "zh").mkdir()
    (tmp_path / "zh/iagent.yaml").write_text("language: zh\nmax_stepz: 3\n")
    _, out, err = finish(start("run", "--json", "--dir", "zh", " "))
    assert err.startswith("任务是空的。")
    assert json.loads(out)["error"]["problem"] == "The task is empty."
    assert "iagent.yaml 第 2 行" in finish(start("doctor", "--dir", "zh"))[1]
    assert "没有等待同意的事项" in finish(start("trust", env=env | {"LANGUAGE": "zh_CN"}))[1]


def test_ctrl_c_ends_run_and_its_children(start, model, tmp_path):
    sleep, is_running = sleeper(tmp_path)
    model.will(sleep)
    process = start("run", "Wait")
    wait_until(is_running)
    process.send_signal(signal.SIGINT)
    code, out, err = finish(process)
    assert (code, out, is_running()) == (130, "", False)
    assert err.endswith("Interrupted.\n")


def test_piped_chat(start, model, tmp_path):
    script = "%%tool write_file path=a\r\nx\r\n \r\ny\r\n\r\n一\n二\nclear\n%nte\n三\nQuit\n四\n"
    code, out, err = finish(start("chat"), "\ufeff" + script)
    assert (code, out.count("Answer")) == (1, 3)
    assert "%note" in err
    assert (tmp_path / "a").read_text().startswith("x\n \ny")
    assert (len(model.sent("user", 1)), model.sent("user")) == (2, ["三"])


def test_chat_on_a_terminal(env, model, home, tmp_path):
    chat = pexpect.spawn(
        IAGENT[0], [*IAGENT[1:], "chat"], cwd=tmp_path, env=env, encoding="utf-8", timeout=TIMEOUT
    )
    chat.logfile_read = shown = io.StringIO()

    def enter(keys, *expected):
        chat.expect_exact("iagent> ")
        chat.send(keys)
        for text in expected:
            chat.expect_exact(text)

    try:
        hold = threading.Event()
        model.will(Reply("正在回答", hold=hold))
        enter("It's \"C:\\new!! 你好\r", "正在回答")  # Shown while the reply is still open.
        hold.set()
        chat.expect_exact("Done")
        assert model.sent("user") == ["It's \"C:\\new!! 你好"]

        enter("%conf\tapproval=always api_key=hunter2-hunter2\r", "notebook")
        model.will(call("write_file", path="yes.txt", content="Shown first"))
        enter("Write\r", "Shown first", "Allow write_file")
        chat.send("y\r")
        chat.expect_exact("Done")
        assert (tmp_path / "yes.txt").exists()

        enter("%%tool write_file path=b.txt\rone\rtwo\r\r", "✓")
        assert (tmp_path / "b.txt").read_text().split() == ["one", "two"]

        enter("!echo $((6 * 7))th; sleep 300\r", "42th")
        chat.sendintr()
        chat.expect_exact("Interrupted.")
        enter("\x1bOA", "sleep 300")  # The up arrow.
        chat.sendintr()
        enter("\x04")
        chat.expect(pexpect.EOF)
    finally:
        chat.close()
    assert chat.exitstatus == 0
    assert "WARNING" not in shown.getvalue()
    history = (home / ".iagent/chat-history").read_text(encoding="utf-8")
    assert "你好" in history
    assert "hunter2" not in history


def test_doctor(start, env, model, home, prefix, tmp_path):
    (tmp_path / "iagent.yaml").write_text("max_stepz: 3\n")
    (tmp_path / "servers.json").write_text("{}")
    ready = env | {"JUPYTER_PATH": str(prefix / "share/jupyter")}
    code, out, _ = finish(start("doctor", "--json", "--config", "servers.json", env=ready))
    checks = json.loads(out)["checks"]
    assert (code, model.requests) == (0, [])
    assert "max_steps" in checks["settings"]["detail"]
    assert checks["mcp"]["detail"] == str(tmp_path / "servers.json")
    for name in ("java", "kernelspec", "model", "bash", "python", "jshell", "home"):
        assert checks[name]["status"] == "ok", checks[name]

    code, out, _ = finish(start("doctor", "--model", "deepseek", env=clean_environment(home)))
    assert code == 1
    assert re.search(r"fail +model .*DEEPSEEK_API_KEY is not set", out)


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux has a sandbox")
def test_doctor_and_sandbox_on_say_why_there_is_no_sandbox(start, env, home):
    def doctor(**variables):
        _, out, _ = finish(start("doctor", "--json", env=env | variables))
        return json.loads(out)["checks"]["sandbox"]

    assert "set sandbox to auto" in doctor(IAGENT_SANDBOX="off")["remedy"]
    assert "Install the package" in doctor(PATH=str(home))["remedy"]

    message = "bwrap: Creating new namespace failed: Operation not permitted"
    (home / "bwrap").write_text(f"#!/bin/sh\necho '{message}' >&2\nexit 1\n")
    (home / "bwrap").chmod(0o755)
    pod = {"PATH": f"{home}:{env['PATH']}", "KUBERNETES_SERVICE_HOST": "cluster.test"}
    found = doctor(**pod)
    assert found["detail"] == f"no sandbox: this container does not let bubblewrap run ({message})"
    assert "user namespaces" in found["remedy"]

    _, out, err = finish(start("chat", env=env | pod | {"IAGENT_SANDBOX": "on"}), "!true\n")
    assert message in out + err and found["remedy"] in out + err


class Client:
    def __init__(self, server):
        banner = "".join(server.stdout.readline() for _ in range(4))
        url, self.token = re.search(r'curl (\S+) -H "Authorization: Bearer (\w+)"', banner).groups()
        self.address = urlsplit(url).hostname, urlsplit(url).port

    def send(self, body, method="POST", path="/chat", **headers):
        connection = http.client.HTTPConnection(*self.address, timeout=TIMEOUT)
        data = body if isinstance(body, bytes) else json.dumps(body).encode()
        connection.request(method, path, data, {"Authorization": f"Bearer {self.token}"} | headers)
        with connection.getresponse() as response:
            return response.status, json.load(response)


def test_serve(start, env, model, tmp_path):
    server = start("serve", env=env | {"PORT": "0"})
    client = Client(server)
    assert client.address[0] == "127.0.0.1"
    pool = ThreadPoolExecutor(8)
    slow = pool.submit(client.send, b"{", **{"Content-Length": "99"})
    second = start("serve", "--port", str(client.address[1]))

    hello = {"message": "!echo 你好"}
    refused = [
        (401, client.send(hello, Authorization="Bearer wrong")),
        (403, client.send(hello, Host="elsewhere.example")),
        (404, client.send(hello, path="/chatter")),
        (405, client.send(hello, method="PUT")),
        (400, client.send(b"{")),
        (400, client.send({"message": 5})),
        (400, client.send(hello | {"conversation": "a"})),
        (400, client.send('{"message": "你好"}'.encode("gbk"))),
        (404, client.send(hello | {"conversation_id": "a"})),
        (413, client.send({"message": "x" * 3_000_000})),
    ]
    for expected, (status, body) in refused:
        assert (status, bool(body["error"]["remedy"])) == (expected, True), body
    assert model.requests == []

    status, first = client.send(hello)
    assert (status, first["answer"], first["steps"]) == (200, "OK.", 1)
    again = {"message": "More", "conversation_id": first["conversation_id"]}
    assert client.send(again)[0] == 200
    assert model.sent("user") == ["!echo 你好", "More"]

    (tmp_path / "iagent.yaml").write_text("approval: always\n")  # Limits are those of the start.
    model.will(call("write_file", path="made", content=""))
    for _ in range(32):
        _, latest = client.send(hello)
    assert (tmp_path / "made").exists()
    assert client.send(again)[0] == 404

    code, _, err = finish(second)
    assert (code, err.count("\n"), "in use" in err) == (1, 1, True), err
    assert slow.result()[0] == 408

    sleep, is_running = sleeper(tmp_path)
    model.otherwise = lambda request: sleep
    before = len(model.requests)
    busy = hello | {"conversation_id": latest["conversation_id"]}
    waiting = [pool.submit(client.send, body) for body in (busy, hello, hello, hello)]
    wait_until(lambda: len(model.requests) == before + 4 and is_running())
    assert (client.send(busy)[0], client.send(hello)[0]) == (409, 429)

    server.terminate()
    assert [each.result()[0] for each in waiting] == [503] * 4
    assert (finish(server)[2], is_running()) == ("", False)
    with pytest.raises(ConnectionRefusedError):
        socket.create_connection(client.address)
