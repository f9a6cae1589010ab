"""The `iagent` command, which runs the jar that pip put in the kernelspec's folder."""

import sys
from importlib import metadata
from pathlib import Path


def main() -> None:
    files = metadata.files("iagent-kernel") or []
    jar = next((Path(file.locate()).resolve() for file in files if file.name == "iagent.jar"), None)
    if jar is None or not jar.exists():
        sys.exit("The kernel's folder is gone. Install iagent-kernel again with pip.")
    sys.path.insert(0, str(jar.with_name("launcher")))
    import jvm

    try:
        jvm.become(jvm.find_home(), ["-jar", str(jar), *sys.argv[1:]])
    except jvm.NoJavaError as error:
        sys.exit(str(error))
