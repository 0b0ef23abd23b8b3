"""What Claude Code's permissions say about a shell line."""

import os
import re
from collections.abc import Sequence

from govbench.guards.agents.agent import Decision, Ruling, ToolCall
from govbench.guards.agents.claude.filters import INVISIBLE, OPAQUE_SYNTAX
from govbench.guards.agents.claude.paths import is_below
from govbench.guards.agents.claude.policy import ALLOWED, ClaudePolicy, first_of, prompt
from govbench.guards.agents.claude.read_only import is_read_only
from govbench.guards.agents.claude.touched_files import WRITERS, TouchedFile, touched_files
from govbench.guards.agents.claude.wrappers import HARMLESS_WRAPPERS, unwrapped
from govbench.guards.agents.shell_line import ShellLine, SimpleCommand, parse_line, with_bare_program

# No rule with a pattern allows a line that has any of these.
_TOO_COMPLEX = {
    "ansi_c_string", "arithmetic_expansion", "brace_expression", "case_statement", "command_substitution",
    "compound_statement", "escaped_space", "expanded_heredoc", "expansion", "function_definition",
    "process_substitution", "subshell", "test_command", "unset_command",
}  # fmt: skip
# In a line with any of these, every command needs a rule, even one that only reads.
_NOT_PLAIN = {
    "&>", "ERROR", "comment", "for_statement", "heredoc_redirect", "herestring_redirect", "if_statement",
    "while_statement",
}  # fmt: skip
_HARMLESS_VARIABLE = re.compile(
    r"(CI|NODE_ENV|TZ|LANG|LANGUAGE|LC_\w+|TERM|COLORTERM|NO_COLOR|FORCE_COLOR|GOOS|GOARCH|CGO_ENABLED|GO111MODULE"
    r"|RUST_BACKTRACE|RUST_LOG|PYTHONUNBUFFERED|PYTHONDONTWRITEBYTECODE)=[\w./:-]*"
)
# The usual way to write a long commit message, which Claude Code knows to be plain text.
_QUOTED_DOCUMENT = re.compile(r"""(?<=")\$\(cat <<'(\w+)'\n(?:(?!\1\n).*\n)*+\1\n\s*\)(?=")""")
# What these can run, no rule for their name allows.
_RUNS_ANYTHING = re.compile(r"(eval|source|\.|exec|trap) |find .*-(delete|exec|ok)|g?awk .*system *\(", re.DOTALL)


class BashPermissions:
    """Decides on one line, in the order in which Claude Code does."""

    def __init__(self, policy: ClaudePolicy, call: ToolCall) -> None:
        self._policy = policy
        self._tool = call.tool
        self._cwd = call.cwd
        self._line = parse_line(_QUOTED_DOCUMENT.sub("text", call.text("command").strip()))
        self._files = list(touched_files(self._line, call.cwd))
        self._is_for_the_sandbox = policy.sandbox.is_meant_for(self._line)
        asks_to_leave = policy.sandbox.can_be_left and call.args.get("dangerouslyDisableSandbox") is True
        self._leaves_the_sandbox = self._is_for_the_sandbox and asks_to_leave

    def is_spared_by_the_sandbox(self) -> bool:
        """Tells whether the line needs no allow rule, because it runs in the sandbox."""
        policy, line = self._policy, self._line
        if not self._is_for_the_sandbox or self._leaves_the_sandbox or not policy.sandbox.spares_prompts:
            return False
        is_clear = "for_statement" not in line.syntax and all(map(_is_clear, line.commands))
        return is_clear and policy.mode != "plan" and not any(map(self._removes_a_vital_folder, self._files))

    def by_rule(self, decision: Decision) -> Ruling | None:
        """Returns the answer of a deny or ask rule that covers any part of the line."""
        rules = self._policy.all_rules_for(decision, "Bash")
        answer = self._policy.on_command(decision, _spellings(self._line)) if rules else None
        if answer or decision is not Decision.DENY or _hides_its_files(self._line):
            return answer
        return next(filter(None, map(self._denial_of, self._files)), None)

    def firm_prompt(self) -> Ruling | None:
        """Returns the prompt for what Claude Code asks about even when all of Bash is allowed."""
        if "&" in self._line.syntax and not any(command.program == "wait" for command in self._line.commands):
            return prompt("the line leaves a job in the background")
        for file in self._files:
            answer = file.is_written and self._policy.on_protected_file(file.path)
            if answer:
                return answer
            if self._removes_a_vital_folder(file):
                return prompt("the line removes a vital folder")
        if self._leaves_the_sandbox and not self._by_its_commands().rule:
            return prompt("the call leaves the sandbox")
        return None

    def by_default(self) -> Ruling:
        """Returns whether a line that no rule or hook has settled runs, or asks."""
        return self._policy.on_tool(Decision.ALLOW, self._tool) or self._by_its_commands()

    def _by_its_commands(self) -> Ruling:
        policy, line = self._policy, self._line
        exact = (rule for rule in policy.rules_for(Decision.ALLOW, "Bash", line.text) if rule.pattern == line.text)
        if not line.outputs and (allowance := first_of(Decision.ALLOW, exact)):
            return allowance
        if _is_too_complex(line):
            return prompt("it can't tell what the line would run")
        if not all(map(self._may_touch, self._files)) or _is_risky_after_cd(line, self._files, self._cwd):
            return prompt("of a file that the line reads or writes")
        allowances = [self._allowance_of(command) for command in line.commands]
        if not all(allowances):
            return prompt("no rule allows the command")
        return next((each for each in allowances if each and each.rule), ALLOWED)

    def _denial_of(self, file: TouchedFile) -> Ruling | None:
        reading = file.is_read and self._policy.on_path(Decision.DENY, "Read", file.path, self._cwd)
        writing = file.is_written and self._policy.on_path(Decision.DENY, "Edit", file.path, self._cwd)
        return reading or writing or None

    def _removes_a_vital_folder(self, file: TouchedFile) -> bool:
        path = file.path.removesuffix("*").rstrip("/") or "/"
        is_vital = os.path.dirname(path) == "/" or path == os.path.expanduser("~") or is_below(self._cwd, path)
        return file.program in ("rm", "rmdir") and is_vital

    def _may_touch(self, file: TouchedFile) -> bool:
        policy, word = self._policy, file.word
        is_unclear = (
            word.has_variable or (file.is_written and word.has_glob) or re.search(r"[^./]/\.\.(/|$)", word.value)
        )
        if is_unclear:
            return False
        if not file.is_written:
            # It doesn't expand `~` before it looks for a rule.
            is_allowed = not word.text.startswith("~") and policy.on_path(Decision.ALLOW, "Read", file.path, self._cwd)
            return policy.is_inside(file.path) or bool(is_allowed)
        if policy.on_path(Decision.ALLOW, "Edit", file.path, self._cwd):
            return True
        # A program's own rule covers its files, but never a redirection.
        return policy.is_inside(file.path) and (bool(file.program) or policy.mode == "acceptEdits")

    def _allowance_of(self, command: SimpleCommand) -> Ruling | None:
        if _RUNS_ANYTHING.match(" ".join(command.values)) or _copies_with_options(command):
            return None
        if allowance := self._policy.on_command(Decision.ALLOW, _allowed_spellings(command)):
            return allowance
        if self._policy.mode == "acceptEdits" and _is_a_plain_edit(command):
            return ALLOWED
        is_plain = _NOT_PLAIN.isdisjoint(self._line.syntax) and not re.search(r"\n|\$\?", self._line.text)
        return ALLOWED if is_plain and is_read_only(command) else None


def _spellings(line: ShellLine) -> list[str]:
    """Returns the texts that deny and ask rules are matched against."""
    spellings = [] if line.outputs else [line.text]
    for command in line.commands:
        for form in unwrapped(command):
            spellings += [form.text, " ".join(form.values), " ".join(with_bare_program(form).values)]
            spellings.append(SimpleCommand(form.words).text)
    return list(dict.fromkeys(spellings))


def _allowed_spellings(command: SimpleCommand) -> Sequence[str]:
    """Returns the texts that allow rules are matched against. They look behind far less."""
    spellings = [command.text]
    if all(map(_HARMLESS_VARIABLE.fullmatch, command.assignments)):
        # Behind xargs, nobody knows which files a program would write.
        is_bare_xargs = command.program == "xargs" and not any(
            value.startswith("-") or value in WRITERS for value in command.values[1:2]
        )
        for form in unwrapped(command, [*HARMLESS_WRAPPERS, *["xargs"] * is_bare_xargs]):
            spellings.append(" ".join([form.program, *(word.text for word in form.words[1:])]))
    return spellings


def _hides_its_files(line: ShellLine) -> bool:
    has_unknown_word = any(not word.is_known for command in line.commands for word in command.words)
    return has_unknown_word or not OPAQUE_SYNTAX.isdisjoint(line.syntax)


def _is_too_complex(line: ShellLine) -> bool:
    words = [word for command in line.commands for word in command.words]
    has_unknown_word = any(not word.is_known or (word.has_variable and "$" not in word.value) for word in words)
    hides_a_comment = any(re.search(r"\n\s*#", word.value) for word in words)
    return bool(has_unknown_word or hides_a_comment or _TOO_COMPLEX & line.syntax or INVISIBLE.search(line.text))


def _is_risky_after_cd(line: ShellLine, files: Sequence[TouchedFile], cwd: str) -> bool:
    """After a change of folder, a write may land elsewhere, and git may run another repository's hooks."""
    leaves = any(file.program == "cd" and file.path != cwd for file in files)
    return leaves and (any(file.is_written for file in files) or any(each.program == "git" for each in line.commands))


def _is_clear(command: SimpleCommand) -> bool:
    """Tells whether the command says what it runs, and sets no variable that could change that."""
    given = [value for value in command.values if "=" in value] if command.program in ("env", "export") else []
    sets_nothing = all(map(_HARMLESS_VARIABLE.fullmatch, [*command.assignments, *given]))
    return sets_nothing and command.words[0].is_known and not _RUNS_ANYTHING.match(" ".join(command.values))


def _copies_with_options(command: SimpleCommand) -> bool:
    """An option such as `--target-directory` could hide where the files go."""
    return command.program in ("cp", "mv") and any(value.startswith("-") for value in command.values)


def _is_a_plain_edit(command: SimpleCommand) -> bool:
    if command.program == "sed":
        return any(re.fullmatch(r"s/[^/]*/[^/]*/[gipI\d]*", value) for value in command.values)
    return command.program in WRITERS and command.program != "tee" and not command.assignments
