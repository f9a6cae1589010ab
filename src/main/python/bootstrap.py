"""Given to `python -c`. Imports the package from its input, since a sandbox may hide the jar."""

import sys

if sys.hexversion < 0x03090000:
    sys.exit("This is Python " + sys.version.split()[0] + ". Install Python 3.9 or newer.")

# A learner's own random.py or token.py must not stand in for the modules that we need.
sys.path[:] = filter(None, sys.path)

import gc  # noqa: E402
import os  # noqa: E402
import types  # noqa: E402
from binascii import a2b_base64  # noqa: E402
from importlib import import_module  # noqa: E402
from importlib.machinery import ModuleSpec  # noqa: E402

gc.disable()  # Loading makes many objects and no garbage. `serve` turns it on again.
requests = os.fdopen(os.dup(0), "rb")
when, *modules = requests.readline().decode().split()
sources = dict(zip(modules[::2], modules[1::2]))


class Importer:
    """Comes before every other, so that no iagent.py of the user's is taken for ours."""

    def find_spec(self, name: str, *_: object) -> "ModuleSpec | None":
        if name not in sources:
            return None
        return ModuleSpec(name, self, is_package=name == "iagent")  # type: ignore[arg-type]

    def create_module(self, spec: ModuleSpec) -> None:
        return None

    def exec_module(self, module: types.ModuleType) -> None:
        exec(compile(a2b_base64(sources[module.__name__]), "<iagent>", "exec"), vars(module))


sys.meta_path.insert(0, Importer())
own_main = sys.modules["__main__"]  # Cells get a __main__ of their own.
import_module("iagent.cells").serve(requests, when == "ahead")
