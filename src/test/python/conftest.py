"""Fixtures that run target/iagent.jar as an installed kernel."""

import json
import os
import signal
import sys
import venv
from pathlib import Path

import pytest
from fake_model import FakeModel
from filelock import FileLock
from kernel_driver import BARE_PYTHON, JAR, Kernel, clean_environment, run_jar
from xdist.scheduler import LoadScopeScheduling

# A shell starts background jobs with SIGINT ignored, and kernels would inherit that.
signal.signal(signal.SIGINT, signal.default_int_handler)

# They start first, so that no worker is left alone with one at the end.
SLOW_MODULES = {"test_install", "test_lab", "test_marks", "test_tutorials", "test_wheel"}
# Any worker may take any of their tests. Every other module stays on one, with its shared kernel.
SPREAD_MODULES = {"test_learning", "test_tutorials"}


class Scheduling(LoadScopeScheduling):
    def _split_scope(self, nodeid):
        module = Path(nodeid.partition("::")[0]).stem
        return nodeid if module in SPREAD_MODULES else super()._split_scope(nodeid)


def pytest_xdist_make_scheduler(config, log):
    return Scheduling(config, log) if config.getvalue("dist") == "loadscope" else None


def pytest_configure():
    if not BARE_PYTHON.exists():
        venv.create(BARE_PYTHON, symlinks=os.name != "nt")


def pytest_collection_modifyitems(items):
    items.sort(key=lambda item: item.path.stem not in SLOW_MODULES)


@pytest.fixture(scope="session")
def prefix(tmp_path_factory, worker_id):
    """A prefix in which the jar is installed, by the first worker that needs it."""
    assert JAR.exists(), "Build the jar first: mvn -DskipTests package"
    own = tmp_path_factory.getbasetemp()
    folder = (own if worker_id == "master" else own.parent) / "prefix"
    with FileLock(folder.with_suffix(".lock")):
        if not folder.exists():
            installed = run_jar("install", "--prefix", folder)
            assert installed.returncode == 0, installed.stderr
            # A test's kernel ends before early compiling pays. test_install keeps every flag.
            for file in folder.rglob("kernel.json"):
                spec = json.loads(file.read_bytes())
                spec["argv"].remove("-XX:CompileThresholdScaling=0.1")
                file.write_text(json.dumps(spec))
    return folder


@pytest.fixture
def home(tmp_path_factory):
    """The home folder that all of a test's kernels share."""
    return tmp_path_factory.mktemp("home")


@pytest.fixture
def jupyter_env(prefix, home):
    """The environment for a Jupyter program that should find the kernel."""
    return clean_environment(home) | {"JUPYTER_PATH": str(prefix / "share" / "jupyter")}


@pytest.fixture
def start_kernel(prefix, home, tmp_path):
    """Starts kernels, in `tmp_path` unless told otherwise. `env` adds to a clean environment."""
    started = []

    def start(cwd=tmp_path, env=None, prefix=prefix, **launch):
        added = {name: str(value) for name, value in (env or {}).items()}
        started.append(Kernel(prefix, cwd, home, clean_environment(home) | added, **launch))
        return started[-1]

    yield start
    for kernel in started:
        kernel.stop()


@pytest.fixture
def kernel(start_kernel):
    """A new kernel whose working folder is `tmp_path`."""
    return start_kernel()


@pytest.fixture(scope="module")
def shared_kernel(prefix, tmp_path_factory):
    """One kernel for those of a module's tests that do not mind what ran before."""
    home = tmp_path_factory.mktemp("home")
    kernel = Kernel(prefix, tmp_path_factory.mktemp("work"), home, clean_environment(home))
    yield kernel
    kernel.stop()


@pytest.fixture
def model():
    """A hosted model whose replies the test writes."""
    server = FakeModel()
    yield server
    server.stop()


@pytest.fixture
def agent(start_kernel, model):
    """A new kernel that is set up to use `model`."""
    return start_kernel(env=model.env)


@pytest.fixture(scope="module")
def shared_model():
    server = FakeModel()
    yield server
    server.stop()


@pytest.fixture(scope="session")
def rich_python():
    """Variables that give cells this environment's Python, with IPython and the usual libraries."""
    return {"PATH": os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])}


@pytest.fixture(scope="module")
def notebook(prefix, shared_model, rich_python, tmp_path_factory):
    """One iagent-python kernel for a module, on `shared_model`."""
    home = tmp_path_factory.mktemp("home")
    work = tmp_path_factory.mktemp("work")
    (work / "token.py").write_text("raise SystemExit('This is not the standard library.')")
    env = clean_environment(home) | shared_model.env | rich_python
    kernel = Kernel(prefix, work, home, env, name="iagent-python")
    kernel.run("from iagent import *")
    yield kernel
    kernel.stop()


@pytest.fixture
def start_notebook(start_kernel, rich_python):
    """Starts new iagent-python kernels."""

    def start(env=None):
        kernel = start_kernel(env=rich_python | (env or {}), name="iagent-python")
        kernel.run("from iagent import *")
        return kernel

    return start


@pytest.fixture(scope="module")
def shared_agent(shared_kernel, shared_model):
    """`shared_kernel`, set up to use `shared_model`."""
    shared_kernel.run(f"%config base_url={shared_model.url} model=fake")
    return shared_kernel
