"""The kernel under the programs that people run it with."""

import os
import subprocess
import sys
from unittest import mock

import jupyter_kernel_test
import nbformat
import pexpect
import pytest
from kernel_driver import TIMEOUT, clean_environment


@pytest.fixture(scope="class")
def kernel_is_findable(prefix, tmp_path_factory):
    """Sets up this very process, since jupyter_kernel_test starts the kernel by name."""
    folder = tmp_path_factory.mktemp("conformance")
    variables = clean_environment(folder) | {"JUPYTER_PATH": str(prefix / "share" / "jupyter")}
    with mock.patch.dict(os.environ, variables, clear=True), pytest.MonkeyPatch.context() as patch:
        patch.chdir(folder)
        yield


@pytest.mark.usefixtures("kernel_is_findable")
class TestConformance(jupyter_kernel_test.KernelTests):
    """Its tests of streams, results, pagers and clearing skip: iagent sends only displays."""

    kernel_name = "iagent"
    language_name = "iagent"
    file_extension = ".md"
    completion_samples = [{"text": "%lsma", "matches": {"%lsmagic"}}]
    complete_code_samples = ["%help", "!ls"]
    incomplete_code_samples = ["%%note", "%tool bash {"]
    code_generate_error = "%nte x"
    code_display_data = [{"code": "%help", "mime": "text/html"}]
    code_inspect_sample = "%note"

    @classmethod
    def setUpClass(cls):
        """Left to `started`, which pytest runs after the environment is ready."""

    @pytest.fixture(scope="class", autouse=True)
    @classmethod
    def started(cls, kernel_is_findable):
        super().setUpClass()


@pytest.fixture
def run_notebook(jupyter_env, tmp_path):
    """Runs a Python module on in.ipynb, and returns the plain text of each cell of out.ipynb."""
    folder = tmp_path / "我的 笔记"
    folder.mkdir()

    def run(cells, *command):
        notebook = nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(c) for c in cells])
        notebook.metadata.kernelspec = {"name": "iagent", "display_name": "iagent"}
        nbformat.write(notebook, folder / "in.ipynb")
        subprocess.run(
            [sys.executable, "-m", *command], cwd=folder, env=jupyter_env, timeout=TIMEOUT
        ).check_returncode()
        executed = nbformat.read(folder / "out.ipynb", as_version=4)
        nbformat.validate(executed)
        return ["".join(out.data["text/plain"] for out in cell.outputs) for cell in executed.cells]

    return run


def test_nbclient_saves_the_last_form_of_an_output(run_notebook):
    cells = ["!sleep 0.3; echo $((6 * 7))", "%note 你好"]
    shell, note = run_notebook(
        cells, "nbconvert", "--execute", "--to=notebook", "--output=out", "in.ipynb"
    )
    assert shell.count("42") == 1
    assert "你好" in note


def test_papermill_sets_variables(run_notebook):
    parameter = ["-p", "topic", "it's 月亮"]
    shown = run_notebook(["%set"], "papermill", "in.ipynb", "out.ipynb", "-l", "bash", *parameter)
    assert "it's 月亮" in shown[-1]


@pytest.mark.skipif(os.name == "nt", reason="needs a pseudo-terminal")
def test_jupyter_console_shows_results_and_errors(jupyter_env, tmp_path):
    env = jupyter_env | {"TERM": "xterm", "PROMPT_TOOLKIT_NO_CPR": "1"}
    arguments = ["-m", "jupyter_console", "--kernel=iagent", "--no-confirm-exit"]
    with pexpect.spawn(
        sys.executable, arguments, cwd=tmp_path, env=env, encoding="utf-8", timeout=TIMEOUT
    ) as console:
        for typed, shown in [("!sleep 0.3; echo $((6000 * 7))", "42000"), ("%nte x", "%note")]:
            console.expect_exact("In [")
            console.send(typed + "\r")
            console.expect_exact(shown)
        console.expect_exact("In [")
        console.sendeof()
        console.expect(pexpect.EOF)
