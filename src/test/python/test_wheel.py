"""The wheel, built once by pip from a git repository that is then deleted."""

import json
import os
import shutil
import subprocess
import sys
import tarfile
import venv
from pathlib import Path
from zipfile import ZipFile

import nbformat
import psutil
import pytest
from kernel_driver import JAVA, ROOT, TIMEOUT, clean_environment
from nbclient import NotebookClient
from test_install import SPEC, assert_one_line_error, write_program

pytestmark = pytest.mark.skipif(os.name == "nt", reason="uses shell scripts as programs")
JAVA_HOME = Path(JAVA).resolve().parents[1]
BUILD_TIMEOUT = 600
PRIVATE = (".env", ".env.bak", "iagent.yaml", "zh/config.yaml")


def run(*command, timeout=TIMEOUT, **options):
    return subprocess.run(
        command, capture_output=True, encoding="utf-8", timeout=timeout, **options
    )


def succeed(*command, **options):
    finished = run(*command, **options)
    assert finished.returncode == 0, finished.stdout + finished.stderr
    return finished.stdout


def pip(environment, *arguments, **options):
    """Runs the tests' own pip on an environment, which saves installing one there."""
    command = [sys.executable, "-m", "pip", "--python", environment, "--disable-pip-version-check"]
    succeed(*command, *arguments, timeout=BUILD_TIMEOUT, **options)


def new_environment(folder):
    venv.create(folder, symlinks=True)
    return folder


def copy_checkout(folder):
    built = shutil.ignore_patterns("target", ".venv", ".git")
    shutil.copytree(ROOT, folder, ignore=built)
    for name in PRIVATE:
        (folder / "notebooks" / name).write_text("DEEPSEEK_API_KEY: the-teachers")
    return folder


@pytest.fixture(scope="module")
def scratch(tmp_path_factory):
    return tmp_path_factory.mktemp("wheel")


@pytest.fixture(scope="module")
def from_git(scratch):
    checkout = copy_checkout(scratch / "checkout")
    git = ["git", "-C", checkout, "-c", "user.name=test", "-c", "user.email=test@example.com"]
    for step in (["init"], ["add", "--force", "."], ["commit", "--no-gpg-sign", "-m", "Test"]):
        succeed(*git, *step)
    commit = succeed(*git, "rev-parse", "HEAD").strip()
    environment = new_environment(scratch / "from-git")
    source = f"git+{checkout.as_uri()}@{commit}#subdirectory=install"
    inherited = {name: value for name, value in os.environ.items() if name != "PIP_NO_CACHE_DIR"}
    pip(environment, "install", "--cache-dir", scratch / "pip", source, env=inherited)
    shutil.rmtree(checkout)
    return environment


@pytest.fixture(scope="module")
def wheel(from_git, scratch):
    """pip keeps the wheel that it built from a commit, which saves a second build."""
    (built,) = (scratch / "pip").rglob("iagent_kernel-*.whl")
    return built


@pytest.fixture(scope="module")
def students_path(scratch):
    """A PATH with every program but Maven and Java."""
    folder = scratch / "programs"
    folder.mkdir()
    programs = {
        program.name: program
        for place in reversed(os.get_exec_path())
        for program in Path(place).glob("*")
        if not program.name.startswith(("mvn", "java"))
    }
    for name, program in programs.items():
        (folder / name).symlink_to(program)
    return str(folder)


@pytest.fixture(scope="module")
def from_wheel(wheel, scratch, students_path):
    environment = new_environment(scratch / "学生 环境")
    pip(environment, "install", "--no-index", wheel, env=os.environ | {"PATH": students_path})
    return environment


@pytest.fixture
def student(home, students_path):
    """Its cache cannot be written, so no time goes on making class archives."""
    own = {"PATH": students_path, "JAVA_HOME": str(JAVA_HOME), "XDG_CACHE_HOME": os.devnull}
    return clean_environment(home) | own


@pytest.mark.parametrize("installed", ["from_git", "from_wheel"])
@pytest.mark.parametrize("name", ["13-the-tool-loop", "22-the-loop-in-java"])
def test_a_building_lesson_runs_without_the_checkout(
    name, installed, request, student, tmp_path, monkeypatch
):
    environment = request.getfixturevalue(installed)
    succeed(environment / "bin" / "iagent", "tutorial", tmp_path, env=student)
    assert not [name for name in PRIVATE if (tmp_path / name).exists()]
    lesson = nbformat.read(tmp_path / f"{name}.ipynb", as_version=4)
    monkeypatch.setenv("JUPYTER_PATH", str(environment / "share" / "jupyter"))

    NotebookClient(lesson, timeout=TIMEOUT).execute(cwd=str(tmp_path), env=student)

    shown = json.dumps([cell.get("outputs") for cell in lesson.cells])
    assert ("17 rulers cost 85" in shown, "differs" in shown) == (True, False)


def test_the_wheel_has_the_version_licence_logos_and_flags(wheel, from_wheel):
    version = wheel.name.split("-")[1]
    assert f"<version>{version}</version>" in (ROOT / "pom.xml").read_text(encoding="utf-8")
    with ZipFile(wheel) as files:
        licence = files.read(f"iagent_kernel-{version}.dist-info/licenses/LICENSE")
    assert licence == (ROOT / "LICENSE").read_bytes()
    for logo in (ROOT / "kernel").glob("logo-*"):
        assert (from_wheel / SPEC / logo.name).read_bytes() == logo.read_bytes()
    wanted, given = (
        [word for word in json.loads(spec.read_bytes())["argv"] if word.startswith(("-X", "-D"))]
        for spec in (ROOT / "kernel" / "kernel.json", from_wheel / SPEC / "kernel.json")
    )
    assert given == wanted


def test_the_launcher_becomes_java_with_an_archive_of_its_own(
    from_wheel, from_git, start_kernel, student, tmp_path
):
    def archive_of(environment):
        kernel = start_kernel(prefix=environment, env=student | {"XDG_CACHE_HOME": tmp_path})
        java, *arguments = psutil.Process(kernel.process.pid).cmdline()
        kernel.manager.shutdown_kernel(now=True)  # Making the archive is test_install's subject.
        assert java == str(JAVA_HOME / "bin" / "java")
        options = dict(word.split("=", 1) for word in arguments if "=" in word)
        assert options["-XX:SharedArchiveFile"] == options["-Diagent.archive"]
        return Path(options["-Diagent.archive"])

    one, other = archive_of(from_wheel), archive_of(from_git)
    assert one.parent != other.parent
    assert one.is_relative_to(tmp_path) and one.parent.is_dir()


def test_without_java_a_cell_shows_the_remedy(from_wheel, start_kernel, student):
    kernel = start_kernel(prefix=from_wheel, env=student | {"JAVA_HOME": ""})
    result = kernel.run("Hello")
    assert result.status == "error" and "error" in result.types
    assert "There is no Java" in result.evalue and "Install JDK 17" in result.evalue
    process = kernel.process
    kernel.stop()
    assert process.returncode == 0


@pytest.mark.parametrize(
    ("version", "words"),
    [("1.8.0_402", "is Java 8."), ("11.0.2", "is Java 11."), (None, "does not run.")],
)
def test_an_old_or_broken_java_gets_one_line(version, words, from_wheel, student, tmp_path):
    write_program(tmp_path / "bin" / "java", "exit 1")
    if version:
        (tmp_path / "release").write_text(f'IMPLEMENTOR="x"\r\nJAVA_VERSION="{version}"\r\n')
    env = student | {"JAVA_HOME": str(tmp_path)}
    assert_one_line_error(run(from_wheel / "bin" / "iagent", "--version", env=env), words)


def test_a_shim_on_the_path_is_found_past_an_old_java_and_asked_once(from_wheel, student, tmp_path):
    write_program(tmp_path / "old" / "bin" / "java", "exit 1")
    (tmp_path / "old" / "release").write_text('JAVA_VERSION="11"')
    write_program(tmp_path / "shims" / "java", f'echo run >>{tmp_path}/runs; exec {JAVA} "$@"')
    places = {"JAVA_HOME": "old", "PATH": "shims", "XDG_CACHE_HOME": "cache"}
    env = student | {name: str(tmp_path / place) for name, place in places.items()}
    for _ in range(2):
        assert succeed(from_wheel / "bin" / "iagent", "--version", env=env).startswith("iagent ")
    assert (tmp_path / "runs").read_text() == "run\n"


def test_the_command_leaves_pips_files_to_pip(from_wheel, student, home):
    iagent = from_wheel / "bin" / "iagent"
    assert str(from_wheel / SPEC) in run(iagent, "doctor", env=student).stdout
    assert "already" in succeed(iagent, "install", "--prefix", from_wheel, env=student)
    refused = run(iagent, "uninstall", "--prefix", from_wheel, env=student)
    assert_one_line_error(refused, "pip uninstall iagent-kernel")
    succeed(iagent, "install", "--no-archive", "--prefix", home, env=student)
    assert (home / SPEC / "iagent.jar").exists()


def test_an_sdist_stands_alone_and_its_build_names_what_is_missing(student, tmp_path):
    hatchling = [sys.executable, "-m", "hatchling", "build", "--directory", tmp_path, "--target"]
    checkout = copy_checkout(tmp_path / "checkout")
    succeed(*hatchling, "sdist", cwd=checkout / "install", env=student)
    shutil.rmtree(checkout)
    (sdist,) = tmp_path.glob("*.tar.gz")
    with tarfile.open(sdist) as files:
        assert not [name for name in files.getnames() if name.endswith(PRIVATE)]
    succeed("tar", "-xzf", sdist, "-C", tmp_path)
    unpacked = tmp_path / sdist.name.removesuffix(".tar.gz")

    assert_one_line_error(run(*hatchling, "wheel", cwd=unpacked, env=student), "Maven is not on")
    write_program(tmp_path / "bin" / "mvn", "exit 1")
    only_maven = student | {"PATH": str(tmp_path / "bin"), "JAVA_HOME": ""}
    assert_one_line_error(run(*hatchling, "wheel", cwd=unpacked, env=only_maven), "Install JDK 17")
    (unpacked / "project/notebooks/mcp.json").write_text('{"env": {"JINA_API_KEY": "mine"}}')
    assert_one_line_error(run(*hatchling, "wheel", cwd=unpacked, env=student), "hand out a key")
