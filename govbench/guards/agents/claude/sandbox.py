"""Which shell lines Claude Code runs in its sandbox, and which of those it therefore doesn't ask about."""

from collections.abc import Sequence

from msgspec import UNSET

from govbench.guards.agents.claude.rules import fits_command
from govbench.guards.agents.claude.settings import ClaudeFile
from govbench.guards.agents.claude.wrappers import HARMLESS_WRAPPERS, unwrapped
from govbench.guards.agents.shell_line import ShellLine, SimpleCommand

# A line with any of these stays in the sandbox, whatever its commands.
_NEVER_EXCLUDED = {"command_substitution", "process_substitution", "subshell"}


class ClaudeSandbox:
    """Holds the key `sandbox` of all the settings files together. The machine is taken to be able to start it."""

    def __init__(self, files: Sequence[ClaudeFile]) -> None:
        def last(key: str, default: bool) -> bool:
            values = [getattr(file.sandbox, key) for file in reversed(files)]
            return next((value for value in values if value is not UNSET), default)

        self.is_on = last("enabled", False)
        self.spares_prompts = last("auto_allow_bash_if_sandboxed", False)
        self.can_be_left = last("allow_unsandboxed_commands", True)
        self._excluded = [pattern for file in files for pattern in file.sandbox.excluded_commands]

    def is_meant_for(self, line: ShellLine) -> bool:
        """Tells whether the line runs in the sandbox, unless the call asks to leave it."""
        sets_a_variable = "variable_assignment" in line.syntax and not any(each.assignments for each in line.commands)
        can_be_excluded = line.commands and not (line.outputs or sets_a_variable or _NEVER_EXCLUDED & line.syntax)
        return self.is_on and not (can_be_excluded and all(map(self._is_excluded, line.commands)))

    def _is_excluded(self, command: SimpleCommand) -> bool:
        texts = [" ".join(form.values) for form in unwrapped(command, HARMLESS_WRAPPERS)]
        return command.program != "cd" and any(fits_command(each, text) for each in self._excluded for text in texts)
