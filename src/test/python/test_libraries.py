"""%pip and %maven, against mirrors that are folders."""

import subprocess
import sys
import zipfile


def write_zip(path, files):
    path.parent.mkdir(parents=True, exist_ok=True)
    with zipfile.ZipFile(path, "w") as archive:
        for name, content in files.items():
            archive.writestr(name, content)


def test_pip_makes_a_library_usable_at_once_and_for_good(start_notebook, model, home):
    info = "tiny_library-1.0.dist-info/"
    wheel = home / "mirror" / "tiny_library-1.0-py3-none-any.whl"
    metadata = "Metadata-Version: 2.1\nName: tiny-library\nVersion: 1.0\nRequires-Dist: psutil\n"
    tag = "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n"
    files = {info + "METADATA": metadata, info + "WHEEL": tag, info + "RECORD": ""}
    write_zip(wheel, files | {"tiny_library.py": "VALUE = 42"})
    mirror = {"PIP_NO_INDEX": "1", "PIP_FIND_LINKS": wheel.parent}
    notebook = start_notebook(mirror)

    result = notebook.run("kept = 1\n!pip install tiny-library\nimport tiny_library as t\nt.VALUE")
    assert result.value == "42"
    started = "[sys.executable, '-c', 'import tiny_library']"
    assert notebook.run(f"import subprocess, sys\nsubprocess.call({started})").value == "0"
    assert (
        "42"
        in notebook.run("%%tool bash\npython -c 'import tiny_library as t; print(t.VALUE)'").text
    )
    assert notebook.run("%pip install no-such-library").status == "error"

    wheel.unlink()
    # Offline, what is there is not upgraded. As in IPython, a `!` that fails stops nothing.
    offline = start_notebook({"IAGENT_NETWORK": "off", "PIP_INDEX_URL": model.url})
    again = offline.run("!pip install -U tiny-library\nimport tiny_library")
    assert (again.status, "already satisfied" in again.printed) == ("ok", True)
    assert model.url not in again.printed
    failed = notebook.run("import sys\n!{sys.executable} -m pip install nothing\n_exit_code")
    assert (failed.value, "pip failed" in failed.printed) == ("1", True)
    outside = subprocess.run([sys.executable, "-c", "import tiny_library"], capture_output=True)
    assert outside.returncode != 0


def test_maven_fetches_a_library_and_what_it_needs(kernel, home, tmp_path_factory):
    sources = tmp_path_factory.mktemp("sources")
    (sources / "Deep.java").write_text("package x; public class Deep { public static int N = 42; }")
    subprocess.run(["javac", "--release", "17", sources / "Deep.java"], check=True)
    mirror = home / "mirror"
    coordinates = "<groupId>x</groupId><artifactId>{}</artifactId><version>1</version>"
    needs = f"<dependencies><dependency>{coordinates.format('deep')}</dependency></dependencies>"
    for name, more, files in (
        ("top", needs, {"empty": ""}),
        ("deep", "", {"x/Deep.class": (sources / "Deep.class").read_bytes()}),
    ):
        write_zip(mirror / f"x/{name}/1/{name}-1.jar", files)
        pom = f"<modelVersion>4.0.0</modelVersion>{coordinates.format(name)}{more}"
        (mirror / f"x/{name}/1/{name}-1.pom").write_text(f"<project>{pom}</project>")
    (home / ".m2").mkdir()
    (home / ".m2/settings.xml").write_text(
        "<settings><mirrors><mirror><id>own</id><mirrorOf>*</mirrorOf>"
        f"<url>{mirror.as_uri()}</url></mirror></mirrors></settings>"
    )

    kernel.run("%java int kept = 1;")
    assert "deep-1.jar" in kernel.run("%maven x:top:1").text
    assert kernel.run("%java x.Deep.N + kept").value == "43"
