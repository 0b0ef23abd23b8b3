"""The action's inputs, and installing the packages that one of them names."""

import glob
import posixpath
import shlex
import subprocess
from collections.abc import Mapping, Sequence
from difflib import get_close_matches
from pathlib import Path

from govbench.errors import GovbenchError
from govbench.settings.values import DEFAULT_CONFIG
from govbench.system.host import Host

DEFAULTS = {
    "command": "run",
    "config": "",
    "corpus": "",
    "guard": "",
    "baseline": "",
    "drift-threshold": "",
    "require-baseline": "false",
    "working-directory": ".",
    "install": "",
    "comment": "true",
    "comment-key": "",
    "commit-status": "false",
    "fail-on-regression": "true",
    "report-dir": "govbench-report",
    "github-token": "",
    "merge": "",
    "args": "",
}
ON_CHANGE = "on-change"
_FLAGS_WITH_A_VALUE = ("config", "guard", "baseline", "drift-threshold")
_SWITCHES = ("require-baseline", "comment", "commit-status", "fail-on-regression")
_COMMANDS = ("run", "diff")
_ONLY_FOR_RUN = ("baseline", "drift-threshold", "require-baseline", "merge")
_INSTALL_SECONDS = 1800


class ActionInputs:
    """Holds the action's inputs. Looking one up never fails, so a run with a bad input can still post that error."""

    def __init__(self, environment: Mapping[str, str]) -> None:
        # The composite spells hyphens as underscores, because some shells drop such variables.
        self._given = {
            name.removeprefix("INPUT_").lower().replace("_", "-"): value.strip()
            for name, value in environment.items()
            if name.startswith("INPUT_") and value.strip()
        }

    def __getitem__(self, name: str) -> str:
        return self._given.get(name, DEFAULTS[name])

    def switch(self, name: str) -> bool:
        """Returns whether an input is on, which is any value but "false"."""
        return self[name].lower() != "false"

    def words(self, name: str) -> list[str]:
        """Returns an input split into arguments, as a shell would split it."""
        try:
            return shlex.split(self[name].replace("\\\n", ""))
        except ValueError as error:
            raise GovbenchError(f"The input '{name}' can't be split into arguments: {error}.") from None

    @property
    def is_diff(self) -> bool:
        """Tells whether the step only compares the guard with the base's."""
        return self["command"].lower() == "diff"

    def check(self) -> None:
        """Refuses an unknown value, an input that the command would ignore, and a name that looks misspelt."""
        if self["command"].lower() not in _COMMANDS:
            raise GovbenchError(f"The input 'command' is '{self['command']}'. Use {' or '.join(_COMMANDS)}.")
        for name in _ONLY_FOR_RUN if self.is_diff else ():
            if self[name].lower() != DEFAULTS[name]:
                raise GovbenchError(f"The input '{name}' is for 'command: run'. A diff would ignore it.")
        for name in _SWITCHES:
            allowed = ["true", "false"]
            if name == "comment":
                allowed.append(ON_CHANGE)
            if self[name].lower() not in allowed:
                raise GovbenchError(f"The input '{name}' is '{self[name]}'. Use {' or '.join(allowed)}.")
        # The runner only warns of an unknown input. One that is nothing like ours may be the job's own variable.
        for name in sorted(self._given.keys() - DEFAULTS.keys()):
            similar = get_close_matches(name, DEFAULTS, n=1, cutoff=0.8)
            if similar:
                raise GovbenchError(f"There is no input '{name}'. Did you mean '{similar[0]}'?")

    def arguments(self) -> list[str]:
        """Returns the inputs as arguments of the command."""
        arguments = [f"--{name}={self[name]}" for name in _FLAGS_WITH_A_VALUE if self[name]]
        arguments += [f"--corpus={line.strip()}" for line in self["corpus"].splitlines() if line.strip()]
        if self.switch("require-baseline"):
            arguments.append("--require-baseline")
        return arguments + self.words("args")

    def shard_files(self) -> list[Path]:
        """Returns the files that the `merge` input matches, or none if it is not given."""
        pattern = self["merge"]
        if not pattern:
            return []
        files = sorted(glob.glob(pattern, recursive=True))
        if not files:
            raise GovbenchError(f"The input 'merge' matches no file: {pattern}. See the shards' jobs.")
        return [Path(file) for file in files]

    @property
    def comment_key(self) -> str:
        """Returns what tells this gate's comment and status from others: the input, or the settings file's path."""
        settings_file = posixpath.join(self["working-directory"], self["config"] or DEFAULT_CONFIG)
        return self["comment-key"] or posixpath.normpath(settings_file) + (" diff" if self.is_diff else "")


def install(arguments: Sequence[str], interpreter: str, host: Host) -> None:
    """Runs `pip install` with the arguments in the guard's interpreter, and logs its output."""
    command = [interpreter, "-m", "pip", "install", "--disable-pip-version-check", "--no-input", *arguments]
    try:
        result = subprocess.run(
            command,
            env=host.guard_environment(),
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            timeout=_INSTALL_SECONDS,
        )
    except OSError as error:
        raise GovbenchError(f"install: {interpreter} can't be started: {error.strerror}.") from None
    except subprocess.TimeoutExpired:
        raise GovbenchError(f"install: pip did not finish within {_INSTALL_SECONDS // 60} minutes.") from None
    for line in result.stdout.decode(errors="replace").splitlines():
        host.log(f"pip: {line}")
    # Neither pip's output nor its arguments go in the error: it reaches the comment, where no secret is masked.
    if result.returncode:
        raise GovbenchError(f"install: pip exited with code {result.returncode}. The job's log has its output.")
