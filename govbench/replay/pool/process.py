"""One worker process: its pipes, and an end that leaves nothing running."""

import fcntl
import glob
import os
import selectors
import signal
import subprocess
from collections import deque
from collections.abc import Callable, Mapping
from contextlib import suppress
from pathlib import Path

from govbench.errors import GovbenchError
from govbench.replay.pool.prints import LAST_LINES, LINE_BYTES, Prints
from govbench.worker import main

_SCRIPT = os.path.abspath(main.__file__)
_MARK = "GOVBENCH_WORKER"
_CHUNK_BYTES = 2**16


class WorkerProcess:
    """Runs one worker. It never blocks: the owner waits on `selector`, then calls `exchange`."""

    def __init__(
        self,
        interpreter: str,
        folder: Path,
        environment: Mapping[str, str],
        selector: selectors.BaseSelector,
        prints: Prints,
        role: str,
        confine: Callable[[], None] | None,
    ) -> None:
        self.ended = False
        self.last_prints: deque[bytes] = deque(maxlen=LAST_LINES)
        self._selector = selector
        self._prints = prints
        self._mark = os.urandom(8).hex()
        self._unsent = bytearray()
        self._unfinished_reply = self._unfinished_print = b""
        their_requests, self._requests = os.pipe()
        self._replies, their_replies = os.pipe()
        their_lifeline, lifeline = os.pipe()
        self._output, their_output = os.pipe()
        self._open = {self._requests, self._replies, lifeline, self._output}
        theirs = (their_requests, their_replies, their_lifeline)
        try:
            # -B: the container is root, and its bytecode would be left in the runner's workspace.
            self._process = subprocess.Popen(
                [interpreter, "-B", "-u", _SCRIPT, *map(str, theirs)],
                cwd=folder,
                env={**environment, _MARK: self._mark},
                stdin=subprocess.DEVNULL,
                stdout=their_output,
                stderr=their_output,
                pass_fds=theirs,
                start_new_session=True,
                preexec_fn=confine,
            )
        except OSError as error:
            self._close(*self._open)
            raise GovbenchError(
                f"The {role}'s interpreter {interpreter} can't be started: {error.strerror}. "
                "Check 'interpreter' in the settings, and the active virtualenv."
            ) from None
        finally:
            for descriptor in (*theirs, their_output):
                os.close(descriptor)
        if hasattr(fcntl, "F_SETPIPE_SZ"):
            # Room for a whole batch, so that a quick guard never waits for us.
            with suppress(OSError):
                fcntl.fcntl(self._requests, fcntl.F_SETPIPE_SZ, 2**19)
        for descriptor in self._open:
            os.set_blocking(descriptor, False)
        selector.register(self._replies, selectors.EVENT_READ)
        selector.register(self._output, selectors.EVENT_READ)

    def send(self, data: bytes) -> None:
        """Queues data for the worker, and writes as much of it as the pipe takes."""
        if not self._unsent:
            self._selector.register(self._requests, selectors.EVENT_WRITE)
        self._unsent += data
        self._write()

    def exchange(self) -> list[bytes]:
        """Moves whatever can be moved, and returns the reply lines that arrived."""
        if self._unsent:
            self._write()
        self._read_prints()
        data = self._read(self._replies)
        if data == b"":
            self.ended = True
        *lines, self._unfinished_reply = (self._unfinished_reply + (data or b"")).split(b"\n")
        return lines

    def end_requests(self) -> None:
        """Lets the worker exit by itself, so that a guard's exit handlers run."""
        self._unsent.clear()
        self._close(self._requests)

    def kill(self) -> str:
        """Ends the worker and all that it started. Returns how it ended, such as "exited with code 0"."""
        if self._process.returncode is None:
            # Before the wait, while the group's number can't have been given to anyone else.
            with suppress(ProcessLookupError, PermissionError):
                os.killpg(self._process.pid, signal.SIGKILL)
            self._process.wait()
            self._kill_strays()
            self._read_prints()
            if self._unfinished_print:
                self._take_prints([self._unfinished_print])
            self._close(*self._open)
        code = self._process.returncode
        return f"exited with code {code}" if code >= 0 else f"was ended by signal {-code}"

    def _kill_strays(self) -> None:
        """Children that left the process group still carry the mark, and Linux shows it."""
        mark = f"{_MARK}={self._mark}".encode()
        for path in glob.glob("/proc/[0-9]*/environ"):
            with suppress(OSError), open(path, "rb") as environment:
                if mark in environment.read():
                    os.kill(int(path.split("/")[2]), signal.SIGKILL)

    def _write(self) -> None:
        try:
            del self._unsent[: os.write(self._requests, self._unsent)]
        except BlockingIOError:
            return
        except BrokenPipeError:
            # The worker is dead; the end of its replies will say so.
            self._unsent.clear()
        if not self._unsent:
            self._selector.unregister(self._requests)

    def _read_prints(self) -> None:
        data = self._read(self._output)
        if data:
            *lines, rest = (self._unfinished_print + data).split(b"\n")
            self._unfinished_print = rest[:LINE_BYTES]
            self._take_prints(lines)

    def _take_prints(self, lines: list[bytes]) -> None:
        self.last_prints.extend(lines)
        self._prints.add(lines)

    def _read(self, descriptor: int) -> bytes | None:
        """None when nothing has come yet, and empty when nothing more will."""
        if descriptor not in self._open:
            return b""
        try:
            data = os.read(descriptor, _CHUNK_BYTES)
        except BlockingIOError:
            return None
        if not data:
            self._close(descriptor)
        return data

    def _close(self, *descriptors: int) -> None:
        for descriptor in self._open.intersection(descriptors):
            with suppress(KeyError):
                self._selector.unregister(descriptor)
            os.close(descriptor)
            self._open.remove(descriptor)
