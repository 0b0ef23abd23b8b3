"""`--tests COMMAND`: running the guard's own tests, and collecting the calls that reach it."""

import subprocess
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import msgspec
from msgspec import Struct

from govbench.errors import GovbenchError
from govbench.flows.checkout import MachinePaths
from govbench.flows.opened_files import TAPS, noted_files, tap_variables
from govbench.model.cases import Step
from govbench.settings.values import Settings
from govbench.sources.files import SourceFile
from govbench.sources.secrets import Secrets
from govbench.system.host import Host

_TOOL_KEYS = ("tool", "tool_name", "name")
_ARGUMENT_KEYS = ("args", "tool_input", "arguments")
_LONGEST_CALL = 20_000
_LOGGED_LINES = 20
# It ends the tests when its input does, so even if we are killed, and then also removes their folder.
# A child that has left their process group still has the variable, and Linux shows it.
_WATCHER = """
read group; read alive
kill -KILL "-$group" $(grep -lszxF "$1" /proc/[0-9]*/environ | cut -d/ -f3)
[ "$alive" ] || rm -rf "$2"
"""


class Overheard(Struct, frozen=True, kw_only=True):
    """Holds what the tests gave the guard, each thing once and in a fixed order."""

    calls: Sequence[Step]
    texts: Sequence[str]
    """Strings that a test passed to one of the guard's inner functions."""
    notice: str | None


def run_tests(
    command: str,
    files: Sequence[SourceFile],
    examples: Sequence[Step],
    settings: Settings,
    host: Host,
    seconds: float,
    secrets: Secrets,
) -> Overheard:
    """Runs the command in the settings' folder. `examples` tell the tool for arguments that come without one."""
    with TemporaryDirectory(prefix="govbench-", ignore_cleanup_errors=True) as scratch:
        folder = Path(scratch)
        failure = _run(command, folder, files, settings, host, seconds)
        found = [item for arguments in _records_in(folder) for item in _interpret(arguments, examples)]
        opened = noted_files(folder, "opened")
    paths = MachinePaths(settings.folder, host, files)
    # A test's temporary files are gone, and had other names in each run.
    found = [
        paths.made_relative(item) for item in found if _sort_key(item) and folder.name.encode() not in _sort_key(item)
    ]
    if not found:
        cause = f"it {failure}" if failure else "they must call its functions, or start its script"
        raise GovbenchError(f"--tests: no call reached the guard: {cause}.")
    safe = secrets.safe_inputs(found, opened)
    calls = {_sort_key(item): item for item in safe if isinstance(item, Step)}
    texts = {item for item in safe if isinstance(item, str)}
    notice = failure and f"The command of --tests {failure}. The calls that it made are used all the same."
    return Overheard(calls=[calls[key] for key in sorted(calls)], texts=sorted(texts), notice=notice)


def _run(
    command: str, folder: Path, files: Sequence[SourceFile], settings: Settings, host: Host, seconds: float
) -> str | None:
    """Returns how the command failed, if it did."""
    usual = host.guard_environment(settings.interpreter)
    variables = tap_variables(folder, [file.path for file in files], usual)
    variables |= {"BASH_ENV": str(TAPS / "tap.sh"), "TMPDIR": str(folder / "tmp")}
    (folder / "tmp").mkdir()
    log = folder / "log"
    watch = ["/bin/sh", "-c", _WATCHER, "sh", f"GOVBENCH_TAP={folder}", str(folder)]
    quiet = subprocess.DEVNULL
    with (
        log.open("wb") as output,
        subprocess.Popen(watch, stdin=subprocess.PIPE, stderr=quiet, bufsize=0, start_new_session=True) as watcher,
        subprocess.Popen(
            command,
            shell=True,
            cwd=settings.folder,
            env=usual | variables,
            stdin=quiet,
            stdout=output,
            stderr=output,
            start_new_session=True,
        ) as process,
    ):
        try:
            assert watcher.stdin
            watcher.stdin.write(b"%d\n" % process.pid)
            code = process.wait(seconds)
            failure = f"exited with code {code}" if code else None
        except subprocess.TimeoutExpired:
            failure = f"was stopped after {seconds:g} s, which is half of --budget"
        finally:
            watcher.communicate(b"alive\n")
            process.kill()
    if failure:
        for line in log.read_text(errors="replace").splitlines()[-_LOGGED_LINES:]:
            host.log(f"tests: {line}")
    return failure


def _records_in(folder: Path) -> Iterator[list[Any]]:
    """Yields the arguments of each noted call. Tests also pass a guard rubbish, which is left out."""
    lines = {line for file in folder.glob("*.jsonl") for line in file.read_bytes().splitlines()}
    lines |= {b"[" + file.read_bytes() + b"]" for file in folder.glob("*.event")}
    for line in lines:
        with suppress(ValueError, RecursionError):
            yield msgspec.json.decode(line, type=list[Any])


def _interpret(arguments: list[Any], examples: Sequence[Step]) -> Iterator[Step | str]:
    if len(arguments) > 1 and isinstance(arguments[0], str) and isinstance(arguments[1], dict):
        yield Step(arguments[0], arguments[1])
        return
    for value in arguments:
        if isinstance(value, str):
            yield value
        elif isinstance(value, dict):
            yield from _calls_in(value, examples)


def _calls_in(value: dict[str, Any], examples: Sequence[Step]) -> Iterator[Step]:
    holders = [value, *(each for each in value.values() if isinstance(each, dict))]
    fields = [(key, item) for holder in holders for key, item in holder.items() if isinstance(item, dict)]
    args = next((item for key, item in fields if key.endswith(_ARGUMENT_KEYS)), None)
    tool = next((value[key] for key in _TOOL_KEYS if isinstance(value.get(key), str)), None)
    if tool and args is not None:
        yield Step(tool, args)
        return
    args = value if args is None else args
    example = max(examples, key=lambda example: len(example.args.keys() & args.keys()))
    if example.args.keys() & args.keys():
        yield Step(example.tool, args)


def _sort_key(item: Step | str) -> bytes:
    """Empty for what is too long to pin."""
    encoded = msgspec.json.encode(item, order="deterministic")
    return encoded if len(encoded) <= _LONGEST_CALL else b""
