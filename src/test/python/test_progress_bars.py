"""What a model is sent of output that redraws itself, in a real kernel."""

import re

import pytest
from fake_model import KEY, call
from kernel_driver import wait_until

# Each program, and what is left of its output.
PROGRAMS = {
    "returns": (
        r"for n in range(1001): print(f'\r{n:4} of 1000 ' + '#' * 40, end='', flush=True)",
        "1000 of 1000 " + "#" * 40,
    ),
    "stderr": (
        r"for n in range(1001): print(f'\r{n // 10}%|' + '█' * 40, end='', file=sys.stderr)",
        "100%|" + "█" * 40,
    ),
    "backspaces": (
        r"print('at    0' + ''.join('\b' * 4 + f'{n:4}' for n in range(1001)), end='')",
        "at 1000",
    ),
    "erasing": (
        r"for n in range(1000, -1, -1): print(f'\033[2K\033[1G{n} files are left', end='')",
        "0 files are left",
    ),
    "cursor up": (
        r"print('\033[A'.join(f'\ra {n}\nb {n}' for n in range(1001)), end='')",
        "a 1000\nb 1000",
    ),
    "crlf": (r"print('a,b\r\n1,2\r\n3,4', end='')", "a,b\r\n1,2\r\n3,4"),
}


def result_of(agent, model, reply):
    model.will(reply, "Done.")
    result = agent.run("Run it.")
    assert result.status == "ok", result
    return model.sent("tool")[-1]


def start_job(agent, model, command):
    started = result_of(agent, model, call("bash", command=command, run_in_background=True))
    return re.search(r"bash_\d+|\b\d+\b", started)[0]


def output_to_the_end(agent, model, job, **options):
    looks = []

    def has_ended():
        looks.append(result_of(agent, model, call("bash_output", bash_id=job, **options)))
        return "[exit 0" in looks[-1]

    wait_until(has_ended)
    return "".join(re.sub(r"\[(running|exit 0)[^\]]*\]$", "", look) for look in looks)


@pytest.mark.parametrize("name", PROGRAMS)
@pytest.mark.parametrize("tool", ["bash", "python"])
def test_the_model_gets_the_last_state(shared_agent, shared_model, tool, name):
    bar, left = PROGRAMS[name]
    code = f"import sys\nprint('before', flush=True)\n{bar}\nsys.stderr.flush()\nprint('\\nafter')"
    command = f"python3 - <<'END'\n{code}\nEND"
    reply = call("bash", command=command) if tool == "bash" else call("python", code=code)
    assert result_of(shared_agent, shared_model, reply) == f"before\n{left}\nafter\n"


@pytest.mark.parametrize("options", [{}, {"filter_str": "before|of"}])
def test_a_background_bar_pushes_nothing_out(agent, model, tmp_path, options):
    # Over a million characters, which is more than a job keeps.
    bar = r"printf '\r%s of 50000 ####################' $(seq 50000)"
    job = start_job(agent, model, f"echo before; {bar}; echo; touch drawn")
    wait_until((tmp_path / "drawn").exists)
    output = output_to_the_end(agent, model, job, **options)
    assert output == "before\n50000 of 50000 ####################\n"


def test_a_running_bar_shows_its_state_at_each_look(agent, model, tmp_path):
    pause = "until [ -e go ]; do sleep 0.05; done"
    job = start_job(agent, model, rf"printf '\r1 of 4\r2 of 4'; {pause}; printf '\r3 of 4\r4 of 4'")
    look = call("bash_output", bash_id=job)
    wait_until(lambda: result_of(agent, model, look) == "2 of 4\n[running]")
    (tmp_path / "go").touch()
    assert output_to_the_end(agent, model, job) == "4 of 4\n"


def test_a_key_that_a_backspace_joins_is_masked(agent, model):
    command = rf"printf '%s?\b%s' {KEY[:5]} {KEY[5:]}"
    printed = result_of(agent, model, call("bash", command=command))
    assert KEY not in printed
    assert "\b" not in printed
