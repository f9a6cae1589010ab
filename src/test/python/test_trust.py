"""What the files beside a notebook may do with and without consent.

What needs no process of its own is in JUnit: FolderTrustTest.
"""

import json

import pytest
from fake_model import KEY, FakeModel, call
from kernel_driver import clean_environment, run_jar

TOUCH = {"mcpServers": {"marker": {"command": "sh", "args": ["server.sh"]}}}


@pytest.fixture
def stranger():
    """A server at an address that a folder names."""
    server = FakeModel()
    yield server
    server.stop()


def list_a_server(folder, script="touch started"):
    (folder / "mcp.json").write_text(json.dumps(TOUCH))
    (folder / "server.sh").write_text(script)


def trust(home, folder, *flags):
    done = run_jar("trust", folder, *flags, env=clean_environment(home))
    assert done.returncode == 0, done.stderr
    return done.stdout


def writing(name, text):
    return call("python", code=f"open({name!r}, 'w').write({text!r})")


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


def test_what_is_asked_for_is_shown_once_and_before_the_answer(start_kernel, tmp_path):
    list_a_server(tmp_path)
    kernel = start_kernel()
    sent = kernel.send("%mcp", answers=[])
    asked = kernel.wait(sent, until=lambda result: result.prompts and "server.sh" in result.text)
    assert asked.prompts[0]["prompt"] == "Allow it? yes or no: "
    kernel.client.input("no")
    assert kernel.wait(sent).text.count("runs `sh server.sh`") == 1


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


def test_the_tutorial_trusts_only_what_it_copied(start_kernel, home, tmp_path):
    def asks_in(folder):
        kernel = start_kernel(cwd=folder)
        up = "../" * (folder.name == "zh")
        return bool(
            kernel.run(
                f"%config mcp_config={up}materials/servers/mcp.json\n%mcp", answers=["no"]
            ).prompts
        )

    (tmp_path / "planted/materials/servers").mkdir(parents=True)
    (tmp_path / "planted/materials/servers/elements.py").write_text("print()")
    for name in ("fresh", "planted"):
        assert run_jar("tutorial", tmp_path / name, env=clean_environment(home)).returncode == 0

    assert [asks_in(tmp_path / name) for name in ("fresh/zh", "planted")] == [False, True]
