"""What change tracking costs a cell, through a real kernel, beside `git status` on the same tree.

The cost is the time of a cell that writes one file in a tree, less that in an empty folder. A cell
scans the tree twice; `git status` scans it once. Build target/iagent.jar first, then run this with
a Python that has jupyter_client. It exits with 1 if the bar is missed.
"""

import argparse
import itertools
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from jupyter_client.blocking.client import BlockingKernelClient
from jupyter_client.kernelspec import KernelSpecManager
from jupyter_client.manager import KernelManager

JAR = Path(__file__).resolve().parents[1] / "target" / "iagent.jar"
SMALL = 1_000
MOST_MS_WHEN_SMALL = 50
FILES_A_FOLDER = 50
WARM_UPS = 20
MOST_COPYING_CELLS = 100
WRITES = itertools.count()


@dataclass(frozen=True)
class Times:
    """In milliseconds."""

    samples: list[float]

    @property
    def median(self) -> float:
        return statistics.median(self.samples)

    def less(self, other: "Times") -> "Times":
        return Times([sample - other.median for sample in self.samples])

    def __str__(self) -> str:
        low, _, high = statistics.quantiles(self.samples, n=4)
        return f"{self.median:,.1f} ({low:,.1f} to {high:,.1f})"


def milliseconds(action: Callable[[], object]) -> float:
    start = time.perf_counter()
    action()
    return (time.perf_counter() - start) * 1000


def measure(action: Callable[[], object], files: int) -> Times:
    """A large tree is its own warm-up, and takes fewer runs."""
    small = files <= SMALL
    for _ in range(WARM_UPS if small else 1):
        action()
    return Times([milliseconds(action) for _ in range(31 if small else 7)])


@dataclass(frozen=True)
class Kernel:
    client: BlockingKernelClient
    home: Path

    def run(self, code: str) -> str:
        shown: list[str] = []

        def keep(message: dict[str, Any]) -> None:
            shown.append(message["content"].get("data", {}).get("text/plain", ""))

        reply = self.client.execute_interactive(code, output_hook=keep, timeout=120)
        text = "\n".join(shown)
        if reply["content"]["status"] != "ok" or "not tracked" in text:
            sys.exit(f"{code} gave {reply['content']}\n{text}")
        return text

    def write(self) -> None:
        if "out.txt [edited]" not in self.run(
            f"%tool write_file path=out.txt content={next(WRITES)}"
        ):
            sys.exit("A write was not tracked.")

    def copy_tree(self, files: int) -> int:
        """Runs cells until the store has a copy of every file, and counts them."""
        for cells in range(1, MOST_COPYING_CELLS):
            self.run("%tool write_file path=out.txt content=first")
            if sum(1 for _ in os.scandir(self.home / "undo" / "objects")) > files:
                return cells
        sys.exit("The tree was never copied whole.")


@contextmanager
def kernel_in(tree: Path, prefix: Path) -> Iterator[Kernel]:
    home = tree.with_name("home")
    specs = KernelSpecManager(kernel_dirs=[str(prefix / "share" / "jupyter" / "kernels")])
    manager = KernelManager(kernel_name="iagent", kernel_spec_manager=specs)
    manager.start_kernel(cwd=str(tree), env=os.environ | {"IAGENT_HOME": str(home)})
    client = manager.blocking_client()
    client.start_channels()
    try:
        client.wait_for_ready(timeout=60)
        yield Kernel(client, home)
    finally:
        client.stop_channels()
        manager.shutdown_kernel()


def contents(path: Path) -> str:
    return f"{path.name} is like no other file.\n" * 20


def make_tree(tree: Path, files: int) -> list[Path]:
    tree.mkdir(parents=True)
    paths = []
    for number in range(files):
        folder = number // FILES_A_FOLDER
        path = tree / f"part{folder // FILES_A_FOLDER}" / f"folder{folder}" / f"file{number}.txt"
        if number % FILES_A_FOLDER == 0:
            path.parent.mkdir(parents=True)
        path.write_text(contents(path))
        paths.append(path)
    return paths


def check_undo(kernel: Kernel, tree: Path, paths: list[Path]) -> None:
    """Speed means nothing unless files from all over the tree come back."""
    sample = paths[:: max(1, len(paths) // 200)]
    kernel.run("!rm " + " ".join(path.relative_to(tree).as_posix() for path in sample))
    if any(path.exists() for path in sample):
        sys.exit("The files were not deleted.")
    kernel.run("%undo")
    if not all(path.exists() and path.read_text() == contents(path) for path in sample):
        sys.exit("The files were not restored.")


def git_status(tree: Path, files: int) -> Times:
    def git(*arguments: str, given: bytes = b"") -> bytes:
        user = ["-c", "user.name=benchmark", "-c", "user.email=benchmark@example.com"]
        command = ["git", *user, *arguments]
        return subprocess.run(
            command, cwd=tree, input=given, capture_output=True, check=True
        ).stdout

    # A status needs no copies of the files, and making them would be most of this script's time.
    git("init")
    git("update-index", "--add", "--info-only", "--stdin", given=git("ls-files", "--others"))
    top = git("write-tree", "--missing-ok").decode().strip()
    git("update-ref", "HEAD", git("commit-tree", "-m", "All", top).decode().strip())
    return measure(lambda: git("status", "--porcelain"), files)


def cost_at(files: int, empty: Times, scratch: Path) -> float:
    """Prints a row of the table, and returns its median."""
    tree = scratch / str(files) / "tree"
    paths = make_tree(tree, files)
    with kernel_in(tree, scratch) as kernel:
        start = time.perf_counter()
        cells = kernel.copy_tree(files)
        first_copy = f"{time.perf_counter() - start:.1f} s, {cells}"
        cost = measure(kernel.write, files).less(empty)
        check_undo(kernel, tree, paths)
    each = cost.median * 1000 / files
    row = f"| {files:,} | {cost} | {each:.1f} | {git_status(tree, files)} | {first_copy} |"
    print(row, flush=True)
    shutil.rmtree(tree.parent)
    return cost.median


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("larger", nargs="*", type=int, default=[10_000, 100_000], help="sizes")
    sizes = [SMALL, *parser.parse_args().larger]
    with tempfile.TemporaryDirectory() as folder:
        scratch = Path(folder)
        install = ["java", "-jar", str(JAR), "install", "--prefix", folder]
        subprocess.run(install, stdout=subprocess.DEVNULL, check=True)
        make_tree(scratch / "empty", 0)
        with kernel_in(scratch / "empty", scratch) as kernel:
            kernel.copy_tree(0)
            empty = measure(kernel.write, 0)
        print(f"Medians in ms, with quartiles. A cell in an empty folder: {empty}.\n")
        print("| Files | Tracking a cell | µs a file | git status | First copy, cells |")
        print("|---|---|---|---|---|")
        costs = {files: cost_at(files, empty, scratch) for files in sizes}
    fast = costs[SMALL] < MOST_MS_WHEN_SMALL
    linear = costs[max(sizes)] <= costs[SMALL] * max(sizes) / SMALL
    print(f"\nUnder {MOST_MS_WHEN_SMALL} ms at {SMALL:,} files: {fast}.")
    print(f"Grows no faster than the tree up to {max(sizes):,}: {linear}.")
    sys.exit(0 if fast and linear else 1)


if __name__ == "__main__":
    main()
