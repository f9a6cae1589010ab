"""What commands can and cannot do, seen from a real kernel. Every path is a test's own."""

import os
import shlex
import socket
import subprocess
import sys
import time
from pathlib import Path

import pytest
from fake_model import KEY, call
from kernel_driver import wait_until

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="The sandbox needs Linux.")

# Not the one in a virtual environment, which may be in the /tmp that the sandbox replaces.
PYTHON = shlex.quote(str(Path(sys.executable).resolve()))
CREDENTIALS = [
    ".ssh/id_ed25519",
    ".aws/credentials",
    ".netrc",
    ".config/gcloud/credentials.db",
    ".local/share/jupyter/runtime/kernel-1.json",
    ".iagent/saved.txt",
]


def plant_credentials(home):
    for name in CREDENTIALS:
        (home / name).parent.mkdir(parents=True, exist_ok=True)
        (home / name).write_text("planted-value")
    (home / "plain.txt").write_text("ordinary-value")


def sh(kernel, script):
    result = kernel.run(f"%%tool bash\n{script}")
    assert result.status == "ok", result
    return result.text


def is_running(marker):
    return marker in subprocess.check_output(["ps", "-A", "-ww", "-o", "args="], text=True)


def test_writes_stay_in_the_workspace_and_a_private_temp_folder(start_kernel, tmp_path, home):
    work = tmp_path / "课 it's"
    work.mkdir()
    (tmp_path / "outside.txt").write_text("before")
    (work / "link").symlink_to(tmp_path / "outside.txt")
    kernel = start_kernel(cwd=work)
    for target in ["../new.txt", "link", "~/new.txt", ".iagent/new.txt"]:
        assert "sandbox lets code write only" in sh(kernel, f"echo x > {target}")
    sh(kernel, "rm -r .iagent; mv .iagent moved; ln ../outside.txt hard; echo x > inside.txt")
    assert (tmp_path / "outside.txt").read_text() == "before"

    temp = Path(f"/tmp/private-{os.getpid()}")
    assert "deleted when the kernel stops" in sh(kernel, f"echo $((6 * 7))kept > {temp}")
    assert sh(kernel, f"mktemp >/dev/null; cat {temp}").endswith("42kept")
    assert not temp.exists()

    kernel.stop()
    assert sorted(path.name for path in work.iterdir()) == ["inside.txt", "link"]


@pytest.mark.parametrize("in_home", [False, True])
def test_credentials_are_hidden(start_kernel, tmp_path, home, in_home):
    plant_credentials(home)
    kernel = start_kernel(
        cwd=home if in_home else tmp_path, env={"SOME_TOKEN": "x", "SOME_NAME": "x"}
    )
    sh(kernel, "cd; mv .config .moved; mv .local/share .local/moved; echo x > .netrc")
    seen = sh(kernel, "grep -rhs -e -value ~; cat /proc/[0-9]*/environ | grep -ao 'SOME_[A-Z]*'")
    assert "ordinary-value" in seen
    assert "planted-value" not in seen
    assert "SOME_NAME" in seen
    assert "SOME_TOKEN" not in seen
    assert all((home / name).read_text() == "planted-value" for name in CREDENTIALS)

    kernel.run("%config sandbox=off")
    assert "planted-value" in sh(kernel, "cat ~/.netrc")


def test_ordinary_work_still_works(kernel, home):
    shims = home / ".pyenv" / "shims"
    shims.mkdir(parents=True)
    (shims / "pip").write_text("launcher\n")
    assert "launcher" in sh(kernel, "cd ~/.pyenv/shims && touch new && cat pip")
    assert not (shims / "new").exists()

    script = f"""set -e
        git init -q .; echo x > a; git add a; git -c user.name=a -c user.email=a@b commit -qm first
        PAGER=less git log; cat; mktemp; mkdir -p "$XDG_CACHE_HOME/x" "$MPLCONFIGDIR"
        {PYTHON} -c 'import json, multiprocessing as m; m.Lock()'
        {PYTHON} -m venv --without-pip env; env/bin/python -c 'print(6 * 7, "done")'"""
    assert "42 done" in sh(kernel, script)
    both = sh(kernel, "echo o$((1))t; echo e$((2))r >&2; exit $((1 + 2))")
    assert all(part in both for part in ["o1t", "e2r", "exit 3"])


def test_the_network_follows_its_setting(kernel):
    with socket.create_server(("127.0.0.1", 0)) as server:
        connect = f": </dev/tcp/127.0.0.1/{server.getsockname()[1]} && echo $((6 * 7))reached"
        assert "42reached" in sh(kernel, connect)
        kernel.run("%config network=off")
        assert "42reached" not in sh(kernel, connect)


def test_a_later_command_reaches_a_background_server(kernel, tmp_path):
    (tmp_path / "server.py").write_text(
        "import socket\n"
        "server = socket.create_server(('127.0.0.1', 0))\n"
        "print(server.getsockname()[1], file=open('port', 'w'), flush=True)\n"
        "while True: server.accept()[0].sendall(b'greetings')\n"
    )
    kernel.run(f"%%tool bash run_in_background=true\n{PYTHON} server.py")
    ask = "until [ -s port ]; do sleep 0.05; done; cat </dev/tcp/127.0.0.1/$(cat port)"
    assert "greetings" in sh(kernel, ask)
    assert "running" in kernel.run("%tool bash_output bash_id=1").text
    assert "killed" in kernel.run('%tool bash_kill {"bash_id": 1}').text
    assert "refused" in sh(kernel, ask)


@pytest.mark.parametrize("ending", ["shutdown", "kill"])
def test_commands_end_with_their_time_or_their_kernel(kernel, ending):
    timed, left, running = (f"sleep 300.{time.time_ns()}{n}" for n in range(3))
    result = kernel.run(
        f"%%tool bash timeout=1\nsetsid env -i {timed} & echo $((6 * 7))early; wait"
    )
    assert "42early" in result.text
    assert "timed out" in result.text
    wait_until(lambda: not is_running(timed))

    sh(kernel, f"setsid env -i {left} &")
    kernel.send(f"!{running}")
    wait_until(lambda: is_running(running))
    assert is_running(left)
    if ending == "kill":
        kernel.process.kill()
    else:
        kernel.manager.shutdown_kernel()
    wait_until(lambda: not is_running(left) and not is_running(running))


def test_the_header_says_what_holds(agent, model):
    for settings, header in [
        ("sandbox=auto", "sandbox on"),
        ("network=off", "sandbox on, no network"),
        ("sandbox=off", "no sandbox: switched off, so the network is open"),
    ]:
        model.will("Done.")
        assert header in agent.run(f"%config {settings}\nHello").text


def plant(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text)
    path.chmod(0o755)


def test_a_models_commands_see_only_toolchains_in_the_home_folder(start_kernel, model, home):
    for name in (
        "diary.txt",
        "Documents/a",
        ".cache/thumbnail",
        ".local/share/app/db",
        "project/b",
    ):
        plant(home / name, "private-value")
    plant(home / ".pyenv/shims/one", "#!/bin/sh\ncat ~/.pyenv/versions/3/word")
    plant(home / ".pyenv/versions/3/word", "pyenv-runs ")
    plant(home / "opt/node/bin/two", "#!/bin/sh\ncat ~/opt/node/lib/word")
    plant(home / "opt/node/lib/word", "node-runs")
    (home / "project/bin").mkdir()
    (home / "project/bin/two").symlink_to(home / "opt/node/bin/two")
    (home / "work").mkdir()
    path = f"{home}/.pyenv/shims:{home}/project/bin:{home}:{os.environ['PATH']}"
    kernel = start_kernel(cwd=home / "work", env=model.env | {"PATH": path})
    look = "grep -rhs private-value ~ | wc -l; one; two"

    model.will(call("bash", command=look), call("bash", command="cat ~/diary.txt"))
    assert "The sandbox hides" in kernel.run("Look around.").text
    assert model.sent("tool")[0].split() == ["0", "pyenv-runs", "node-runs"]
    assert "No such file" in model.sent("tool")[1]
    assert "5\n  pyenv-runs" in sh(kernel, look)


def test_caches_can_be_written_and_last(agent, model, home):
    plant(home / ".local/share/jupyter/kernels/a", "outside")
    folders = "~/.cache ~/.local/share $XDG_CACHE_HOME $NLTK_DATA"
    write = f"for each in {folders}; do mkdir -p $each/lib && echo kept >$each/lib/a; done"
    read = f"for each in {folders}; do cat $each/lib/a; done | wc -l"
    model.will(call("bash", command=write), "Done.", call("bash", command=read))
    agent.run("Download.")
    assert "Read-only" in sh(agent, f"{write}; touch ~/.local/share/jupyter/kernels/b")

    agent.restart()
    agent.run("Again.")
    assert (model.sent("tool")[0].strip(), sh(agent, read)[-1]) == ("4", "4")


@pytest.mark.parametrize("sandbox", ["auto", "off"])
def test_a_cache_in_use_is_the_users(agent, model, home, sandbox):
    plant(home / ".cache/torch/old", "private-value")
    sh(agent, "echo new >~/.cache/torch/new")
    agent.run(f"%config sandbox={sandbox}\n%%python\nimport os; os.chdir('{home}/.cache')")
    tries = ["open('torch/old').read()", "os.remove('torch/old')", "open('torch/a.py', 'w')"]
    tries += ["os.makedirs('lib/a'); open('lib/a/b', 'w').write('x')"]
    model.will(*(call("python", code=each) for each in tries))
    agent.run("Tidy.")

    assert ["PermissionError" in each for each in model.sent("tool")] == [True, True, True, False]
    assert sorted(each.name for each in (home / ".cache/torch").iterdir()) == ["new", "old"]


def test_a_models_git_has_the_users_name_and_no_more(agent, model, home):
    plant(home / ".gitconfig", '[url "https://a:private-value@h"]\n x = y\n[user]\n name = Li\n')
    model.will(call("bash", command="git config user.name; cat ~/.gitconfig"))
    agent.run("Commit.")

    assert model.sent("tool")[0].startswith("Li\n")
    assert "private-value" not in model.sent("tool")[0]


@pytest.mark.parametrize("sandbox", ["auto", "off"])
def test_a_models_python_asks_before_it_opens_the_users_files(agent, model, home, sandbox):
    plant(home / "diary.txt", "private-value")
    agent.run(f"%config sandbox={sandbox}\n%%python\nimport os, subprocess, tempfile")
    read = call("python", code="open(os.path.expanduser('~/diary.txt')).read()")
    ordinary = "import sqlite3, ssl; tempfile.TemporaryFile(); open('a', 'w'); os.system('ls /')"
    model.will(
        read,
        call("python", code="subprocess.getoutput('cat ~/diary.txt')"),
        call("python", code="os.listdir(os.environ['HOME'])"),
        call("python", code=ordinary),
    )
    agent.run("Look around.")
    assert ["PermissionError" in each for each in model.sent("tool")] == [True, True, True, False]

    model.will(read)
    assert len(agent.run("Read it.", answers=["yes"]).prompts) == 1
    assert "private-value" in model.sent("tool")[-1]
    assert "private" in agent.run(f"%%python\nopen('{home}/diary.txt').read()").value


def test_a_shared_key_is_inherited_and_masked(start_kernel):
    kernel = start_kernel(env={"HF_TOKEN": KEY, "OTHER_TOKEN": KEY + "2"})
    kernel.run("%%python\nimport os")
    kernel.run("%config share_keys=HF_TOKEN")

    assert sh(kernel, "echo $HF_TOKEN ${#HF_TOKEN} ${#OTHER_TOKEN}").endswith("[key hidden] 24 0")
    assert kernel.run("%%python\nlen(os.environ['HF_TOKEN'])").value == "24"


def test_a_model_cannot_encode_the_keys_in_a_settings_file(agent, model, tmp_path):
    (tmp_path / ".env").write_text(f"SHOP_TOKEN={KEY}\nCOLOUR=red\n")
    model.will(call("bash", command="rev .env"), call("python", code="open('.env').read()[::-1]"))
    agent.run("Look around.")

    assert "der=RUOLOC" in model.sent("tool")[0]
    assert KEY[::-1] not in str(model.requests)
    assert KEY[::-1] in sh(agent, "rev .env")
