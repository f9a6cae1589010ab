"""Turns matplotlib's figures into images, without importing matplotlib before the user does."""

from __future__ import annotations

import base64
import contextlib
import importlib.util
import io
import sys
import warnings
from collections.abc import Iterator
from typing import Any

from iagent import imports, jobs
from iagent.jobs import Job

PYPLOT = "matplotlib.pyplot"
INLINE = "module://matplotlib_inline.backend_inline"
MOST_PIXELS = 2_000
MOST_BYTES = 2_000_000
CHINESE_FONTS = [
    "Microsoft YaHei",
    "PingFang SC",
    "Hiragino Sans GB",
    "Noto Sans CJK SC",
    "Noto Sans CJK JP",
    "WenQuanYi Zen Hei",
    "WenQuanYi Micro Hei",
]

# The figures that were open when a job began inside another.
_older: dict[Job, list[int]] = {}
_unseen: list[bool] = []


def install() -> None:
    imports.watch(PYPLOT, before=_choose_backend, after=_set_up)
    warnings.filterwarnings("ignore", message=".*(non-interactive|non-GUI backend)")


@contextlib.contextmanager
def shown_at_end(job: Job) -> Iterator[None]:
    """Draws and closes a job's figures, so that the next plot starts a new one."""
    _older[job] = _open_figures() if jobs.running != [job] else []
    try:
        yield
        _show_open(job)
    finally:
        if not _is_ipythons(job):
            _close_own(job)
        del _older[job]


@contextlib.contextmanager
def unseen() -> Iterator[None]:
    """Closes the figures that some code makes, even if it asks to show them."""
    before = _open_figures()
    _unseen.append(True)
    try:
        yield
    finally:
        _unseen.pop()
        for number in set(_open_figures()) - set(before):
            sys.modules[PYPLOT].close(number)


def show_value(job: Job, value: object) -> bool:
    """Draws a value if it is a figure, and says whether it was."""
    module = sys.modules.get("matplotlib.figure")
    if module is None or not isinstance(value, module.Figure):
        return False
    if pyplot := sys.modules.get(PYPLOT):
        pyplot.close(value)
    _show_open(job)
    _draw(job, value)
    return True


def _choose_backend() -> None:
    if "iagent.shell" in sys.modules and importlib.util.find_spec("matplotlib_inline"):
        sys.modules["matplotlib"].rcParams["backend"] = INLINE


def _set_up(pyplot: Any) -> None:
    """Makes `plt.show` work on any backend."""
    own_show = pyplot.show

    def show(*args: object, **keywords: object) -> None:
        if _unseen:
            return
        if (job := jobs.current()) and _is_ipythons(job):
            own_show(*args, **keywords)
        elif job:
            _show_open(job)

    pyplot.show = show
    _add_chinese_font(pyplot)


def _is_ipythons(job: Job) -> bool:
    pyplot = sys.modules.get(PYPLOT)
    return job.is_cell and pyplot is not None and "inline" in pyplot.get_backend()


def _open_figures() -> list[int]:
    return list(sys.modules[PYPLOT].get_fignums()) if PYPLOT in sys.modules else []


def _close_own(job: Job) -> list[Any]:
    numbers = [number for number in _open_figures() if number not in _older.get(job, [])]
    figures = [sys.modules[PYPLOT].figure(number) for number in numbers]
    for figure in figures:
        sys.modules[PYPLOT].close(figure)
    return figures


def _show_open(job: Job) -> None:
    if not _is_ipythons(job):
        for figure in _close_own(job):
            _draw(job, figure)


def _draw(job: Job, figure: Any) -> None:
    dpi = min(figure.dpi, MOST_PIXELS / max(figure.get_size_inches()))
    while len(png := _png(figure, dpi)) > MOST_BYTES:
        dpi /= 2
    data = {"image/png": base64.b64encode(png).decode(), "text/plain": repr(figure)}
    job.show("display_data", data=data, metadata={})


def _add_chinese_font(pyplot: Any) -> None:
    """Names a font to fall back on, as matplotlib's own draws Chinese labels as boxes."""
    installed = {font.name for font in sys.modules["matplotlib.font_manager"].fontManager.ttflist}
    pyplot.rcParams["font.family"] += [name for name in CHINESE_FONTS if name in installed][:1]


def _png(figure: Any, dpi: float) -> bytes:
    png = io.BytesIO()
    figure.savefig(png, format="png", dpi=dpi, bbox_inches="tight")
    return png.getvalue()
