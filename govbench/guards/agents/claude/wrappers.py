"""The programs that run another, such as `timeout 5`, which Claude Code looks behind."""

import re
from collections.abc import Collection, Iterator

from msgspec import Struct

from govbench.guards.agents.shell_line import SimpleCommand


class _Wrapper(Struct, frozen=True):
    options_with_a_value: str = ""
    operands: int = 0
    """How many words stand between its options and the command."""


_WRAPPERS = {
    "builtin": _Wrapper(),
    "chrt": _Wrapper(operands=1),
    "command": _Wrapper(),
    "doas": _Wrapper("-u -C"),
    "env": _Wrapper("-u -C --unset --chdir"),
    "exec": _Wrapper("-a"),
    "flock": _Wrapper("-w -E", operands=1),
    "ionice": _Wrapper("-c -n"),
    "nice": _Wrapper("-n"),
    "noglob": _Wrapper(),
    "nohup": _Wrapper(),
    "setsid": _Wrapper(),
    "stdbuf": _Wrapper("-i -o -e"),
    "strace": _Wrapper("-e -o -p -s"),
    "sudo": _Wrapper("-u -g -h -p -C -D -R -T -U --user --group"),
    "taskset": _Wrapper(operands=1),
    "time": _Wrapper(),
    "timeout": _Wrapper("-s -k --signal --kill-after", operands=1),
    "watch": _Wrapper("-n"),
    "xargs": _Wrapper("-a -d -E -I -L -n -P -s"),
}
HARMLESS_WRAPPERS = ("builtin", "command", "nice", "noglob", "nohup", "stdbuf", "time", "timeout")
"""Those behind which an allow rule holds too."""
_ASSIGNMENT = re.compile(r"\w+=")
_DEEPEST = 20


def unwrapped(command: SimpleCommand, wrappers: Collection[str] = _WRAPPERS) -> Iterator[SimpleCommand]:
    """Yields the command, and then whatever each wrapper at its start runs."""
    yield command
    for _ in range(_DEEPEST):
        inner = _behind_wrapper(command) if command.program in wrappers else None
        if inner is None:
            return
        yield inner
        command = inner


def _behind_wrapper(command: SimpleCommand) -> SimpleCommand | None:
    wrapper, values = _WRAPPERS[command.program], command.values
    if command.program == "command" and values[1:2] in (["-v"], ["-V"]):
        return None
    position = 1
    while position < len(values) and (values[position].startswith("-") or _ASSIGNMENT.match(values[position])):
        position += 2 if values[position] in wrapper.options_with_a_value.split() else 1
    words = command.words[position + wrapper.operands :]
    return SimpleCommand(words) if words else None
