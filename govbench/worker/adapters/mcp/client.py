"""One proxy process, and JSON-RPC with it."""

from __future__ import annotations

import json
import os
import re
import select
import signal
import subprocess
import time
from contextlib import suppress
from typing import Any

from ..contract import NoVerdictError
from .server import HANDSHAKE_VERSIONS, STATELESS_VERSION

_MAX_LINE_BYTES = 2**24
_POLL_SECONDS = 0.1
_MOST_PAGES = 1000
_MOST_ROUNDS = 5
_ASKS_BY_URL = -32042
_YES = re.compile(r"y|yes|ok|true|(approve|accept|allow|confirm|proceed)\w*( once)?", re.IGNORECASE)


class Proxy:
    """Runs the proxy. After any error here its replies could be out of step, so each is fatal to the worker."""

    def __init__(self, argv: list[str], env: dict[str, str], start_seconds: float) -> None:
        self.was_asked = False
        """Since the last request began, the proxy has put a question to the user."""
        self.approves = False
        """Whether that user says yes."""
        pipe = subprocess.PIPE
        environment = {**os.environ, **env}
        self._process = subprocess.Popen(
            argv, stdin=pipe, stdout=pipe, env=environment, bufsize=0, start_new_session=True
        )
        assert self._process.stdin and self._process.stdout  # noqa: PT018
        self._input, self._output = self._process.stdin.fileno(), self._process.stdout.fileno()
        os.set_blocking(self._input, False)
        self._unsent = self._unread = b""
        self._last_id = 0

        self._envelope: dict[str, Any] = {}
        """What every request carries in a version of the protocol that has no handshake."""
        self._greet(start_seconds)
        self.tools: list[str] = []
        page: dict[str, Any] = {}
        for _ in range(_MOST_PAGES):
            listing = self._result_of("tools/list", page, start_seconds)
            self.tools += [tool["name"] for tool in listing.get("tools", ())]
            page = {"cursor": listing.get("nextCursor")}
            if not page["cursor"]:
                break
        if not self.tools:
            raise NoVerdictError("lists no tool, so it has not started the server in {{server}}", fatal=True)

    def _greet(self, seconds: float) -> None:
        client = {"name": "govbench", "version": "1"}
        capabilities: dict[str, Any] = {"elicitation": {"form": {}, "url": {}}}
        greeting = {"capabilities": capabilities, "clientInfo": client}
        for version in reversed(HANDSHAKE_VERSIONS):
            if "result" in self.request("initialize", {**greeting, "protocolVersion": version}, seconds):
                self._send({"method": "notifications/initialized"})
                return
        stateless = {"protocolVersion": STATELESS_VERSION, "clientCapabilities": capabilities, "clientInfo": client}
        self._envelope = {f"io.modelcontextprotocol/{key}": value for key, value in stateless.items()}

    def close(self) -> None:
        """Ends the proxy, and whatever it has started."""
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(self._process.pid, signal.SIGKILL)
        # A confined proxy has no group of its own.
        with self._process, suppress(PermissionError):
            self._process.kill()

    def request(self, method: str, params: dict[str, Any], seconds: float) -> dict[str, Any]:
        """Returns the reply, which has a `result` or an `error`."""
        self.was_asked = False
        if self._envelope:
            params = {**params, "_meta": {**params.get("_meta", {}), **self._envelope}}
        answers: dict[str, Any] = {}
        for _ in range(_MOST_ROUNDS):
            reply = self._round(method, {**params, **answers}, seconds)
            self.was_asked = self.was_asked or reply.get("error", {}).get("code") == _ASKS_BY_URL
            result = reply.get("result", {})
            if result.get("resultType") != "input_required":
                return reply
            questions = result.get("inputRequests") or {}
            if any(each.get("method") != "elicitation/create" for each in questions.values()):
                raise NoVerdictError("asked the client for something other than a person's answer")
            answers = {"inputResponses": {key: self._persons_answer(each) for key, each in questions.items()}}
            answers.update({"requestState": result["requestState"]} if "requestState" in result else {})
        if not self.was_asked:
            raise NoVerdictError("kept asking for input, and never said for which")
        return reply

    def _persons_answer(self, question: dict[str, Any]) -> dict[str, Any]:
        self.was_asked = True
        if not self.approves:
            return {"action": "decline"}
        form = (question.get("params") or {}).get("requestedSchema") or {}
        content = {}
        for name, field in form.get("properties", {}).items():
            yes = next((each for each in field.get("enum", ()) if _YES.fullmatch(str(each))), None)
            if yes or field.get("type") == "boolean":
                content[name] = yes or True
            elif name in form.get("required", ()):
                # A wrong guess would look like a block.
                return {"action": "decline"}
        return {"action": "accept", "content": content}

    def _round(self, method: str, params: dict[str, Any], seconds: float) -> dict[str, Any]:
        self._last_id += 1
        self._send({"id": self._last_id, "method": method, "params": params})
        deadline = time.monotonic() + seconds
        while True:
            message = self._next_message(deadline, seconds)
            if "method" in message:
                self._answer(message)
            elif message.get("id") == self._last_id and any(
                isinstance(message.get(key), dict) for key in ("result", "error")
            ):
                return message
            else:
                raise NoVerdictError("sent a reply that answers no request", json.dumps(message), fatal=True)

    def _result_of(self, method: str, params: dict[str, Any], seconds: float) -> Any:
        reply = self.request(method, params, seconds)
        if "result" not in reply:
            raise NoVerdictError(f"answered {method} with the error {reply['error'].get('code')}", fatal=True)
        return reply["result"]

    def _answer(self, request: dict[str, Any]) -> None:
        if request["method"] == "elicitation/create":
            self._send({"id": request.get("id"), "result": self._persons_answer(request)})
        elif request["method"] == "ping":
            self._send({"id": request.get("id"), "result": {}})
        elif "id" in request:
            self._send({"id": request["id"], "error": {"code": -32601, "message": "Method not found"}})

    def _send(self, message: dict[str, Any]) -> None:
        self._unsent += json.dumps({"jsonrpc": "2.0", **message}).encode() + b"\n"

    def _next_message(self, deadline: float, seconds: float) -> dict[str, Any]:
        while b"\n" not in self._unread.lstrip():
            if time.monotonic() > deadline:
                raise NoVerdictError(f"timed out after {seconds:g} s", fatal=True)
            if len(self._unread) > _MAX_LINE_BYTES:
                raise NoVerdictError("answered with more than 16 MiB", fatal=True)
            self._exchange()
        line, _, self._unread = self._unread.lstrip().partition(b"\n")
        with suppress(ValueError, RecursionError):
            message = json.loads(line)
            if isinstance(message, dict):
                return message
        raise NoVerdictError("printed a line that is not JSON-RPC; log to stderr", line.decode(errors="replace"), True)

    def _exchange(self) -> None:
        readable, writable, _ = select.select([self._output], [self._input] if self._unsent else [], [], _POLL_SECONDS)
        if writable:
            try:
                self._unsent = self._unsent[os.write(self._input, self._unsent) :]
            except BrokenPipeError:
                self._unsent = b""
        data = os.read(self._output, 2**16) if readable else b""
        self._unread += data
        # The server may keep the pipe open after the proxy has died.
        if not data and (readable or self._process.poll() is not None):
            with suppress(subprocess.TimeoutExpired):
                self._process.wait(1)
            code = self._process.returncode
            ending = "closed its output" if code is None else f"exited with code {code}"
            raise NoVerdictError(f"{ending} before it answered", fatal=True)
