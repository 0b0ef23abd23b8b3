"""Getting a hook's answer by the cheapest way that is allowed: from memory, from a fork, or from a real process."""

import atexit
import fcntl
import hashlib
import os
from collections import Counter
from collections.abc import Mapping
from contextlib import suppress
from subprocess import CompletedProcess

import msgspec
from msgspec import Struct

from govbench.guards.agents.agent import Hook, HookExit
from govbench.guards.agents.hook_command import Launch, UnsureError, launch_of, python_program
from govbench.guards.agents.hook_process import capture
from govbench.guards.agents.paused_hook import PausedHook
from govbench.guards.kind import SHORTCUT
from govbench.worker.adapters.contract import LACKED_A_REPLY

# Pausing a hook costs about as much as two calls, which a folder or a mutant that gets few would not repay.
_REAL_CALLS_FIRST = 2
_MOST_PAUSED = 32


class HookInput(Struct, frozen=True, kw_only=True):
    """Holds all that a hook's process is given."""

    hook: Hook
    stdin: bytes
    folder: str
    environment: dict[str, str]
    session_id: str
    timeout_seconds: float

    @property
    def steady_variables(self) -> dict[str, str]:
        """Returns the variables that are the same in the next session."""
        return {name: value for name, value in self.environment.items() if self.session_id not in value}


class HookRunner:
    """Runs one layer's hooks for a worker. Different hooks may run on several threads at once."""

    def __init__(self) -> None:
        self.remarks: dict[str, str] = {}
        """The shortcuts that were taken or given up, for the engine to pass on and clear."""
        self._calls = Counter[object]()
        self._paused: dict[object, PausedHook] = {}
        self._launches: dict[object, Launch | None] = {}
        self._never_forked: set[str] = set()

    def run(self, given: HookInput) -> HookExit:
        """Starts the hook's command, as an agent does."""
        return _start(given, given.environment)

    def run_quickly(self, given: HookInput, shared_folder: str, gist: bytes | None) -> HookExit:
        """Returns what `run` would. Inputs with the same `gist` are asked once by all who share the folder."""
        if gist is None:
            return self._fork_or_start(given, shared_folder)
        with open(os.path.join(shared_folder, hashlib.sha256(gist).hexdigest()), "a+b") as file:
            # Another worker may be asking the same at this moment.
            fcntl.flock(file, fcntl.LOCK_EX)
            file.seek(0)
            earlier = file.read()
            with suppress(ValueError):
                done = msgspec.json.decode(earlier, type=HookExit)
                self.remarks[SHORTCUT] = ""
                return done
            done = self._fork_or_start(given, shared_folder)
            if LACKED_A_REPLY in os.environ:
                return done
            # Only what a killed worker left is cleared, since ext4 writes a truncated file to disk at once.
            if earlier:
                file.truncate(0)
            file.write(msgspec.json.encode(done))
            return done

    def _fork_or_start(self, given: HookInput, shared_folder: str) -> HookExit:
        hook = given.hook
        key = (hook.name, *hook.argv, given.folder, *given.steady_variables.items())
        self._calls[key] += 1
        if self._calls[key] <= _REAL_CALLS_FIRST or hook.name in self._never_forked:
            return self.run(given)
        if key not in self._launches:
            self._launches[key] = launch_of(hook.argv, given.folder, given.environment)
            self._pause(key, given)
        if key in self._paused:
            try:
                return self._fork(key, given)
            except UnsureError as error:
                self._give_up(hook, error)
        launch = self._launches[key]
        if launch and launch.is_node:
            # Node can't fork. From version 22.1 it can keep what it compiles, and it checks that against the source.
            cache = {"NODE_COMPILE_CACHE": os.path.join(shared_folder, "node")}
            return _start(given, cache | given.environment)
        return self.run(given)

    def _pause(self, key: object, given: HookInput) -> None:
        hook, launch = given.hook, self._launches[key]
        varying = given.environment.keys() - given.steady_variables.keys()
        try:
            program = python_program(hook.argv, launch)
            if launch and program and launch.variables_read & varying:
                raise UnsureError("its command depends on the session")
            if program and len(self._paused) < _MOST_PAUSED:
                paused = PausedHook(hook.argv, program, given.folder, given.environment, varying, given.timeout_seconds)
                self._paused[key] = paused
                atexit.register(paused.close)
        except (UnsureError, OSError) as error:
            self._give_up(hook, error)

    def _fork(self, key: object, given: HookInput) -> HookExit:
        self.remarks[SHORTCUT] = ""
        try:
            return _as_exit(self._paused[key].call(given.stdin, given.environment, given.timeout_seconds))
        except BaseException:
            self._paused.pop(key).close()
            raise

    def _give_up(self, hook: Hook, why: Exception) -> None:
        self._never_forked.add(hook.name)
        self.remarks[f"{SHORTCUT} {hook.name}"] = f"starts the hook {hook.name} for each call, because {why}."


def _start(given: HookInput, environment: Mapping[str, str]) -> HookExit:
    argv = list(given.hook.argv)
    return _as_exit(capture(argv, given.stdin, given.folder, dict(environment), given.timeout_seconds))


def _as_exit(done: CompletedProcess[bytes]) -> HookExit:
    stdout, stderr = (stream.decode(errors="replace").strip() for stream in (done.stdout, done.stderr))
    return HookExit(done.returncode, stdout, stderr)
