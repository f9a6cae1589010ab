"""iagent record and iagent replay, around programs that use the openai client."""

import os
import signal
import subprocess
import sys
from pathlib import Path

import psutil
import pytest
from fake_model import KEY, Refusal, call
from kernel_driver import IAGENT, TIMEOUT, clean_environment, finish, wait_until

SHOP = """
import os, openai
client = openai.OpenAI()
price = {"name": "price", "description": os.getenv("ABOUT", "A price."), "parameters": {}}

def ask(messages, **more):
    return client.chat.completions.create(model="gpt", messages=messages, **more)

def test_shop():
    messages = [{"role": "user", "content": "A pen?"}]
    tools = [{"type": "function", "function": price}]
    said = ask(messages, tools=tools).choices[0].message
    result = {"role": "tool", "tool_call_id": said.tool_calls[0].id}
    messages += [said, result | {"content": os.getenv("PRICE", "3")}]
    pieces = ask(messages, tools=tools, stream=True)
    assert "".join(each.choices[0].delta.content or "" for each in pieces) == "It is 3."

def test_refusal():
    try:
        ask([{"role": "user", "content": os.getenv("RUDE", "Be rude.")}])
    except openai.BadRequestError as error:
        print("caught", error)
"""


@pytest.fixture
def iagent(home, tmp_path):
    started = []

    def start(*words, **env):
        pipes = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.PIPE)
        options = {"cwd": tmp_path, "encoding": "utf-8", "start_new_session": True}
        env = clean_environment(home) | env
        started.append(subprocess.Popen([*IAGENT, *words], env=env, **options, **pipes))
        return started[-1]

    yield start
    for process in started:
        process.kill()
        process.wait(TIMEOUT)


def test_a_suite_is_recorded_replayed_and_fails_for_a_change(iagent, model, tmp_path):
    (tmp_path / "test_shop.py").write_text(SHOP)
    suite = ["r.jsonl", "--", sys.executable, "-m", "pytest", "-qs", "-p", "no:cacheprovider"]
    model.will(call("price"), "It is 3.", Refusal(400, '{"error": {"message": "Too rude"}}'))
    assert finish(iagent("record", *suite, **model.env))[0] == 0
    assert KEY not in (tmp_path / "r.jsonl").read_text()

    code, out, err = finish(iagent("replay", *suite, http_proxy=model.url, **model.env))
    assert (code, "Too rude" in out, err, len(model.requests)) == (0, True, "", 3)

    code, _, err = finish(iagent("replay", *suite, PRICE="30", RUDE="Be ruder."))
    assert code == 1
    assert "the result of price differs.\n  recorded: 3\n  now:      30" in err
    assert "Be ruder." in err
    assert "iagent show " in err
    assert "A cost." in finish(iagent("replay", *suite, ABOUT="A cost."))[2]
    assert finish(iagent("replay", "--loose", *suite, PRICE="30"))[0] == 0


def test_the_streams_and_the_exit_code_are_the_programs_and_a_swallowed_miss_is_1(iagent, tmp_path):
    (tmp_path / "r.jsonl").write_text('{"format":"iagent-recording","version":2}\n')
    echo = iagent("replay", "r.jsonl", "--", "sh", "-c", "cat; echo --help >&2; exit 7")
    assert finish(echo, "你好") == (7, "你好", "--help\n")

    hi = """-d '{"messages": [{"role": "user", "content": "Hi"}]}'"""
    post = f"curl -so /dev/null -w '%{{http_code}} ' {hi}"
    both = (
        f"{post} ${{ANTHROPIC_BASE_URL%/*}}/v1/messages; {post} $OPENAI_BASE_URL/chat/completions"
    )
    assert finish(iagent("replay", "r.jsonl", "--", "sh", "-c", both))[:2] == (1, "401 400 ")
    assert finish(iagent("replay", "r.jsonl", "--", "no-such-program"))[0] == 2
    said = finish(iagent("record", "r.jsonl", "--", "true"))[2]
    assert ("Nothing was recorded" in said, "is kept" in said) == (True, False)


@pytest.mark.parametrize(
    ("whom", "how"),
    [
        ("iagent", signal.SIGKILL),
        ("iagent", signal.SIGTERM),
        ("iagent", signal.SIGINT),
        ("group", signal.SIGINT),
        ("program", signal.SIGKILL),
    ],
)
def test_an_interrupt_or_a_kill_leaves_no_process(iagent, whom, how):
    program = """
import os, subprocess, time
helper = subprocess.Popen(["sleep", "300"], start_new_session=True)
try:
    print(os.getpid(), helper.pid, flush=True)
    time.sleep(300)
except KeyboardInterrupt:
    time.sleep(1)
    print("cleaned up")
"""
    process = iagent("record", "r.jsonl", "--", sys.executable, "-c", program)
    family = [psutil.Process(int(pid)) for pid in process.stdout.readline().split()]
    target = {"iagent": process.pid, "group": -process.pid, "program": family[0].pid}[whom]
    os.kill(target, how)

    assert ("cleaned up" in finish(process)[1]) == (how == signal.SIGINT)
    wait_until(lambda: not any(map(is_running, family)))


def is_running(process):
    try:
        return process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


def test_show_writes_a_page_of_the_last_run_and_loses_no_file(iagent, model, tmp_path):
    (tmp_path / "test_shop.py").write_text(SHOP)
    model.will(call("price"), f"<script>3</script> ![a](http://example.invalid/a.png) {KEY}")
    suite = [
        sys.executable,
        "-m",
        "pytest",
        "-qp",
        "no:cacheprovider",
        "-k",
        "test_shop and not ref",
    ]
    assert finish(iagent("show"))[0] == 2
    finish(iagent("record", "r.jsonl", "--", *suite, **model.env))

    code, page, _ = finish(iagent("show", "-o", "-"))
    assert (code, page[:15]) == (0, "<!DOCTYPE html>")
    assert all(words in page for words in ["request 1", "request 2", "Time", "&lt;script&gt;"])
    assert not any(words in page for words in ["<script", "<img", "<link", KEY])

    (tmp_path / "r.html").write_text("Mine")
    assert "r-2.html" in finish(iagent("show", "r.jsonl"))[1]
    assert "request 2" in (tmp_path / "r-2.html").read_text()
    assert (tmp_path / "r.html").read_text() == "Mine"
    said = finish(iagent("show", "r.jsonl", "-o", "r.html"))[2]
    assert Path(said.split("`")[-2]).read_text() == "Mine"
    assert finish(iagent("show", "r.jsonl", "-o", "r.jsonl"))[0] == 2
    assert (tmp_path / "r.jsonl").read_text().startswith('{"format":"iagent-recording"')
