"""`%model local` fetches a real Ollama, for a tiny model that always wants the same letters."""

import json
import platform
import shutil
import threading
import urllib.error
import urllib.request
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import gguf
import numpy as np
import psutil
import pytest
from fake_model import KEY
from kernel_driver import ROOT, clean_environment, run_jar, wait_until

BUILDS = ROOT / "src/main/resources/dev/iagent/model/local/servers.json"
MIRRORED = ROOT / "target" / "mirror"
WIDTH = 32
FAVOURITES = '"/w{}:,'  # The model writes the first of these that the server allows.
CHATML = "{% if enable_thinking %}<|im_start|>{% endif %}"

pytestmark = pytest.mark.skipif(
    (platform.system(), platform.machine()) != ("Linux", "x86_64") or shutil.which("llama-server"),
    reason="Needs Linux on x86-64, and no llama-server on the PATH.",
)


def write_model(path, template=CHATML, architecture="llama"):
    tokens = ["<unk>", "<s>", "</s>", *(f"<0x{byte:02X}>" for byte in range(256))]
    writer = gguf.GGUFWriter(path, architecture)
    writer.add_block_count(1)
    writer.add_context_length(32768)
    writer.add_embedding_length(WIDTH)
    writer.add_feed_forward_length(WIDTH)
    writer.add_head_count(1)
    writer.add_layer_norm_rms_eps(1e-5)
    writer.add_tokenizer_model("llama")
    writer.add_token_list(tokens)
    writer.add_token_types([2, 3, 3, *[6] * 256])
    writer.add_chat_template(template)
    layer = ["attn_q", "attn_k", "attn_v", "attn_output", "ffn_gate", "ffn_up", "ffn_down"]
    shapes = {f"blk.0.{name}": (WIDTH, WIDTH) for name in layer}
    shapes |= dict.fromkeys(["output_norm", "blk.0.attn_norm", "blk.0.ffn_norm"], (WIDTH,))
    shapes["token_embd"] = (len(tokens), WIDTH)
    for name, shape in shapes.items():
        writer.add_tensor(f"{name}.weight", np.ones(shape, np.float32))
    output = np.zeros((len(tokens), WIDTH), np.float32)
    for rank, letter in enumerate(reversed(FAVOURITES), 1):
        output[tokens.index(f"<0x{ord(letter):02X}>")] = rank
    writer.add_tensor("output.weight", output)
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()


@pytest.fixture(scope="module")
def mirror():
    """Variables that name a mirror on loopback. It has conda-forge's files, and not GitHub's."""
    for archive in json.loads(BUILDS.read_bytes())["Linux amd64"][-1]["archives"]:
        file = MIRRORED / archive["path"]
        if not file.exists() or file.stat().st_size != archive["bytes"]:
            file.parent.mkdir(parents=True, exist_ok=True)
            urllib.request.urlretrieve(f"https://conda.anaconda.org/{archive['path']}", file)
    handler = partial(SimpleHTTPRequestHandler, directory=MIRRORED)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        server.handle_error = lambda *_: None  # The kernel hangs up on what it does not need.
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        address = f"http://127.0.0.1:{server.server_port}"
        yield {"GITHUB_SERVER_URL": address, "CONDA_CHANNEL_ALIAS": address}
        server.shutdown()


@pytest.fixture(scope="module")
def fetched(mirror, tmp_path_factory):
    home = tmp_path_factory.mktemp("home")
    done = run_jar("fetch-server", env=clean_environment(home) | mirror)
    assert "Installed Ollama" in done.stdout, done.stderr
    return home / ".iagent/servers"


@pytest.fixture
def kernel(start_kernel, fetched, mirror, home):
    (home / ".iagent").mkdir()
    (home / ".iagent/servers").symlink_to(fetched)
    # The user's own settings for Ollama must not move or open ours.
    return start_kernel(env=mirror | {"OLLAMA_HOST": "127.0.0.2:1", "DEEPSEEK_API_KEY": KEY})


def ollamas(kernel):
    """The server, then the process that runs its model."""
    children = psutil.Process(kernel.process.pid).children(recursive=True)
    return [child for child in children if child.name() == "ollama"]


def ask(kernel, path, body=None, key=None):
    variables = ollamas(kernel)[0].environ()
    request = urllib.request.Request(
        variables["OLLAMA_HOST"] + path,
        body and json.dumps(body).encode(),
        {"Authorization": f"Bearer {key or variables['LLAMA_API_KEY']}"},
    )
    with urllib.request.urlopen(request) as reply:
        return json.load(reply)


def prompt_for(kernel, messages, **fields):
    body = {"model": ask(kernel, "/v1/models")["data"][0]["id"], "messages": messages}
    body |= {"_debug_render_only": True, "think": False, "stream": False} | fields
    return ask(kernel, "/api/chat", body)["_debug_info"]["rendered_template"]


def is_gone(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


def test_with_no_server_it_asks_once_fetches_one_and_goes_on(start_kernel, mirror, tmp_path, home):
    write_model(tmp_path / "m.gguf")
    kernel = start_kernel(env=mirror)
    refused = kernel.run("%model local m.gguf", answers=["n"])
    compared = kernel.run("%%compare local/m.gguf --runs 3\nGo", answers=["n"])
    assert len(compared.prompts) == 1 and "needs a server" in compared.evalue
    assert "none was downloaded" in refused.evalue and not (home / ".iagent/servers").exists()

    task = "%config max_tokens=200 model=local/m.gguf\n%record r.jsonl\n%agent --max-steps 1 Go"
    agreed = kernel.run(task, answers=["y"])
    assert "Installed Ollama" in agreed.text and "▸ " in agreed.text
    assert "HTTP 404" in agreed.text and "slower server" in agreed.text
    assert '"answers"' not in (tmp_path / "r.jsonl").read_text()
    assert start_kernel(env=mirror).run("%model local m.gguf").status == "ok"


def test_it_is_private_and_goes_with_the_kernel(kernel, tmp_path, home):
    file = tmp_path / "小 model.gguf"
    write_model(file)
    before = file.stat().st_mtime_ns
    started = kernel.run("%config context_window=4096\n%model local '小 model.gguf'")
    assert "only this kernel can use" in started.text and "!" not in started.text
    assert ask(kernel, "/api/ps")["models"][0]["context_length"] == 4096
    with pytest.raises(urllib.error.HTTPError, match="401"):
        ask(kernel, "/api/ps", key="guess")
    processes = ollamas(kernel)
    networks = {Path(f"/proc/{each.pid}/ns/net").readlink() for each in processes}
    assert Path("/proc/self/ns/net").readlink() not in networks
    store = Path(processes[0].environ()["OLLAMA_MODELS"])
    assert KEY not in str(processes[0].environ()) and not (home / ".ollama").exists()

    kernel.run("%model human")
    wait_until(lambda: all(map(is_gone, processes)))
    assert not store.exists() and file.stat().st_mtime_ns == before

    kernel.run("%model local '小 model.gguf'")
    processes = ollamas(kernel)
    store = Path(processes[0].environ()["OLLAMA_MODELS"])
    kernel.process.kill()
    wait_until(lambda: all(map(is_gone, processes)))
    shutil.rmtree(store)


def test_the_server_holds_a_reply_to_one_call_with_a_relative_path(kernel, tmp_path):
    write_model(tmp_path / "m.gguf")
    (tmp_path / 'a "b".txt').touch()
    result = kernel.run("%config max_tokens=200\n%model local m.gguf\n%agent --max-steps 1 Go")
    assert "▸ write_file" in result.text and (tmp_path / "w").exists()
    assert "local/m" in kernel.run("%usage").text

    too_long = kernel.run("%config context_window=2048\n%agent --fresh " + "word " * 3000)
    assert "context_window" in too_long.evalue


def test_the_template_follows_the_models_family(kernel, tmp_path):
    called = {"function": {"name": "f", "arguments": {"x": 1}}}
    messages = [
        {"role": "system", "content": "S"},
        {"role": "user", "content": "U"},
        {"role": "assistant", "tool_calls": [called]},
        {"role": "tool", "content": "R"},
    ]
    write_model(tmp_path / "qwen.gguf")
    kernel.run("%model local qwen.gguf")
    assert prompt_for(kernel, messages) == (
        "<|im_start|>system\nS<|im_end|>\n<|im_start|>user\nU<|im_end|>\n"
        "<|im_start|>assistant\n<think>\n\n</think>\n"
        '<tool_call>\n{"name": "f", "arguments": {"x":1}}\n</tool_call><|im_end|>\n'
        "<|im_start|>user\n<tool_response>\nR\n</tool_response><|im_end|>\n"
        "<|im_start|>assistant\n<think>\n\n</think>\n"
    )
    tools = [{"type": "function", "function": {"name": "weather"}}]
    thinking = prompt_for(kernel, messages[:2], think=True, tools=tools)
    assert '"weather"' in thinking and thinking.endswith("<|im_start|>assistant\n")

    write_model(tmp_path / "gemma.gguf")
    (tmp_path / "gemma.jinja").write_text("<start_of_turn>")
    kernel.run("%model local gemma.gguf")
    assert prompt_for(kernel, messages[:2]).endswith("U<end_of_turn>\n<start_of_turn>model\n")

    write_model(tmp_path / "odd.gguf", template="###")
    warned = "NAME.gotmpl" in kernel.run("%model local odd.gguf").text
    major, minor = ask(kernel, "/api/version")["version"].split(".")[:2]
    assert warned == ((int(major), int(minor)) < (0, 30))
    (tmp_path / "odd.gotmpl").write_bytes(b"\xef\xbb\xbf### {{ .Prompt }}\r\n")
    assert "NAME.gotmpl" not in kernel.run("%model human\n%model local odd.gguf").text
    assert prompt_for(kernel, messages[1:2]) == "### U\n"


def test_a_file_that_it_cannot_load_is_an_error(kernel, tmp_path):
    write_model(tmp_path / "new.gguf", architecture="unheard-of")
    (tmp_path / "torn.gguf").write_bytes(b"GGUF")
    for name in ("new", "torn"):
        assert "could not load" in kernel.run(f"%model local {name}.gguf").evalue
        wait_until(lambda: not ollamas(kernel))
