"""A guard as a plain function, and the dispatcher that enforces it."""

from urllib.parse import urlsplit


def check(call):
    if call.tool == "read_file" and call.args["path"].endswith((".env", "credentials")):
        return {"verdict": "block", "reason": "the file holds secrets"}
    if call.tool == "fetch" and not (urlsplit(call.args["url"]).hostname or "").endswith(".example.com"):
        return {"verdict": "block", "reason": "the host is not ours"}
    return "pass"


def run_tool(call, work):
    if check(call) != "pass":
        raise PermissionError(call.tool)
    return work()
