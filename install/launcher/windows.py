"""What takes the place of exec on Windows, which has none."""

import os
import signal
import subprocess
import sys

assert sys.platform == "win32"

import _winapi  # noqa: E402 (it exists only on Windows)


def run(command: list[str]) -> int:
    """Waits for Java, but not after Jupyter has gone: Java stops when this, its parent, does."""
    signal.signal(signal.SIGINT, lambda *_: None)  # Java gets Ctrl-C too, and acts on it.
    java = subprocess.Popen(command)
    while True:
        try:
            return java.wait(timeout=0.5)
        except subprocess.TimeoutExpired:
            if jupyter_has_gone():
                return 1


def jupyter_has_gone() -> bool:
    handle = os.environ.get("JPY_PARENT_PID")  # Here it is a handle, despite its name.
    try:
        return bool(handle) and _winapi.WaitForSingleObject(int(handle or 0), 0) == 0
    except OSError:  # The variable was inherited, and the handle was not.
        return False
