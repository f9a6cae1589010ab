"""Keeps what %pip installs in a virtual environment on top of this Python.

As a script, it installs. As sitecustomize.py in the folder of those environments, it shows them to
the Pythons that commands start. Both run it outside the package, so it imports none of ours.
"""

from __future__ import annotations

import importlib
import os
import site
import sys
import zlib
from pathlib import Path

_seen: dict[Path, int] = {}


def use(root: str | Path) -> None:
    """Puts the libraries ahead of the installed ones. It does nothing while they are unchanged."""
    folder = _packages(_environment(Path(root)))
    if folder.is_dir() and _seen.get(folder) != folder.stat().st_mtime_ns:
        _seen[folder] = folder.stat().st_mtime_ns
        if str(folder) not in sys.path:
            installed = (i for i, place in enumerate(sys.path) if place.endswith("-packages"))
            sys.path.insert(next(installed, len(sys.path)), str(folder))
        site.addsitedir(str(folder))
        # For the Pythons that this one starts, if it began before the first install.
        shown = os.environ.get("PYTHONPATH", "")
        if str(root) not in shown.split(os.pathsep):
            os.environ["PYTHONPATH"] = os.pathsep.join(filter(None, [str(root), shown]))
        importlib.invalidate_caches()


def pip(root: Path, arguments: list[str]) -> int:
    """In a virtual environment, pip counts what this Python has, and removes none of it."""
    import importlib.util
    import subprocess
    import venv

    environment = _environment(root)
    beneath = _packages(environment) / "beneath.pth"
    if not beneath.exists():
        has_pip = importlib.util.find_spec("pip") is not None
        venv.create(environment, symlinks=os.name == "posix", with_pip=not has_pip)
        places = [
            *site.getsitepackages(),
            *[site.getusersitepackages()] * bool(site.ENABLE_USER_SITE),
        ]
        beneath.write_text("\n".join(places) + "\n", encoding="utf-8")
    python = environment / ("bin/python" if os.name == "posix" else "Scripts/python.exe")
    return subprocess.call([python, "-I", "-m", "pip", "--disable-pip-version-check", *arguments])


def _environment(root: Path) -> Path:
    return root / f"{sys.implementation.cache_tag}-{zlib.crc32(os.fsencode(sys.prefix)):08x}"


def _packages(environment: Path) -> Path:
    version = f"python{sys.version_info.major}.{sys.version_info.minor}"
    return environment / (f"lib/{version}" if os.name == "posix" else "Lib") / "site-packages"


def _customize() -> None:
    root = Path(__file__).parent
    use(root)
    # This Python may have a sitecustomize of its own, which ours has hidden.
    sys.path[:] = [place for place in sys.path if Path(place) != root]
    ours = sys.modules.pop(__name__)
    try:
        importlib.import_module(__name__)
    except ImportError:
        sys.modules[__name__] = ours


if __name__ == "__main__":
    sys.exit(pip(Path(sys.argv[1]), sys.argv[2:]))
elif __name__ == "sitecustomize":
    _customize()
