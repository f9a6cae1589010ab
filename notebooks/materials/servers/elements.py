"""A whole MCP server. It reads one JSON-RPC request from each line, and prints the reply."""

import json
import os
import sys
from typing import Any

MASSES = {"H": 1.008, "C": 12.011, "N": 14.007, "O": 15.999, "Na": 22.990, "Cl": 35.45}
DECIMALS = int(os.environ.get("DECIMALS", "3"))
TOOL = {
    "name": "atomic_mass",
    "description": "Gives an element's atomic mass, in grams a mole.",
    "inputSchema": {
        "type": "object",
        "properties": {"symbol": {"type": "string", "description": "Such as Na"}},
        "required": ["symbol"],
    },
}


def atomic_mass(symbol: str) -> dict[str, Any]:
    known = symbol in MASSES
    text = f"{MASSES[symbol]:.{DECIMALS}f}" if known else f"I know only {', '.join(MASSES)}."
    return {"content": [{"type": "text", "text": text}], "isError": not known}


def reply_to(method: str, params: dict[str, Any]) -> dict[str, Any]:
    if method == "initialize":
        return {
            "result": {
                "protocolVersion": params["protocolVersion"],
                "capabilities": {"tools": {}},
                "serverInfo": {"name": "elements", "version": "1"},
            }
        }
    if method == "ping":
        return {"result": {}}
    if method == "tools/list":
        return {"result": {"tools": [TOOL]}}
    if method == "tools/call":
        return {"result": atomic_mass(params["arguments"]["symbol"])}
    return {"error": {"code": -32601, "message": f"There is no method {method}."}}


for line in sys.stdin:
    request = json.loads(line)
    if "id" in request:  # A message with no id is a notification, and gets no reply.
        reply = reply_to(request["method"], request.get("params", {}))
        print(json.dumps({"jsonrpc": "2.0", "id": request["id"], **reply}), flush=True)
