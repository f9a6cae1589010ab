"""The kernel's side of the Jupyter protocol, seen from a real client."""

import json
import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest
import zmq
from kernel_driver import TIMEOUT, Kernel, wait_until

posix = pytest.mark.skipif(os.name == "nt", reason="needs POSIX signals")
ASKS_FOR_A_KEY = "%model openai/gpt-6.2-sol"


def start_sleeping(kernel, **content):
    """Starts a cell that will not end soon, and returns its id once its process exists."""
    marker = kernel.cwd / "sleeping"
    marker.unlink(missing_ok=True)
    sent = kernel.send("!touch sleeping; sleep 300", **content)
    wait_until(marker.exists)
    return sent


def processes():
    """Each living process's id, with its parent's."""
    listing = subprocess.check_output(["ps", "-A", "-o", "pid=,ppid=,stat="], text=True)
    rows = (line.split() for line in listing.splitlines())
    return {int(pid): int(parent) for pid, parent, state in rows if not state.startswith("Z")}


def family(pid):
    living = processes()
    members = {pid}
    while more := {child for child, parent in living.items() if parent in members} - members:
        members |= more
    return members


def wait_until_gone(pids):
    assert len(pids) > 1, "The kernel had started nothing."
    wait_until(lambda: not pids & processes().keys())


@pytest.fixture
def raw_socket(shared_kernel):
    with zmq.Context() as context:
        opened = []

        def connect(channel, kind=zmq.DEALER):
            opened.append(context.socket(kind))
            opened[-1].rcvtimeo = TIMEOUT * 1000
            port = getattr(shared_kernel.manager, f"{channel}_port")
            opened[-1].connect(f"tcp://{shared_kernel.manager.ip}:{port}")
            return opened[-1]

        yield connect
        for socket in opened:
            socket.close(linger=0)


class TestRequests:
    @pytest.mark.parametrize("channel", ["shell", "control"])
    def test_kernel_info_names_iagent(self, shared_kernel, channel):
        info = shared_kernel.request("kernel_info_request", channel)
        assert (info["status"], info["implementation"]) == ("ok", "iagent")
        assert info["language_info"]["codemirror_mode"] == "markdown"

    def test_a_cell_is_echoed_and_shown_between_busy_and_idle(self, shared_kernel):
        result = shared_kernel.run("%note 你好 🙂")
        assert result.types[:3] == ["status", "execute_input", "display_data"]
        assert result.types[-1] == "status"
        assert "你好 🙂" in result.text and "你好" in result.html
        dates = [message["header"]["date"] for message in result.messages]
        assert dates == sorted(dates) and dates[0] < dates[-1]

    def test_an_error_is_a_cause_and_a_remedy(self, shared_kernel):
        result = shared_kernel.run("%nte x")
        assert (result.status, result.ename) == ("error", "Error")
        assert "%note" in result.evalue
        assert " ".join(result.reply["traceback"]) == result.evalue
        assert result.types.count("error") == 1

    def test_silent_and_unstored_cells_are_not_counted(self, shared_kernel):
        count = shared_kernel.run("%set a 1").reply["execution_count"]
        silent = shared_kernel.run("!touch quietly", silent=True)
        assert silent.types == ["status", "status"]
        assert (shared_kernel.cwd / "quietly").exists()
        assert shared_kernel.run("%help", store_history=False).outputs
        assert shared_kernel.run("%set a 2").reply["execution_count"] == count + 1

    def test_cursors_count_code_points(self, shared_kernel):
        code = "%set face 🙂🙂\n%lsma"
        reply = shared_kernel.request("complete_request", code=code, cursor_pos=len(code))
        completed = code[: reply["cursor_start"]] + reply["matches"][0]
        assert completed.rstrip() == "%set face 🙂🙂\n%lsmagic"
        assert reply["cursor_end"] == len(code)

    @pytest.mark.parametrize("cursor", [-1, 99])
    def test_a_cursor_outside_the_code_is_moved_into_it(self, shared_kernel, cursor):
        for request in ("complete_request", "inspect_request"):
            assert shared_kernel.request(request, code="%no", cursor_pos=cursor)["status"] == "ok"

    @pytest.mark.parametrize("channel", ["shell", "control"])
    def test_comms_are_refused_and_unknown_messages_ignored(self, shared_kernel, channel):
        def published(msg_type, content):
            sent = shared_kernel.post(msg_type, content, channel)
            # Replies keep their order, so one to the message would come before this one.
            assert shared_kernel.request("kernel_info_request", channel)["debugger"] is False
            result = shared_kernel.wait(sent, lambda result: result.idle)
            assert result.reply is None
            return result

        opened = published("comm_open", {"comm_id": "c", "target_name": "t", "data": {}})
        refusals = [{"comm_id": "c", "data": {}}] if channel == "shell" else []
        assert opened.contents("comm_close") == refusals
        for msg_type, content in [
            ("comm_open", {}),
            ("comm_msg", {"comm_id": "c", "data": {"method": "update", "state": [1, None]}}),
            ("comm_close", {"comm_id": "never opened", "data": {}}),
            ("debug_request", {"seq": 1, "type": "request", "command": "debugInfo"}),
            ("create_subshell_request", {}),
            ("dance_request", {"steps": [1, 2]}),
            ("input_reply", {"value": "unasked"}),
        ]:
            assert published(msg_type, content).types == ["status", "status"], msg_type
        for query in ({}, {"target_name": "jupyter.widget"}):
            reply = shared_kernel.request("comm_info_request", channel, **query)
            assert reply == {"status": "ok", "comms": {}}

    def test_a_cell_on_the_control_channel_is_refused(self, shared_kernel):
        reply = shared_kernel.request("execute_request", "control", code="!touch no")
        assert "shell channel" in reply["evalue"]

    @pytest.mark.parametrize("channel", ["shell", "control"])
    def test_bad_messages_are_dropped(self, shared_kernel, raw_socket, channel):
        socket, session = raw_socket(channel), shared_kernel.client.session

        def signed(*parts):
            return [b"<IDS|MSG>", session.sign(parts), *parts]

        def frames(msg_type, content):
            return session.serialize(session.msg(msg_type, content))

        shutdown = frames("shutdown_request", {})
        header = shutdown[2]
        for bad in [
            [shutdown[0], b"0" * 64, *shutdown[2:]],
            [shutdown[0], b"", *shutdown[2:]],
            [b"\xff\x00garbage"],
            [b""],
            shutdown[:4],
            signed(b"{}", b"{}", b"{}", b"{}"),
            signed(header, b"{}", b"{}", b"[" * 100_000),
            signed(header, b"{}", b"{}", b"null"),
            frames("execute_request", {"code": {"not": "text"}}),
        ]:
            socket.send_multipart(bad)
        session.send(socket, "kernel_info_request", {}, buffers=[b"ignored"])
        assert session.recv(socket, mode=0)[1]["msg_type"] == "kernel_info_reply"

    def test_heartbeat_and_control_answer_during_a_cell(self, shared_kernel, raw_socket):
        sent = start_sleeping(shared_kernel)
        heart = raw_socket("hb", zmq.REQ)
        heart.send(b"ping")
        assert heart.recv() == b"ping"
        assert shared_kernel.request("kernel_info_request", "control")["status"] == "ok"
        assert shared_kernel.request("interrupt_request", "control") == {"status": "ok"}
        assert shared_kernel.wait(sent).ename == "Interrupted"

    @pytest.mark.parametrize("stop_on_error", [True, False])
    def test_cells_queued_behind_an_error(self, shared_kernel, stop_on_error):
        file = shared_kernel.cwd / f"queued-{stop_on_error}"
        failing = start_sleeping(shared_kernel, stop_on_error=stop_on_error)
        write = shared_kernel.send(f"%tool write_file path={file.name} content=x")
        info = shared_kernel.post("kernel_info_request", {})
        shared_kernel.interrupt()
        assert shared_kernel.wait(failing).status == "error"
        assert shared_kernel.wait(write).status == ("aborted" if stop_on_error else "ok")
        assert shared_kernel.wait(info).status == "ok"
        assert file.exists() != stop_on_error
        assert shared_kernel.run("%set a 1").status == "ok"

    @posix
    @pytest.mark.parametrize(
        "interrupt",
        [Kernel.interrupt, lambda kernel: kernel.process.send_signal(signal.SIGINT)],
        ids=["message", "signal"],
    )
    def test_an_interrupt_ends_only_the_running_cell(self, shared_kernel, interrupt):
        sent = start_sleeping(shared_kernel)
        interrupt(shared_kernel)
        assert shared_kernel.wait(sent).ename == "Interrupted"
        assert "42" in shared_kernel.run("!echo $((6 * 7))").text

    def test_an_interrupt_between_cells_is_forgotten(self, shared_kernel):
        shared_kernel.request("interrupt_request", "control")
        assert shared_kernel.run("!true").status == "ok"

    def test_a_client_that_reads_late_loses_nothing(self, shared_kernel):
        client = shared_kernel.client
        sent = [shared_kernel.post("comm_info_request", {}) for _ in range(4000)]
        marker = shared_kernel.send("!touch all-answered")
        wait_until((shared_kernel.cwd / "all-answered").exists)
        assert client.iopub_channel.msg_ready()
        assert all(shared_kernel.wait(each).status == "ok" for each in [*sent, marker])


class TestOwnKernel:
    def test_history(self, kernel):
        cells = ["%set a 1", "%set b [2]", "%set a 1"]
        for code in cells:
            kernel.run(code)

        def lines(kind, **query):
            reply = kernel.request("history_request", hist_access_type=kind, raw=True, **query)
            assert all(code == cells[line - 1] for _, line, code in reply["history"])
            return [line for _, line, _ in reply["history"]]

        assert lines("tail", n=2) == [2, 3]
        assert lines("range", session=0, start=1, stop=3) == [1, 2]
        assert lines("range", session=-1, start=1) == []
        assert lines("search", pattern="*a ?") == [1, 3]
        assert lines("search", pattern="*a ?", unique=True) == [3]
        assert lines("search", pattern="*[2]") == [2]

    def test_a_console_is_shown_only_the_last_form(self, kernel):
        code = "!echo $((6 * 7)); sleep 0.3"
        assert kernel.run(code).updates
        kernel.request("is_complete_request", code=code)
        console = kernel.run(code)
        assert console.updates == 0 and console.text.count("42") == 1
        assert kernel.run(code, cell_id="in-lab").updates

    def test_prompts(self, kernel):
        assert not kernel.run(ASKS_FOR_A_KEY).prompts

        sent = kernel.send(ASKS_FOR_A_KEY, answers=[])
        assert kernel.wait(sent, until=lambda result: result.prompts).prompts[0]["password"]
        kernel.interrupt()
        assert kernel.wait(sent).ename == "Interrupted"

        kernel.client.input("sk-too-late-to-count")
        kernel.run("!sleep 0.2")
        sent = kernel.send(ASKS_FOR_A_KEY, answers=[])
        kernel.wait(sent, until=lambda result: result.prompts)
        kernel.interrupt()
        assert len(kernel.wait(sent).prompts) == 1 and kernel.wait(sent).ename == "Interrupted"

        answered = kernel.run(ASKS_FOR_A_KEY, answers=["sk-typed-in-time", "n"])
        assert answered.status == "ok" and "sk-typed" not in answered.html + kernel.log

    def test_a_restart_begins_again_and_keeps_notes(self, kernel):
        kernel.run("%note kept over a restart")
        kernel.restart()
        result = kernel.run("%note")
        assert result.reply["execution_count"] == 1
        assert "kept over a restart" in result.text
        assert kernel.log == ""

    @posix
    @pytest.mark.parametrize("how", ["request", "SIGTERM"])
    def test_ending_in_mid_cell_leaves_no_process(self, kernel, how):
        sent = start_sleeping(kernel)
        started = family(kernel.process.pid)
        if how == "request":
            reply = kernel.request("shutdown_request", "control", restart=False)
            assert reply == {"status": "ok", "restart": False}
        else:
            kernel.process.terminate()
        assert kernel.wait(sent).ename == "Interrupted"
        assert kernel.process.wait(TIMEOUT) == (0 if how == "request" else 128 + signal.SIGTERM)
        wait_until_gone(started)
        assert kernel.log == ""

    @posix
    def test_the_kernel_ends_with_its_launcher(self, jupyter_env, tmp_path):
        script = (
            "from jupyter_client.manager import start_new_kernel\n"
            "manager, client = start_new_kernel(kernel_name='iagent')\n"
            "client.execute_interactive('!touch sleeping; sleep 300')"
        )
        command = [sys.executable, "-c", script]
        with subprocess.Popen(command, cwd=tmp_path, env=jupyter_env) as launcher:
            try:
                wait_until((tmp_path / "sleeping").exists)
                started = family(launcher.pid)
            finally:
                launcher.kill()
            wait_until_gone(started)

    def test_extra_arguments_are_ignored(self, start_kernel):
        kernel = start_kernel(extra_arguments=["--debug", "script.txt"])
        assert kernel.run("%set a 1").status == "ok"

    def test_a_port_in_use_is_one_line(self, kernel):
        spec = json.loads(Path(kernel.manager.kernel_spec.resource_dir, "kernel.json").read_bytes())
        command = [*spec["argv"][:-1], kernel.manager.connection_file]
        second = subprocess.run(command, capture_output=True, text=True, timeout=TIMEOUT)
        assert second.returncode == 1
        assert second.stderr.startswith("Could not listen") and second.stderr.count("\n") == 1


@pytest.mark.parametrize("encryption", ["disabled", "required"])
def test_encryption_keeps_output_from_a_client_with_no_key(encryption, start_kernel):
    kernel = start_kernel(transport_encryption=encryption)
    with zmq.Context() as context, context.socket(zmq.SUB) as keyless:
        keyless.linger = 0
        keyless.subscribe(b"")
        monitor = keyless.get_monitor_socket(zmq.EVENT_HANDSHAKE_SUCCEEDED | zmq.EVENT_DISCONNECTED)
        keyless.connect(f"tcp://127.0.0.1:{kernel.manager.iopub_port}")
        with monitor:
            assert monitor.poll(TIMEOUT * 1000)
            keyless.disable_monitor()
        assert "小明" in kernel.run("%tool user_input question=Who?", answers=["小明"]).text
        assert bool(keyless.poll(100)) == (encryption == "disabled")
