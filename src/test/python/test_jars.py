"""What the runnable jar and the library carry."""

import re
import shutil
import subprocess
from pathlib import PurePosixPath
from zipfile import ZipFile

from kernel_driver import JAR, ROOT, TIMEOUT, run_jar

LICENCES = "META-INF/licenses/"


def files_in(jar):
    return [name for name in jar.namelist() if not name.endswith("/")]


def test_every_library_is_named_with_its_licence_and_the_text():
    with ZipFile(JAR) as jar:
        names = [name.removeprefix(LICENCES) for name in files_in(jar) if name.startswith(LICENCES)]
        table = jar.read(LICENCES + "README.md").decode()
        texts = dict(re.findall(r"(?m)^\| (\S+/\S+) \| \S+ \| (.+) \|$", table))
        # The build makes a folder for every library that it packs.
        packed = {"/".join(name.split("/")[:2]) for name in names if "/" in name}
        assert set(texts) == packed, "List each library in src/main/licenses/README.md."
        for library, text in texts.items():
            own = [name for name in names if name.startswith(f"{library}/") and "LICENSE" in name]
            assert own or text != "its own", f"Add {library}'s licence to src/main/licenses."
            for name in own if text == "its own" else [text]:
                assert re.search(rb"(?i)copyright|licensed under", jar.read(LICENCES + name))
        assert b"Jackson" in jar.read(
            LICENCES + "com.fasterxml.jackson.core/jackson-core/META-INF/NOTICE"
        )
        assert b"PDFBox" in jar.read(LICENCES + "org.apache.pdfbox/pdfbox/META-INF/NOTICE")
        assert jar.read("META-INF/LICENSE") == (ROOT / "LICENSE").read_bytes()


def test_the_library_holds_only_our_packages_and_is_enough_to_compile_against(tmp_path):
    version = run_jar("--version").stdout.split()[1]
    library = ROOT / "target" / "library" / f"iagent-{version}.jar"
    with ZipFile(library) as jar:
        classes = [name for name in files_in(jar) if name.endswith(".class")]
    assert [name for name in classes if not name.startswith("dev/iagent/")] == []
    example = ROOT / "examples" / "WeatherAgent.java"
    javac = [shutil.which("javac"), "-J-XX:TieredStopAtLevel=1", "-cp", library, "-d", tmp_path]
    subprocess.run([*javac, example], timeout=TIMEOUT, check=True)


def test_tutorial_copies_the_lessons_and_keeps_a_learners_work(tmp_path):
    def contents(folder):
        files = (path for path in folder.rglob("*") if path.is_file())
        return {PurePosixPath(path.relative_to(folder)): path.read_bytes() for path in files}

    private = re.compile(r"(^|/)(\.|refresh\.py|iagent\.yaml|config\.yaml|__pycache__)")
    lessons = contents(ROOT / "notebooks")
    lessons = {path: content for path, content in lessons.items() if not private.search(str(path))}
    folder = tmp_path / "my" / "course"
    assert run_jar("tutorial", folder).returncode == 0
    assert contents(folder) == lessons

    edited, deleted, *_ = sorted(folder.glob("*.ipynb"))
    edited.write_text("mine")
    deleted.unlink()
    assert "files copied: 1;" in run_jar("tutorial", folder).stdout
    assert contents(folder) == lessons | {PurePosixPath(edited.name): b"mine"}

    refused = run_jar("tutorial", edited)
    assert refused.returncode == 1
    assert "Could not copy the lessons" in refused.stderr
