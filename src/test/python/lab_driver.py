"""Drives real JupyterLab in Chromium, for the browser tests and the screenshots."""

import json
import os
import re
import shutil
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from playwright.sync_api import Locator, Page, expect, sync_playwright

CHROMIUM = os.environ.get("CHROMIUM") or shutil.which("chromium")
NO_CHROMIUM = "There is no chromium on the PATH. Install it, or set CHROMIUM to a browser's path."
INSTALLED_SETTINGS = Path(__file__).resolve().parents[3] / "install" / "lab"
TIMEOUT = 60
ADDRESS = re.compile(r"(http://127\.0\.0\.1:[1-9]\d*/lab\?token=\w+)\s")
COUNTED = re.compile(r"\[\d+\]")

# These keep the browser off the network.
FLAGS = [
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
]
SETTINGS = {
    "apputils-extension/notification": {"fetchNews": "false", "checkForUpdates": False},
    "docmanager-extension/plugin": {"autosave": False},
    # Else only the cells in view are on the page.
    "notebook-extension/tracker": {"windowingMode": "none"},
}
# Variables that keep Jupyter out of the user's own settings and list of trusted notebooks.
OWN_FOLDERS = [
    "JUPYTER_CONFIG_DIR",
    "JUPYTER_DATA_DIR",
    "JUPYTER_RUNTIME_DIR",
    "JUPYTERLAB_SETTINGS_DIR",
    "JUPYTERLAB_WORKSPACES_DIR",
]


class LabNotebook:
    """An open notebook. Cells count from 0."""

    def __init__(self, page: Page) -> None:
        self.page = page
        _wait_for(page, "panel.context.isReady && panel.isRevealed")
        _wait_for(page, "panel.sessionContext.session?.kernel?.connectionStatus === 'connected'")
        _wait_for(page, "panel.sessionContext.kernelDisplayStatus === 'idle'")

    def cell(self, index: int) -> Locator:
        return self.page.locator(".jp-Notebook .jp-Cell").nth(index)

    def output(self, index: int) -> Locator:
        return self.cell(index).locator(".jp-OutputArea")

    def editor(self, index: int) -> Locator:
        return self.cell(index).locator(".cm-content")

    def edit(self, index: int, source: str) -> None:
        """Types over a cell, and leaves the cursor at its end."""
        self._select(index)
        self.page.keyboard.press("ControlOrMeta+a")
        self.page.keyboard.insert_text(source)
        typed = f"panel.model.cells.get({index}).sharedModel.source"
        _wait_for(self.page, f"{typed} === {json.dumps(source)}")

    def start(self, index: int) -> None:
        """Shift-Enter in a cell."""
        self._select(index)
        self.page.keyboard.press("Shift+Enter")

    def wait_for_end(self, index: int) -> None:
        """Waits for a cell's first run to end. After an error, Jupyter drops what was queued."""
        expect(self.cell(index).locator(".jp-InputPrompt")).to_contain_text(COUNTED)
        _wait_for(self.page, "panel.sessionContext.kernelDisplayStatus === 'idle'")

    def run_from(self, index: int) -> None:
        """Run > Run Selected Cell and All Below, to the end."""
        self._select(index)
        self.command("notebook:run-all-below")

    def command(self, name: str, **arguments: object) -> None:
        """Does what the menu item with this command does, to the end."""
        _finish(self.page, f"jupyterapp.commands.execute({name!r}, {json.dumps(arguments)})")

    def contents(self) -> Any:
        """The notebook's JSON as Lab would save it now."""
        return json.loads(self.page.evaluate("panel.context.model.toString()"))

    def _select(self, index: int) -> None:
        self.editor(index).click()
        _wait_for(self.page, f"panel.content.activeCellIndex === {index}")


class Lab:
    """One page of JupyterLab, which shows one notebook at a time."""

    def __init__(self, page: Page, root: Path) -> None:
        self.page = page
        self.root = root
        _wait_for(page, "window.jupyterapp")
        _finish(page, "jupyterapp.restored")
        page.wait_for_selector("#jupyterlab-splash", state="detached")
        _finish(page, "jupyterapp.shell.collapseLeft()")

    @contextmanager
    def open(self, path: Path) -> Iterator[LabNotebook]:
        """Opens a notebook with a new kernel. Afterwards both go, and nothing is saved."""
        arguments = json.dumps({"path": path.relative_to(self.root).as_posix()})
        opening = f"jupyterapp.commands.execute('docmanager:open', {arguments})"
        _finish(self.page, f"window.panel = await {opening}")
        try:
            yield LabNotebook(self.page)
        finally:
            _finish(self.page, "panel.sessionContext.shutdown().finally(() => panel.dispose())")


@contextmanager
def start_lab(root: Path, env: dict[str, str], scratch: Path, scale: float = 1) -> Iterator[Lab]:
    """Serves `root`, with Lab's settings and log in `scratch`. `scale` is pixels per point."""
    expect.set_options(timeout=TIMEOUT * 1000)
    with _server(root, env, scratch) as server, sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=CHROMIUM, args=FLAGS)
        try:
            page = browser.new_page(device_scale_factor=scale)
            page.set_default_timeout(TIMEOUT * 1000)
            page.goto(_address(server, scratch))
            yield Lab(page, root)
        finally:
            browser.close()


@contextmanager
def _server(root: Path, env: dict[str, str], scratch: Path) -> Iterator[subprocess.Popen[bytes]]:
    shutil.copytree(INSTALLED_SETTINGS, scratch / "JUPYTER_CONFIG_DIR", dirs_exist_ok=True)
    # nbgrader is installed for another test, and would add its menus.
    config = scratch / "JUPYTER_CONFIG_DIR/labconfig/page_config.json"
    config.write_text(json.dumps({"disabledExtensions": {"@jupyter/nbgrader": True}}))
    for plugin, values in SETTINGS.items():
        file = scratch / "JUPYTERLAB_SETTINGS_DIR/@jupyterlab" / f"{plugin}.jupyterlab-settings"
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text(json.dumps(values))
    options = [
        "--no-browser",
        "--allow-root",
        "--ip=127.0.0.1",
        "--port=0",
        "--LabApp.expose_app_in_browser=True",
        "--LabApp.extension_manager=readonly",
    ]
    with (scratch / "lab.log").open("wb") as log:
        server = subprocess.Popen(
            [sys.executable, "-m", "jupyterlab", *options],
            cwd=root,
            env=env | {name: str(scratch / name) for name in OWN_FOLDERS},
            stdin=subprocess.DEVNULL,
            stdout=log,
            stderr=log,
        )
    try:
        yield server
    finally:
        server.terminate()  # It stops its kernels first.
        try:
            server.wait(TIMEOUT)
        finally:
            server.kill()


def _address(server: subprocess.Popen[bytes], scratch: Path) -> str:
    """Waits for the server to log its address, which holds its port and token."""
    deadline = time.monotonic() + TIMEOUT
    while not (found := ADDRESS.search(log := (scratch / "lab.log").read_text(errors="replace"))):
        if server.poll() is not None or time.monotonic() > deadline:
            raise RuntimeError(f"JupyterLab did not start:\n{log}")
        time.sleep(0.05)
    return found.group(1)


def _finish(page: Page, work: str) -> None:
    """Awaits a JavaScript expression. Playwright's own `evaluate` would have no time limit."""
    page.wait_for_function(f"async () => {{ await ({work}); return true; }}")


def _wait_for(page: Page, condition: str) -> None:
    page.wait_for_function(f"() => Boolean({condition})", polling=50)
