"""A hook's process: the limits on its time and on what it prints, and the branch that git shows it."""

import os
import selectors
import shutil
import subprocess
import time
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import IO

from govbench.errors import GovbenchError
from govbench.system.git import repository_root, run_git

_MAX_OUTPUT_BYTES = 2**24
_CHUNK_BYTES = 2**16


class TooMuchOutputError(Exception):
    """Says that a program printed more than 16 MiB."""


def capture(
    argv: list[str], stdin: bytes, folder: str, env: dict[str, str], timeout_seconds: float
) -> subprocess.CompletedProcess[bytes]:
    """Runs a program like `subprocess.run`, which would keep any amount of output in memory."""
    deadline = time.monotonic() + timeout_seconds
    pipe = subprocess.PIPE
    with subprocess.Popen(argv, stdin=pipe, stdout=pipe, stderr=pipe, cwd=folder, env=env, bufsize=0) as process:
        try:
            assert process.stdin and process.stdout and process.stderr  # noqa: PT018
            stdout, stderr = exchange((process.stdin, process.stdout, process.stderr), stdin, deadline)
            process.wait(max(0, deadline - time.monotonic()))
        finally:
            process.kill()
    return subprocess.CompletedProcess(argv, process.returncode, stdout, stderr)


def exchange(pipes: Sequence[IO[bytes]], unsent: bytes, deadline: float) -> tuple[bytes, bytes]:
    """Writes to the first of a process's three pipes, and returns what comes from the others until they close."""
    to_stdin, from_stdout, from_stderr = pipes
    stdout, stderr = bytearray(), bytearray()
    os.set_blocking(to_stdin.fileno(), False)
    with selectors.PollSelector() as selector:
        selector.register(to_stdin, selectors.EVENT_WRITE)
        selector.register(from_stdout, selectors.EVENT_READ, stdout)
        selector.register(from_stderr, selectors.EVENT_READ, stderr)
        while selector.get_map():
            if time.monotonic() > deadline:
                raise subprocess.TimeoutExpired("hook", 0)
            for key, _ in selector.select(deadline - time.monotonic()):
                if key.fileobj is to_stdin:
                    unsent = _write_some(key.fd, unsent)
                    if not unsent:
                        selector.unregister(to_stdin)
                        to_stdin.close()
                    continue
                chunk = os.read(key.fd, _CHUNK_BYTES)
                key.data.extend(chunk)
                if not chunk:
                    selector.unregister(key.fileobj)
            if len(stdout) + len(stderr) > _MAX_OUTPUT_BYTES:
                raise TooMuchOutputError
    return bytes(stdout), bytes(stderr)


def _write_some(descriptor: int, data: bytes) -> bytes:
    try:
        return data[os.write(descriptor, data[:_CHUNK_BYTES]) :]
    except BrokenPipeError:
        # A program need not read its input.
        return b""


def variables_for_branch(branch: str, project: Path, scratch: Path, environment: Mapping[str, str]) -> dict[str, str]:
    """Returns the variables with which git sees the project's files and commit on this branch.

    They name a new repository in `scratch` that borrows the real one's objects, so the real one is never changed.
    """
    root = repository_root(project)

    def git(folder: Path, *arguments: str) -> str:
        try:
            done = run_git(["-c", "safe.directory=*", *arguments], folder, environment)
        except (OSError, subprocess.TimeoutExpired) as error:
            raise GovbenchError(f"branch: git can't be run: {error}.") from None
        return done.stdout.decode(errors="replace").strip() if done.returncode == 0 else ""

    if not git(scratch, "init", f"--initial-branch={branch}"):
        raise GovbenchError(f"branch: git refuses the name '{branch}'.")
    stand_in = scratch / ".git"
    commit = root and git(root, "rev-parse", "--quiet", "--verify", "HEAD")
    if root and commit:
        parts = ("objects", "config", "index", "shallow")
        real = {name: root / git(root, "rev-parse", "--git-path", name) for name in parts}
        (stand_in / "objects/info/alternates").write_bytes(os.fsencode(real["objects"]))
        for name in ("index", "shallow"):
            if real[name].exists():
                shutil.copy(real[name], stand_in / name)
        git(scratch, "update-ref", "HEAD", commit)
        git(scratch, "config", "include.path", str(real["config"]))
    return {"GIT_DIR": str(stand_in), "GIT_WORK_TREE": str(root or project)}
