"""The kernel iagent-java, as Jupyter's clients see it."""

from contextlib import suppress

import nbformat
import psutil
from kernel_driver import wait_until
from nbconvert import ScriptExporter
from pygments.lexers import get_lexer_by_name


def jvms_of_cells(kernel):
    found = []
    for child in psutil.Process(kernel.process.pid).children(recursive=True):
        with suppress(psutil.Error):
            found += [child] if child.name() == "java" else []
    return found


def test_it_is_a_java_kernel_whose_cells_have_a_jvm_ready(start_kernel):
    kernel = start_kernel(name="iagent-java")
    wait_until(lambda: jvms_of_cells(kernel))
    ahead = jvms_of_cells(kernel)
    assert "sharing" in kernel.run('%set a 1\nSystem.getProperty("java.vm.info")').value
    assert jvms_of_cells(kernel) == ahead
    assert any(word.endswith("jshell.jsa") for word in ahead[0].cmdline())

    assert kernel.manager.kernel_spec.language == "java"
    info = kernel.request("kernel_info_request")["language_info"]
    assert get_lexer_by_name(info["pygments_lexer"]).name == "Java"
    notebook = nbformat.v4.new_notebook(
        cells=[nbformat.v4.new_code_cell("int n = 6;")], metadata={"language_info": info}
    )
    script, resources = ScriptExporter().from_notebook_node(notebook)
    assert (script.strip(), resources["output_extension"]) == ("int n = 6;", ".jsh")


def test_a_first_cell_may_change_the_settings_and_needs_no_python(start_kernel, model):
    env = model.env | {"IAGENT_PYTHON": "no-such-python", "HF_TOKEN": "hf_0123456789"}
    kernel = start_kernel(env=env, name="iagent-java")
    wait_until(lambda: jvms_of_cells(kernel))
    model.will("Hi")
    result = kernel.run(
        '%config share_keys=HF_TOKEN\nint n = System.getenv("HF_TOKEN").length();\n'
        "%agent --into answer Greet {{n}} people.\nanswer + n"
    )
    assert result.value == "Hi13"
    assert "started again" not in result.text
    assert len(jvms_of_cells(kernel)) == 1
