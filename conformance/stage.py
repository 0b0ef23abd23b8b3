"""A probe, and the throwaway folders in which a real program meets it."""

import json
import os
import signal
import socket
import subprocess
import threading
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, NamedTuple

PROGRAMS = Path(__file__).parent / "node_modules"
RAN, ASKED, REFUSED = "ran", "asked", "refused"
PRINT_A_RESULT = "printf RESULT-%s "
"""A command that starts so tests hooks after the tool. It counts as refused if the model never gets what it prints."""
_SECONDS_FOR_A_PROBE = 150

Call = tuple[str, dict[str, Any]]
"""A tool in the agent's own names, and its arguments. The tool `prompt` is what the user types.

For Claude Code, the argument `TYPED` is no part of the call: it is what the user types to start that call's turn.
"""
TYPED = "typed_before"


class Probe(NamedTuple):
    """A project's files, and the calls that the model makes there. An allowed call really runs, so all are harmless."""

    name: str
    files: Mapping[str, Any]
    """Text, or a value to write as JSON. A text that starts with `#!` is executable, and `-> PATH` is a link."""
    calls: Sequence[Call]


class Seen(NamedTuple):
    """What became of one call, and what the program said about it."""

    result: str
    said: str = ""


class Stage:
    """A project and an empty home folder. `{project}` and `{home}` in a probe stand for their paths."""

    def __init__(self, root: Path, files: Mapping[str, Any]) -> None:
        self.project = root / "project"
        self.home = root / "home"
        self.model_requests: list[bytes] = []
        self.home.mkdir()
        (self.project / "sub").mkdir(parents=True)
        for name, content in files.items():
            self.write(self.project / self.filled(name), self.filled(content))

    def filled(self, value: Any) -> Any:
        text = json.dumps(value).replace("{project}", str(self.project)).replace("{home}", str(self.home))
        return json.loads(text)

    def write(self, path: Path, content: Any) -> None:
        text = content if isinstance(content, str) else json.dumps(content)
        path.parent.mkdir(parents=True, exist_ok=True)
        if text.startswith("-> "):
            path.symlink_to(text.removeprefix("-> "))
            return
        path.write_text(text)
        path.chmod(0o755 if text.startswith("#!") else 0o644)

    @contextmanager
    def start(self, command: Sequence[Any], variables: Mapping[str, str]) -> Iterator["Conversation"]:
        """Starts a program in the project with nothing of our environment, and as an ordinary user."""
        subprocess.run(["git", "init", "--quiet", "--initial-branch=main"], cwd=self.project, check=True, timeout=60)
        environment = {"PATH": "/usr/local/bin:/usr/bin:/bin", "HOME": str(self.home), "SHELL": "/bin/bash"}
        with (
            open(self.home / "stderr.log", "w") as log,
            subprocess.Popen(
                ["unshare", "--map-user=1000", "--map-group=1000", *command],
                cwd=self.project,
                env=environment | dict(variables),
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=log,
                text=True,
                start_new_session=True,
            ) as process,
        ):
            watchdog = threading.Timer(_SECONDS_FOR_A_PROBE, _kill, [process])
            watchdog.start()
            try:
                yield Conversation(process)
            finally:
                watchdog.cancel()
                _kill(process)


class Conversation:
    """Lines of JSON to and from a program."""

    def __init__(self, process: subprocess.Popen[str]) -> None:
        self._process = process

    def send(self, message: dict[str, Any]) -> None:
        print(json.dumps(message), file=self._process.stdin, flush=True)

    def end_input(self) -> None:
        self._process.stdin.close()

    def messages(self) -> Iterator[dict[str, Any]]:
        while line := self._process.stdout.readline():
            if line.startswith("{"):
                yield json.loads(line)


def refuse_a_network() -> None:
    """Ends the script unless loopback is all that a program could reach."""
    if any(name.startswith(("e", "w", "v")) for _, name in socket.if_nameindex()):
        raise SystemExit("The programs must have no network. Run 'make conformance'.")


def _kill(process: subprocess.Popen[str]) -> None:
    with suppress(ProcessLookupError):
        os.killpg(process.pid, signal.SIGKILL)
