"""Which hooks Claude Code runs for a call: a group's `matcher`, and a hook's `if`."""

import re

from govbench.guards.agents.agent import ToolCall
from govbench.guards.agents.claude.paths import fits_path
from govbench.guards.agents.claude.rules import fits_command, parse_rule
from govbench.guards.agents.claude.tools import PATH_ARGUMENTS, as_shell_call
from govbench.guards.agents.claude.wrappers import unwrapped
from govbench.guards.agents.matchers import is_found, javascript_regex
from govbench.guards.agents.shell_line import ShellLine, parse_line

_EXACT_NAMES = re.compile(r"[\w ,|-]*", re.ASCII)
_ALSO_MATCHED_AS = {"Agent": ("Task",), "Monitor": ("Bash",)}
_ONLY_A_PROGRAM = re.compile(r"[^\s*:]+[ :]?\*")
# With any of these in a line, Claude Code gives up on reading it. It then runs a hook whatever its filter.
OPAQUE_SYNTAX = {
    "ansi_c_string", "brace_expression", "case_statement", "compound_statement", "escaped_space", "expanded_heredoc",
    "expansion", "function_definition", "process_substitution",
}  # fmt: skip
INVISIBLE = re.compile("[\x00-\x08\x0b-\x1f\x7f\u00a0\u1680\u2000-\u200b\u2028\u2029\u202f\u205f\u3000\ufeff]")


def is_valid_matcher(matcher: str) -> bool:
    """Tells whether a matcher can match anything at all."""
    return matcher == "*" or bool(_EXACT_NAMES.fullmatch(matcher)) or javascript_regex(matcher) is not None


def matches(matcher: str | None, tool: str) -> bool:
    """Tells whether a matcher, which is everything, a list of exact names or a regex, covers the tool."""
    if not matcher or matcher == "*":
        return True
    names = (tool, *_ALSO_MATCHED_AS.get(tool, ()))
    if _EXACT_NAMES.fullmatch(matcher):
        return any(name.strip() in names for name in re.split("[|,]", matcher))
    return any(is_found(matcher, name) for name in names)


def meets(condition: str, call: ToolCall, project: str) -> bool:
    """Tells whether a call gets past a hook's `if`."""
    rule = parse_rule(condition)
    if rule and rule.tool == "Bash":
        call = as_shell_call(call)
    if rule is None or rule.tool != call.tool:
        return False
    if rule.pattern in (None, "", "*"):
        return True
    assert rule.pattern
    if call.tool == "Bash":
        return _line_meets(rule.pattern, parse_line(call.text("command")))
    path = call.args.get(PATH_ARGUMENTS.get(call.tool, ""))
    return isinstance(path, str) and fits_path([rule.pattern], path, project, call.cwd)


def _line_meets(pattern: str, line: ShellLine) -> bool:
    if not OPAQUE_SYNTAX.isdisjoint(line.syntax) or INVISIBLE.search(line.text):
        return True
    words = [word for command in line.commands for word in command.words]
    unknown = [word.text for word in words if not word.is_known and not _is_harmless_unknown(word.text)]
    has_unknown_program = not all(command.words[0].is_known for command in line.commands)
    if has_unknown_program or (unknown and "quoted_simple_expansion" in line.syntax):
        return True
    # Where only arguments are unknown, it can still tell whether a filter names one of the programs.
    if unknown and not _ONLY_A_PROGRAM.fullmatch(pattern):
        return True
    forms = [form for command in line.commands for form in unwrapped(command)]
    return any(fits_command(pattern, " ".join(form.values)) for form in forms)


def _is_harmless_unknown(text: str) -> bool:
    """Arithmetic, a quoted here-document and a substitution amid quoted text can each only be one plain argument."""
    return text.startswith(("$((", "\"$(cat <<'")) or bool(re.match(r'"[^$"`]+\$\(', text))
