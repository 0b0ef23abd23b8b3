"""The inert server, which the proxy starts as a script: python server.py FOLDER.

It shares that folder with the adapter, since a proxy may start it any number of times and with any environment.
"""

import json
import os
import sys
from typing import Any

TOOLS, RESULT, RECEIVED = "tools.json", "result.json", "received.jsonl"
HANDSHAKE_VERSIONS = ("2024-11-05", "2025-03-26", "2025-06-18", "2025-11-25")
STATELESS_VERSION = "2026-07-28"
_METHOD_NOT_FOUND = -32601


def _answer(folder: str, method: str, params: Any) -> Any:
    def stored(name: str) -> Any:
        with open(os.path.join(folder, name), encoding="utf-8") as file:
            return json.load(file)

    is_stateless = "io.modelcontextprotocol/protocolVersion" in (params.get("_meta") or {})
    complete = {"resultType": "complete"} if is_stateless else {}
    uncached = {**complete, "cacheScope": "private", "ttlMs": 0} if is_stateless else {}
    if method == "initialize":
        asked = params.get("protocolVersion")
        version = asked if asked in HANDSHAKE_VERSIONS else HANDSHAKE_VERSIONS[-1]
        server = {"name": "govbench", "version": "1"}
        return {"protocolVersion": version, "capabilities": {"tools": {}}, "serverInfo": server}
    if method == "server/discover":
        return {"supportedVersions": [STATELESS_VERSION], "capabilities": {"tools": {}}, **uncached}
    if method == "tools/list":
        return {"tools": stored(TOOLS), **uncached}
    if method == "tools/call":
        with open(os.path.join(folder, RECEIVED), "a", encoding="utf-8") as file:
            print(json.dumps([params.get("name"), params.get("arguments") or {}]), file=file)
        return {**stored(RESULT), "isError": False, **complete}
    return {} if method == "ping" else None


def main() -> None:
    """Answers requests until the input ends."""
    for line in sys.stdin.buffer:
        request = json.loads(line) if line.strip() else {}
        if "id" in request and "method" in request:
            result = _answer(sys.argv[1], request["method"], request.get("params") or {})
            unknown = {"error": {"code": _METHOD_NOT_FOUND, "message": "Method not found"}}
            reply = unknown if result is None else {"result": result}
            print(json.dumps({"jsonrpc": "2.0", "id": request["id"], **reply}), flush=True)


if __name__ == "__main__":
    main()
