"""The jar's install and uninstall commands, and the checks that install/start makes."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from kernel_driver import JAR, JAVA, ROOT, TIMEOUT, clean_environment, run_jar, wait_until

pytestmark = pytest.mark.skipif(os.name == "nt", reason="uses shell scripts as programs")
SPEC = "share/jupyter/kernels/iagent"
# Every other test uses JAVA.
NEWEST_JAVA = min(Path("/usr/lib/jvm").glob("*-25-*/bin/java"), default=JAVA)


def write_program(path, script):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(f"#!/bin/sh\n{script}\n")
    path.chmod(0o755)


def assert_one_line_error(finished, words):
    assert finished.returncode == 1
    assert words in finished.stderr and finished.stderr.count("\n") == 1


def test_the_kernel_runs_in_an_awkward_place(start_kernel, home, tmp_path):
    prefix, work, jar = tmp_path / "程序 files", tmp_path / "我的 笔记", tmp_path / "copy.jar"
    work.mkdir()
    shutil.copy(JAR, jar)
    utf8 = clean_environment(home) | {"LC_ALL": "C.UTF-8"}
    installed = run_jar("install", "--prefix", prefix, java=NEWEST_JAVA, jar=jar, env=utf8)
    assert (installed.returncode, installed.stderr) == (0, "")
    assert (prefix / SPEC / "iagent.jsa").exists()
    jar.unlink()
    write_program(tmp_path / "broken" / "java", "exit 1")

    env = {
        "PATH": f"{tmp_path / 'broken'}{os.pathsep}{os.environ['PATH']}",
        "LANG": "C",
        "LC_ALL": "C",
        "JAVA_TOOL_OPTIONS": "-Dfile.encoding=GBK",
    }
    kernel = start_kernel(cwd=work, env=env, prefix=prefix)
    assert kernel.run("%note 你好\n%tool write_file path=问候.txt content=早上好").status == "ok"
    assert (work / "问候.txt").read_text(encoding="utf-8") == "早上好"
    assert "你好" in kernel.run("%note").text
    assert "早上好" in kernel.run("!cat 问候.txt").text
    kernel.stop()
    assert kernel.log == "Picked up JAVA_TOOL_OPTIONS: -Dfile.encoding=GBK\n"


@pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")
def test_an_archive_that_no_longer_fits_is_made_again(prefix, start_kernel, tmp_path):
    def uses_archive(place):
        kernel = start_kernel(prefix=place)
        assert kernel.run("%set x 1").status == "ok"
        mapped = Path(f"/proc/{kernel.process.pid}/maps").read_text()
        kernel.stop()
        assert kernel.log == ""
        return "iagent.jsa" in mapped

    assert uses_archive(prefix)
    run_jar("install", "--no-archive", "--prefix", tmp_path)
    archive = Path(shutil.copy(prefix / SPEC / "iagent.jsa", tmp_path / SPEC))
    of_another_jar = archive.stat().st_ino
    assert not uses_archive(tmp_path)
    wait_until(lambda: archive.stat().st_ino != of_another_jar)
    assert uses_archive(tmp_path)


def test_the_kernelspec_is_self_contained(prefix):
    folder = prefix / SPEC
    spec = json.loads((folder / "kernel.json").read_bytes())
    assert Path(spec["argv"][0]).is_absolute()
    assert str(folder / "iagent.jar") in spec["argv"]
    assert [word for word in spec["argv"] if "{" in word] == ["{connection_file}"]
    assert spec["interrupt_mode"] == "message"
    for logo in (ROOT / "kernel").glob("logo-*"):
        assert (folder / logo.name).read_bytes() == logo.read_bytes()


@pytest.mark.parametrize(
    ("options", "variable"),
    [
        ([], None),
        (["--user"], "XDG_DATA_HOME"),
        (["--user"], "JUPYTER_DATA_DIR"),
    ],
)
def test_a_user_install_goes_where_jupyter_looks(options, variable, home):
    env = clean_environment(home) | ({variable: str(home / "data")} if variable else {})
    ask = [sys.executable, "-m", "jupyter_core", "--data-dir"]
    folder = Path(subprocess.check_output(ask, env=env, text=True).strip(), "kernels/iagent")
    assert run_jar("install", "--no-archive", *options, env=env).returncode == 0
    installed = {spec.parent.name for spec in folder.parent.glob("*/kernel.json")}
    assert installed == {"iagent", "iagent-python", "iagent-java"}
    assert run_jar("uninstall", *options, env=env).returncode == 0
    assert not list(folder.parent.iterdir())


@pytest.mark.parametrize("variable", ["VIRTUAL_ENV", "CONDA_PREFIX", "PATH"])
def test_sys_prefix_is_the_active_environment(variable, tmp_path):
    write_program(tmp_path / "bin" / "jupyter", "")
    env = {variable: str(tmp_path / "bin" if variable == "PATH" else tmp_path)}
    assert run_jar("install", "--no-archive", "--sys-prefix", env=env).returncode == 0
    assert (tmp_path / SPEC / "kernel.json").exists()


def test_the_installed_jar_can_reinstall_and_uninstall_itself(tmp_path):
    own = tmp_path / SPEC / "iagent.jar"
    run_jar("install", "--no-archive", "--prefix", tmp_path)
    assert run_jar("install", "--no-archive", "--prefix", tmp_path, jar=own).returncode == 0
    assert own.read_bytes() == JAR.read_bytes()
    assert run_jar("uninstall", "--prefix", tmp_path, jar=own).returncode == 0
    assert not own.parent.exists()


def test_mistakes_get_one_line(tmp_path, home):
    env = clean_environment(home) | {"PATH": ""}
    (tmp_path / "file").write_text("not JSON")
    for arguments, words in [
        (["install", "--user", "--sys-prefix"], "only one"),
        (["install", "--sys-prefix"], "--prefix"),
        (["install", "--prefix", tmp_path / "file"], "Could not install"),
        (["uninstall", "--prefix", tmp_path], "no iagent kernel"),
        (["kernel", tmp_path / "missing.json"], "no such file"),
        (["kernel", tmp_path / "file"], "connection file"),
    ]:
        assert_one_line_error(run_jar(*arguments, env=env), words)


def test_version():
    name, version = run_jar("--version").stdout.split()
    assert name == "iagent"
    assert f"<version>{version}</version>" in (ROOT / "pom.xml").read_text(encoding="utf-8")


@pytest.mark.parametrize(
    ("java", "words"),
    [
        (None, "There is no JDK"),
        ("exit 1", "does not run"),
        ("echo 'java version \"1.8.0_402\"' >&2", "is version 8"),
        ("echo 'openjdk version \"11.0.2\"' >&2", "is version 11"),
        ("echo 'openjdk version \"25\"' >&2", "Maven is not on the PATH"),
    ],
)
def test_start_names_what_is_missing(java, words, tmp_path):
    shutil.copytree(ROOT / "install", tmp_path / "install")
    if java:
        write_program(tmp_path / "bin" / "java", java)
        write_program(tmp_path / "bin" / "javac", "")
    finished = subprocess.run(
        [sys.executable, tmp_path / "install" / "start"],
        env={"PATH": str(tmp_path / "bin")},
        capture_output=True,
        text=True,
        timeout=TIMEOUT,
    )
    assert_one_line_error(finished, words)


def test_the_kernel_starts_where_the_environment_names_a_collector(start_kernel):
    kernel = start_kernel(env={"JAVA_TOOL_OPTIONS": "-XX:+UseG1GC"})
    assert "42" in kernel.run("%tool calculator expression=6*7").text
