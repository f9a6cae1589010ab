"""The client that MCP's conformance suite drives: a real kernel. See docs/mcp.md."""

import json
import os
import sys
import tempfile
from pathlib import Path

from kernel_driver import Kernel, clean_environment, run_jar

CELLS = {
    "initialize": "%mcp",
    "tools_call": "%tool add_numbers a=2 b=3",
    "sse-retry": "%tool test_reconnection",
}


def drive(url, cell, folder):
    server = {"url": url, "execute_timeout": 5}
    (folder / "mcp.json").write_text(json.dumps({"mcpServers": {"suite": server}}))
    run_jar("install", "--prefix", folder).check_returncode()
    kernel = Kernel(folder, folder, folder, clean_environment(folder))
    try:
        kernel.trust()
        return kernel.run(cell)
    finally:
        kernel.stop()


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        result = drive(sys.argv[1], CELLS[os.environ["MCP_CONFORMANCE_SCENARIO"]], Path(scratch))
    print(result)
    sys.exit(result.status != "ok" or "failed" in result.text)
