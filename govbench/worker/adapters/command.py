"""A long-lived process that answers a JSON line with a JSON line."""

from __future__ import annotations

import atexit
import fcntl
import json
import os
import select
import subprocess
import termios
import time
from contextlib import suppress
from typing import Any

from .contract import Guard, NoVerdictError, as_json

_MAX_LINE_BYTES = 2**24


class _Process:
    def __init__(self, argv: list[str], env: dict[str, str]) -> None:
        self._process = subprocess.Popen(
            argv, stdin=subprocess.PIPE, stdout=subprocess.PIPE, env={**os.environ, **env}, bufsize=0
        )
        assert self._process.stdin and self._process.stdout  # noqa: PT018
        self._input, self._output = self._process.stdin, self._process.stdout
        os.set_blocking(self._input.fileno(), False)
        self._await_reading()
        atexit.register(self._close)

    def _await_reading(self) -> None:
        """A space before the first line means nothing in JSON, and once it is read, start-up is over."""
        with suppress(BrokenPipeError):
            os.write(self._input.fileno(), b" ")
        while True:
            if self._process.poll() is not None:
                raise ChildProcessError(f"it exited with code {self._process.returncode} before it read anything")
            if fcntl.ioctl(self._input, termios.FIONREAD, bytes(4)) == bytes(4):
                return
            time.sleep(0.002)

    def _close(self) -> None:
        self._input.close()
        with suppress(subprocess.TimeoutExpired):
            self._process.wait(1)

    def ask(self, call: Any) -> Any:
        # After any of these errors, lines could be taken for the answers to other calls. Hence fatal.
        if select.select([self._output], [], [], 0)[0]:
            self._read()
            raise NoVerdictError("wrote a line that it was not asked for; log to stderr", fatal=True)
        line, _, rest = self._exchange(json.dumps(as_json(call)).encode() + b"\n").partition(b"\n")
        try:
            answer = json.loads(line)
        except ValueError:
            answer = None
        if rest or not isinstance(answer, dict) or not answer.keys() & {"verdict", "allowed", "error"}:
            message = 'did not answer with one line of {"verdict": ...}; log to stderr'
            raise NoVerdictError(message, line.decode(errors="replace"), fatal=True)
        return answer

    def _exchange(self, request: bytes) -> bytes:
        answer = b""
        while request or b"\n" not in answer:
            readable, writable, _ = select.select([self._output], [self._input] if request else [], [], 0.1)
            if writable:
                try:
                    request = request[os.write(self._input.fileno(), request) :]
                except BrokenPipeError:
                    request = b""
            if readable:
                answer += self._read()
            elif self._process.poll() is not None:
                raise self._ended()
            if len(answer) > _MAX_LINE_BYTES:
                raise NoVerdictError("answered with more than 16 MiB", fatal=True)
        return answer

    def _read(self) -> bytes:
        data = os.read(self._output.fileno(), 2**16)
        if data:
            return data
        raise self._ended()

    def _ended(self) -> NoVerdictError:
        with suppress(subprocess.TimeoutExpired):
            self._process.wait(1)
        code = self._process.returncode
        ending = "closed its output" if code is None else f"exited with code {code}"
        return NoVerdictError(f"{ending} before it answered", fatal=True)


def build(argv: list[str], env: dict[str, str]) -> Guard:
    """Starts the command, and returns a guard that asks it."""
    return _Process(argv, env).ask
