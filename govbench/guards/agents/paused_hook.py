"""A Python hook that is started once and forked for each call. worker/forking/sitecustomize.py is the other side."""

import fcntl
import marshal
import os
import re
import select
import shlex
import signal
import socket
import subprocess
import termios
import time
from collections.abc import Collection, Mapping, Sequence
from contextlib import ExitStack, suppress

from govbench.guards.agents.hook_command import UnsureError
from govbench.guards.agents.hook_process import exchange
from govbench.worker.forking import sitecustomize
from govbench.worker.forking.sitecustomize import LENGTH_BYTES, MESSAGE_VERSION, SETUP

_FOLDER = os.path.dirname(os.path.abspath(sitecustomize.__file__))
_SETS_THE_PATH = re.compile(r"(?:^|(?<=\s))PYTHONPATH=")
_POLL_SECONDS = 0.02
_EXIT_SECONDS = 0.5


class PausedHook:
    """Holds a hook's process, paused before its first contact with the outside world."""

    def __init__(
        self,
        argv: Sequence[str],
        program: str,
        folder: str,
        environment: Mapping[str, str],
        varying: Collection[str],
        timeout_seconds: float,
    ) -> None:
        """Runs the command up to the pause, or raises UnsureError. Calls differ in the variables `varying`."""
        self._argv = list(argv)
        self._varying = varying
        self._control, theirs = socket.socketpair()
        started = time.monotonic()
        with theirs:
            argv, environment = _with_our_folder(argv, environment)
            environment[SETUP] = "\n".join([str(theirs.fileno()), program, *varying])
            pipe = subprocess.PIPE
            self._process = subprocess.Popen(
                argv, stdin=pipe, stdout=pipe, stderr=pipe, cwd=folder, env=environment, bufsize=0,
                pass_fds=[theirs.fileno()],
            )  # fmt: skip
        try:
            self._await_pause(started + timeout_seconds)
        except BaseException:
            self.close()
            raise
        self._start_seconds = time.monotonic() - started

    def call(
        self, stdin: bytes, environment: Mapping[str, str], timeout_seconds: float
    ) -> subprocess.CompletedProcess[bytes]:
        """Does what `capture` does, with a fork. After any error, this object must be closed.

        A signal that ends the fork is returned as one, where a shell in between would give an exit code and a message.
        """
        # A real process would have spent that much of its time before the pause.
        deadline = time.monotonic() + timeout_seconds - self._start_seconds
        variables = {name: environment[name] for name in self._varying}
        message = marshal.dumps((variables, len(stdin)), MESSAGE_VERSION)
        with ExitStack() as stack:
            (their_stdin, to_stdin), (from_stdout, their_stdout), (from_stderr, their_stderr) = (
                os.pipe() for _ in range(3)
            )
            ours = [(to_stdin, "wb"), (from_stdout, "rb"), (from_stderr, "rb")]
            pipes = [stack.enter_context(open(end, mode, buffering=0)) for end, mode in ours]
            self._hand_over(message, [their_stdin, their_stdout, their_stderr])
            fork_id = int(self._receive(time.monotonic() + timeout_seconds))
            try:
                stdout, stderr = exchange(pipes, stdin, deadline)
                code = os.waitstatus_to_exitcode(int(self._receive(deadline)))
            except BaseException:
                with suppress(OSError):
                    os.kill(fork_id, signal.SIGKILL)
                raise
        return subprocess.CompletedProcess(self._argv, code, stdout, stderr)

    def close(self) -> None:
        """Ends the paused process, and runs none of the hook's exit handlers."""
        self._control.close()
        # It ends by itself when the socket closes, unless it never got as far as the pause.
        with suppress(subprocess.TimeoutExpired):
            self._process.wait(_EXIT_SECONDS)
        with suppress(PermissionError), self._process:
            self._process.kill()

    def _await_pause(self, deadline: float) -> None:
        stdin, stdout, stderr = self._process.stdin, self._process.stdout, self._process.stderr
        assert stdin and stdout and stderr  # noqa: PT018
        # If this space is read, something that we can't watch is waiting for the call.
        with suppress(BrokenPipeError):
            stdin.write(b" ")
        while True:
            has_spoken = select.select([self._control], [], [], _POLL_SECONDS)[0]
            if fcntl.ioctl(stdin, termios.FIONREAD, bytes(4)) == bytes(4):
                raise UnsureError("it reads its input before it can be paused")
            if has_spoken:
                break
            if time.monotonic() > deadline:
                raise UnsureError("it did not get as far as its input in time")
        answer = self._receive(deadline + _POLL_SECONDS)
        if isinstance(answer, str):
            raise UnsureError(answer)
        if select.select([stdout, stderr], [], [], 0)[0]:
            raise UnsureError("it prints something while it starts")

    def _hand_over(self, message: bytes, streams: list[int]) -> None:
        try:
            socket.send_fds(self._control, [message], streams)
        except OSError:
            raise UnsureError("its paused process ended") from None
        finally:
            for stream in streams:
                os.close(stream)

    def _receive(self, deadline: float) -> int | str:
        if not select.select([self._control], [], [], max(0, deadline - time.monotonic()))[0]:
            raise subprocess.TimeoutExpired(self._argv, 0)
        try:
            length = int.from_bytes(self._control.recv(LENGTH_BYTES, socket.MSG_WAITALL))
            value: int | str = marshal.loads(self._control.recv(length, socket.MSG_WAITALL))
        except (OSError, EOFError):
            raise UnsureError("its paused process ended") from None
        return value


def _with_our_folder(argv: Sequence[str], environment: Mapping[str, str]) -> tuple[list[str], dict[str, str]]:
    """Puts our folder first in PYTHONPATH: in the command if that sets the variable, and else in the environment."""
    if any(map(_SETS_THE_PATH.search, argv)):
        is_shell_line = list(argv[1:2]) == ["-c"]
        prefix = f"PYTHONPATH={shlex.quote(_FOLDER) if is_shell_line else _FOLDER}{os.pathsep}"
        return [_SETS_THE_PATH.sub(lambda _: prefix, word, count=1) for word in argv], dict(environment)
    path = [_FOLDER, environment["PYTHONPATH"]] if "PYTHONPATH" in environment else [_FOLDER]
    return list(argv), {**environment, "PYTHONPATH": os.pathsep.join(path)}
