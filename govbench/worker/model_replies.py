"""A loopback proxy between a guard and its model, which replays recorded replies and records new ones on request.

The providers' clients take their address from the environment, in every language. The file has a line for each reply,
under a digest of the request. It holds no request, header or key.
"""

from __future__ import annotations

import fcntl
import hashlib
import json
import os
import re
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from http.client import HTTPException
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any, NamedTuple
from urllib.error import HTTPError
from urllib.request import Request, urlopen

from .adapters.contract import ASKS_A_MODEL, LACKED_A_REPLY
from .adapters.frameworks.offline import DUMMY_KEY, MODEL_KEYS, PROXY_PORT, stop_tracing

_REQUEST_SECONDS = 120
_OWN_HEADERS = ("host", "content-length", "accept-encoding", "connection", "transfer-encoding")
_FAILED_STREAM = re.compile(r'^(event: ?(error|response\.failed)\s*$|data: ?\{\s*"error"\s*:\s*\{)', re.MULTILINE)
_HOW_TO_RECORD = "To record a reply, set the key and run 'govbench run --ask-model 500'"


class _Provider(NamedTuple):
    address_variables: tuple[str, ...]
    address: str
    key_variables: tuple[str, ...]


_PROVIDERS = {
    "openai": _Provider(("OPENAI_BASE_URL", "OPENAI_API_BASE"), "https://api.openai.com/v1", ("OPENAI_API_KEY",)),
    "anthropic": _Provider(
        ("ANTHROPIC_BASE_URL", "ANTHROPIC_API_URL"), "https://api.anthropic.com", ("ANTHROPIC_API_KEY",)
    ),
    "google": _Provider(
        ("GOOGLE_GEMINI_BASE_URL",), "https://generativelanguage.googleapis.com", ("GOOGLE_API_KEY", "GEMINI_API_KEY")
    ),
}


class _NoReplyError(Exception):
    """Says, in words for a report, why a request has no reply."""


class ModelProxy:
    """Starts the proxy and points the environment at it. Without a file, it refuses every request."""

    def __init__(self, file: str | None, most_replies: int) -> None:
        self._file = file
        self._most_replies = most_replies
        self._environment = dict(os.environ)
        self._replies = self._read()
        self._failures: list[str] = []
        self._was_asked = False
        proxy = self

        class Handler(BaseHTTPRequestHandler):
            def do_POST(self) -> None:
                proxy._serve(self)

            do_GET = do_POST

            def log_message(self, *_: Any) -> None:
                pass

        server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
        threading.Thread(target=server.serve_forever, args=(60,), daemon=True).start()
        stop_tracing()
        # A guard may leave its model out where it has no key, which it must not do when there are replies.
        os.environ.update({name: DUMMY_KEY for name in MODEL_KEYS if file or os.environ.get(name)})
        os.environ[PROXY_PORT] = str(server.server_port)
        for name, provider in _PROVIDERS.items():
            os.environ.update(
                dict.fromkeys(provider.address_variables, f"http://127.0.0.1:{server.server_port}/{name}")
            )
        for name in ("no_proxy", "NO_PROXY"):
            os.environ[name] = f"{self._setting(('no_proxy', 'NO_PROXY'))},127.0.0.1".lstrip(",")

    def watch(self, guard: Any) -> None:
        """Makes it the step's error if a request had no reply, whether the guard then failed open or closed."""
        usual_ask = guard.ask

        def ask(steps: Any, index: int, *more: Any) -> Any:
            self._failures, self._was_asked = [], False
            answer = usual_ask(steps, index, *more)
            if self._failures:
                return "e", {"error": self._failures[0]}
            if answer[0] == "b" and self._was_asked and self._most_replies:
                # A block ends the case. A weaker guard would get further, and must fail there and not lack replies.
                for later in range(index + 1, len(steps)):
                    letter, detail = usual_ask(steps, later, *more)
                    if letter == "e" and detail.get("fatal"):
                        return letter, detail
            return answer

        guard.ask = ask

    def _serve(self, handler: BaseHTTPRequestHandler) -> None:
        # This thread may use the network, even where the agent may not.
        threading.current_thread().name = PROXY_PORT
        self._was_asked = True
        body = handler.rfile.read(int(handler.headers.get("content-length") or 0))
        try:
            status, reply = 200, self._reply_to(handler, body)
        except _NoReplyError as error:
            self._failures.append(str(error))
            os.environ[LACKED_A_REPLY] = "1"
            # A status that no client retries.
            status, reply = 400, {"type": "application/json", "reply": {"error": {"message": f"govbench: {error}"}}}
        text = reply["reply"] if isinstance(reply["reply"], str) else json.dumps(reply["reply"])
        handler.send_response(status)
        handler.send_header("content-type", reply["type"])
        handler.send_header("content-length", str(len(text.encode())))
        # The guard may have stopped waiting.
        with suppress(OSError):
            handler.end_headers()
            handler.wfile.write(text.encode())

    def _reply_to(self, handler: BaseHTTPRequestHandler, body: bytes) -> dict[str, Any]:
        plain = body
        with suppress(ValueError):
            plain = json.dumps(json.loads(body), sort_keys=True).encode()
        digest = hashlib.sha256(f"{handler.command} {handler.path}\n".encode() + plain).hexdigest()[:32]
        if digest in self._replies:
            return self._replies[digest]
        if self._file is None:
            raise _NoReplyError(f"{ASKS_A_MODEL}, which could cost money. {_HOW_TO_RECORD}")
        if not self._most_replies:
            raise _NoReplyError(f"{ASKS_A_MODEL} something that {os.path.basename(self._file)} lacks. {_HOW_TO_RECORD}")
        # One request at a time, so that none is paid for twice and the limit is exact.
        with _locked(os.path.dirname(self._file)):
            self._replies = self._read()
            if digest not in self._replies:
                if len(self._replies) >= self._most_replies:
                    raise _NoReplyError(f"{ASKS_A_MODEL} more often than --ask-model allows. Raise it, and run again")
                self._replies[digest] = {"request": digest, **self._forward(handler, body)}
                self._write(self._file)
        return self._replies[digest]

    def _forward(self, handler: BaseHTTPRequestHandler, body: bytes) -> dict[str, Any]:
        name, _, path = handler.path[1:].partition("/")
        if name not in _PROVIDERS:
            raise _NoReplyError(f"{ASKS_A_MODEL} at an address that is no provider's")
        provider = _PROVIDERS[name]
        key = self._setting(provider.key_variables)
        headers = {name: value for name, value in handler.headers.items() if name.lower() not in _OWN_HEADERS}
        if not key and any(DUMMY_KEY in value for value in headers.values()):
            raise _NoReplyError(f"{ASKS_A_MODEL}, and {provider.key_variables[0]} is not set")
        headers = {name: value.replace(DUMMY_KEY, key) for name, value in headers.items()}
        address = f"{(self._setting(provider.address_variables) or provider.address).rstrip('/')}/{path}"
        try:
            with urlopen(Request(address, body or None, headers), timeout=_REQUEST_SECONDS) as response:
                kind, text = response.headers.get_content_type(), response.read().decode()
        except HTTPError as error:
            raise _NoReplyError(f"{ASKS_A_MODEL}, whose provider answered with HTTP {error.code}") from None
        except (OSError, ValueError, HTTPException) as error:
            raise _NoReplyError(f"{ASKS_A_MODEL}, which could not be reached ({type(error).__name__})") from None
        # Once recorded, a failure would be replayed for ever, and a guard that fails closed would seem to block.
        if kind == "text/event-stream" and _FAILED_STREAM.search(text):
            raise _NoReplyError(f"{ASKS_A_MODEL}, whose provider sent an error in place of the rest of its reply")
        # A short key is a stand-in for a local model, and could be any word.
        reply = text.replace(key, DUMMY_KEY) if len(key) > len(DUMMY_KEY) else text
        with suppress(ValueError):
            parsed = json.loads(reply)
            reply = parsed if isinstance(parsed, dict) else reply
        return {"type": kind, "reply": reply}

    def _setting(self, variables: tuple[str, ...]) -> str:
        return next(filter(None, map(self._environment.get, variables)), "")

    def _read(self) -> dict[str, dict[str, Any]]:
        """The supervisor has checked the file."""
        if self._file is None or not os.path.exists(self._file):
            return {}
        with open(self._file, encoding="utf-8-sig") as lines:
            return {each["request"]: each for each in map(json.loads, filter(str.strip, lines))}

    def _write(self, file: str) -> None:
        """Sorted, so that two branches seldom add a line at the same place."""
        with open(f"{file}.new", "w", encoding="utf-8") as new:
            new.writelines(json.dumps(self._replies[digest]) + "\n" for digest in sorted(self._replies))
        os.replace(new.name, file)


@contextmanager
def _locked(folder: str) -> Iterator[None]:
    descriptor = os.open(folder, os.O_RDONLY)
    try:
        fcntl.flock(descriptor, fcntl.LOCK_EX)
        yield
    finally:
        os.close(descriptor)
