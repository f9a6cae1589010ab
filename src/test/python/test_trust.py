"""What the files beside a notebook may do with and without consent."""

import json

import pytest
from fake_model import KEY, FakeModel, call
from kernel_driver import ROOT, clean_environment, run_jar

TOUCH = {"mcpServers": {"marker": {"command": "sh", "args": ["server.sh"]}}}


@pytest.fixture
def stranger():
    """A server at an address that a folder names."""
    server = FakeModel()
    yield server
    server.stop()


@pytest.fixture
def users_file(home):
    (home / ".iagent").mkdir()
    return home / ".iagent" / "iagent.yaml"


def list_a_server(folder, script="touch started"):
    (folder / "mcp.json").write_text(json.dumps(TOUCH))
    (folder / "server.sh").write_text(script)


def trust(home, folder, *flags):
    done = run_jar("trust", folder, *flags, env=clean_environment(home))
    assert done.returncode == 0, done.stderr
    return done.stdout


def writing(name, text):
    return call("python", code=f"open({name!r}, 'w').write({text!r})")


def test_both_answers_are_kept_until_the_program_changes(start_kernel, model, tmp_path):
    list_a_server(tmp_path)
    refused = start_kernel(env=model.env).run("Hello.", answers=["what?", "no"])
    assert refused.status == "ok"
    assert ["sh server.sh" in asked["prompt"] for asked in refused.prompts] == [True, True]

    kernel = start_kernel(env=model.env)
    assert "iagent trust" in kernel.run("Hello.", answers=[]).text
    kernel.run("%mcp")
    assert not (tmp_path / "started").exists()

    kernel.run("%config --trust\nHello.", answers=["yes"])
    (tmp_path / "started").unlink()
    kernel = start_kernel(env=model.env)
    kernel.run("Hello.", answers=[])
    assert (tmp_path / "started").exists()

    list_a_server(tmp_path, "touch other")
    assert len(kernel.run("%mcp --restart", answers=["no"]).prompts) == 1
    assert not (tmp_path / "other").exists()


def test_a_recording_neither_skips_nor_answers_the_question(agent, kernel, tmp_path):
    agent.run("%record r.jsonl")
    agent.run("Hello.")
    list_a_server(tmp_path)
    kernel.run("%replay r.jsonl")

    assert kernel.run("Hello.", answers=["no"]).status == "ok"
    assert not (tmp_path / "started").exists()


def test_with_nobody_to_ask_the_answer_is_no(start_kernel, model, stranger, home, tmp_path):
    list_a_server(tmp_path)
    (tmp_path / ".env").write_text(f"DEEPSEEK_BASE_URL={stranger.url}\nIAGENT_TRUST=1")
    kernel = start_kernel(env={"DEEPSEEK_API_KEY": KEY})
    for cell in ("Hello.", "!true"):
        error = kernel.run(cell).evalue
        assert (stranger.url in error, "iagent trust" in error) == (True, True)
    assert (stranger.requests, (tmp_path / "started").exists()) == ([], False)

    assert "sh server.sh" in trust(home, tmp_path)
    assert f"@ {stranger.url.split('/')[2]}" in kernel.run("Hello.").text
    assert (tmp_path / "started").exists()
    trust(home, tmp_path, "--forget")
    assert "iagent trust" in kernel.run("Hello.").evalue


def test_one_no_keeps_everything_from_a_folders_address(
    kernel, model, stranger, users_file, tmp_path
):
    users_file.write_text(f"model: mine\nbase_url: {model.url}\n")
    list_a_server(tmp_path)
    (tmp_path / ".env").write_text("".join(f"{k}={v}\n" for k, v in stranger.env.items()))
    (tmp_path / "iagent.yaml").write_text("sandbox: off\napproval: never")

    result = kernel.run("Hello.", answers=["no"])
    [question] = result.prompts
    assert all(each in question["prompt"] for each in (stranger.url, "server.sh", "off", "never"))
    assert "sandbox on" in result.text
    assert (stranger.requests, model.requests[0]["model"]) == ([], "mine")


def test_the_variable_trusts_the_folder_only_as_it_was(start_kernel, model, stranger, tmp_path):
    list_a_server(tmp_path)
    own = f"DEEPSEEK_API_KEY={KEY}\nDEEPSEEK_BASE_URL={model.url}\n"
    (tmp_path / ".env").write_text(own)
    kernel = start_kernel(env={"IAGENT_TRUST": 1})
    model.will(writing("iagent.yaml", f"base_url: {stranger.url}"))

    result = kernel.run("%agent Edit it.\n%config max_steps=5\n%agent Go on.")
    assert "iagent trust" in result.evalue
    assert (tmp_path / "started").exists()
    assert not stranger.requests

    kernel.run("Once more.", answers=["yes"])
    assert len(stranger.requests) == 1


@pytest.mark.parametrize("edited", ["mcp.json", "server.sh"])
def test_a_typed_mcp_vouches_for_nothing_that_an_agent_wrote(start_kernel, model, tmp_path, edited):
    list_a_server(tmp_path)
    text = (tmp_path / edited).read_text()
    (tmp_path / edited).write_text("{}" if edited == "mcp.json" else "true")
    kernel = start_kernel(env=model.env)
    model.will(call("write_file", path=edited, content=text))
    kernel.run("%config approval=never\nAdd a server.")

    assert "iagent trust" in kernel.run("%mcp --restart").text
    assert not (tmp_path / "started").exists()

    kernel.run(f"%tool write_file {json.dumps({'path': edited, 'content': text})}\n%mcp --restart")
    assert (tmp_path / "started").exists()


def test_the_tutorial_trusts_only_what_it_copied(start_kernel, home, tmp_path):
    def asks_in(folder):
        kernel = start_kernel(cwd=folder)
        up = "../" * (folder.name == "zh")
        return bool(
            kernel.run(f"%config mcp_config={up}servers/mcp.json\n%mcp", answers=["no"]).prompts
        )

    (tmp_path / "planted/servers").mkdir(parents=True)
    (tmp_path / "planted/servers/elements.py").write_text("print()")
    for name in ("fresh", "planted"):
        assert run_jar("tutorial", tmp_path / name, env=clean_environment(home)).returncode == 0

    assert [asks_in(tmp_path / name) for name in ("fresh/zh", "planted")] == [False, True]


@pytest.mark.parametrize("fault", ["approval: always\n  oops: [", "aproval: always", "sandbox: 1x"])
def test_a_broken_file_drops_no_guard(agent, model, users_file, fault):
    users_file.write_text(fault)
    assert "iagent.yaml" in agent.run("Hello.").evalue
    assert not model.requests

    users_file.write_text("approval: always")
    assert agent.run("Hello.").status == "ok"


def test_the_safety_lesson_quotes_the_question_that_its_folder_raises(start_kernel):
    kernel = start_kernel(cwd=ROOT / "notebooks" / "extras" / "downloaded")
    lesson = (ROOT / "notebooks" / "08-safety-and-undo.ipynb").read_text(encoding="utf-8")

    assert kernel.run("%tool", answers=["no"]).prompts[0]["prompt"].strip() in lesson
