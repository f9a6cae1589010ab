"""What a cell that %keep wrote uses to show or hide its output."""

from __future__ import annotations

import contextlib
import importlib
import io
import sys
from collections.abc import Iterator

from iagent import figures, jobs


def show(value: object = None) -> None:
    """Shows a value and the open figures now, as the end of a cell would. %keep writes this."""
    if value is not None and "iagent.shell" in sys.modules:
        importlib.import_module("IPython.display").display(value)
    elif value is not None and not ((job := jobs.current()) and figures.show_value(job, value)):
        print(repr(value))
    if pyplot := sys.modules.get(figures.PYPLOT):
        pyplot.show()


@contextlib.contextmanager
def quiet() -> Iterator[None]:
    """Runs code whose prints and figures are not shown. %keep writes this."""
    with contextlib.redirect_stdout(io.StringIO()), figures.unseen():
        yield
