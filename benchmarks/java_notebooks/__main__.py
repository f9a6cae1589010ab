"""Runs notebooks that were written for jjava or IJava on jjava and on iagent-java, and counts the
cells that give the same result on both.

Two results are the same if both cells fail, or if both succeed with the same prints and displays.
Left out of that are hash codes after an @, the names of JShell's classes, a picture's caption, and
iagent's own remarks. Each kernel gets a copy of the notebook's folder, and nobody to type input.
jjava has no sandbox, so read a notebook first.
"""

import argparse
import json
import re
import shutil
import tempfile
from pathlib import Path

from shared.kernels import Message, Result, install, spec_folder, started
from shared.tables import table

OUR_REMARK = '<div class="mathjax_ignore'
ARBITRARY = re.compile(r"REPL\.\$JShell\$\d+[A-Z]*\$|(?<=\S@)[0-9a-f]+|(?<=\$\$Lambda)[$/\w]+")


def outcome(result: Result) -> str:
    if result.reply["status"] != "ok":
        return "an error"
    return ARBITRARY.sub("", "".join(map(shown, result.outputs)))


def shown(output: Message) -> str:
    data = output.get("data", {})
    if data.get("text/html", "").startswith(OUR_REMARK):
        return ""
    return str(output.get("text") or data.get("image/png") or json.dumps(data, sort_keys=True))


def run(spec: Path, notebook: Path, scratch: Path) -> list[Result]:
    cells = json.loads(notebook.read_bytes())["cells"]
    sources = ["".join(cell["source"]) for cell in cells if cell["cell_type"] == "code"]
    with tempfile.TemporaryDirectory() as copy:
        shutil.copytree(notebook.parent, copy, dirs_exist_ok=True)
        with started(spec, Path(copy), scratch / "home") as kernel:
            return [kernel.wait(kernel.send(source)) for source in sources if source.strip()]


def compare(notebook: Path, ours: Path, scratch: Path) -> list[int]:
    """Prints each difference. Counts the cells, those alike, and those of them that are errors."""
    specs = {"jjava": spec_folder("java"), "iagent": ours}
    alike, number = [], 0
    runs = [run(spec, notebook, scratch) for spec in specs.values()]
    for number, both in enumerate(zip(*runs, strict=True), 1):
        if outcome(both[0]) == outcome(both[1]):
            alike.append(outcome(both[0]))
            continue
        print(f"{notebook.name}, cell {number}:")
        for name, result in zip(specs, both, strict=True):
            print(f"  {name}: {outcome(result)[:300]!r} {result.reply.get('evalue', '')[:200]}")
    return [number, len(alike), alike.count("an error")]


def main() -> None:
    parser = argparse.ArgumentParser("benchmarks/run java-notebooks", description=__doc__)
    parser.add_argument("notebooks", nargs="+", type=Path, metavar="NOTEBOOK")
    notebooks: list[Path] = parser.parse_args().notebooks
    with tempfile.TemporaryDirectory() as folder:
        ours = install(Path(folder)).with_name("iagent-java")
        counts = {each.name: compare(each, ours, Path(folder)) for each in notebooks}
    counts["In all"] = [sum(column) for column in zip(*counts.values(), strict=True)]
    lines = [[name, *map(str, row)] for name, row in counts.items()]
    print(table(["Notebook", "Cells", "The same", "Errors on both"], lines))


if __name__ == "__main__":
    main()
