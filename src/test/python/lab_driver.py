"""Drives real JupyterLab in Chromium, for what only a front end can show."""

import json
import os
import secrets
import shutil
import socket
import subprocess
import sys
from contextlib import contextmanager

import nbformat
from kernel_driver import PORTS, TIMEOUT, wait_until
from playwright.sync_api import sync_playwright

CHROMIUM = os.environ.get("CHROMIUM") or shutil.which("chromium")
NO_CHROMIUM = "There is no chromium on the PATH. Install it, or set CHROMIUM to a browser's path."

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
    # Else only the cells in view are on the page.
    "notebook-extension/tracker": {"windowingMode": "none"},
}
PANEL = "window.jupyterapp?.shell.currentWidget"


@contextmanager
def open_in_lab(path, env, scratch):
    """Yields a `LabNotebook` whose kernel is ready. Lab's settings and log go in `scratch`."""
    with _server(path.parent, env, scratch) as (url, token), sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=CHROMIUM, args=FLAGS)
        try:
            page = browser.new_page()
            page.set_default_timeout(TIMEOUT * 1000)
            page.goto(f"{url}/lab/tree/{path.name}?token={token}")
            yield LabNotebook(page)
        finally:
            browser.close()


class LabNotebook:
    """An open notebook. Cells count from 0, and each method returns once its work is over."""

    def __init__(self, page):
        self.page = page
        self._wait_for(f"{PANEL}?.context?.isReady")
        self._wait_for(f"{PANEL}.sessionContext.session?.kernel?.connectionStatus === 'connected'")
        self._wait_for(f"{PANEL}.sessionContext.kernelDisplayStatus === 'idle'")
        page.wait_for_selector("#jupyterlab-splash", state="detached")

    def edit(self, index, source):
        """Types over a cell."""
        self._editor(index).click()
        self.page.keyboard.press("ControlOrMeta+a")
        self.page.keyboard.insert_text(source)
        wait_until(lambda: self.contents().cells[index].source == source)

    def run_from(self, index):
        """Run > Run Selected Cell and All Below."""
        self._editor(index).click()
        self._wait_for(f"{PANEL}.content.activeCellIndex === {index}")
        self.command("notebook:run-all-below")

    def command(self, name):
        """Does what the menu item with this command does."""
        # Awaiting the command itself would have no time limit.
        self.page.evaluate(
            """name => {
                window.commandIsOver = false;
                jupyterapp.commands.execute(name).finally(() => window.commandIsOver = true);
            }""",
            name,
        )
        self._wait_for("window.commandIsOver")

    def contents(self):
        """The notebook as Lab would save it now."""
        return nbformat.reads(self.page.evaluate(f"{PANEL}.context.model.toString()"), 4)

    def _editor(self, index):
        return self.page.locator(".jp-Notebook .jp-Cell").nth(index).locator(".cm-content")

    def _wait_for(self, condition):
        self.page.wait_for_function(f"() => {condition}", polling=50)


@contextmanager
def _server(folder, env, scratch):
    for plugin, values in SETTINGS.items():
        file = scratch / "JUPYTERLAB_SETTINGS_DIR/@jupyterlab" / f"{plugin}.jupyterlab-settings"
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text(json.dumps(values))
    own = ["JUPYTER_CONFIG_DIR", "JUPYTER_DATA_DIR", "JUPYTER_RUNTIME_DIR"]
    own += ["JUPYTERLAB_SETTINGS_DIR", "JUPYTERLAB_WORKSPACES_DIR"]
    port, token, log = next(PORTS), secrets.token_hex(16), scratch / "lab.log"
    options = [
        "--no-browser",
        "--allow-root",
        "--ip=127.0.0.1",
        f"--port={port}",
        "--ServerApp.port_retries=0",
        "--LabApp.expose_app_in_browser=True",
        "--LabApp.extension_manager=readonly",
    ]
    with log.open("wb") as output:
        server = subprocess.Popen(
            [sys.executable, "-m", "jupyterlab", *options],
            cwd=folder,
            env=env | {name: str(scratch / name) for name in own} | {"JUPYTER_TOKEN": token},
            stdin=subprocess.DEVNULL,
            stdout=output,
            stderr=output,
        )
    try:
        wait_until(lambda: server.poll() is not None or _listens(port))
        assert server.poll() is None, log.read_text(encoding="utf-8")
        yield f"http://127.0.0.1:{port}", token
    finally:
        server.terminate()  # It stops its kernels first.
        try:
            server.wait(TIMEOUT)
        finally:
            server.kill()


def _listens(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0
