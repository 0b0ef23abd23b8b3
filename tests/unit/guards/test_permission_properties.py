"""What must hold of Claude Code's permissions for any shell line."""

from hypothesis import given, settings
from hypothesis import strategies as st

from govbench.guards.agents.agent import Decision, Ruling, ToolCall
from govbench.guards.agents.claude.permissions import permission_for
from govbench.guards.agents.claude.policy import ClaudePolicy
from govbench.guards.agents.claude.settings import parse_settings

PIECES = [
    "ls", "touch", "cat", "git", "sed", "xargs", "timeout", "sudo", "cd", "a", "-n", "~", "..", "*", " ", " ", " ", "'",
    '"', "$(", ")", "`", "\\", "\n", ";", "&&", "|", ">", "<<", "X=", "$X", "{", "}", "#", "\ud800", "\0", "é",
]  # fmt: skip
lines = st.lists(st.sampled_from(PIECES), max_size=12).map("".join)
some_rules = st.lists(st.one_of(lines.map("Bash({})".format), lines.map("Read({})".format)), max_size=3)


def decision(line, **permissions):
    policy = ClaudePolicy([parse_settings({"permissions": permissions})], "/project")
    return permission_for(policy, ToolCall("Bash", {"command": line}, "/project"), Ruling()).decision


@settings(derandomize=True, max_examples=300, deadline=None)
@given(lines, some_rules, some_rules)
def test_a_deny_rule_never_weakens_a_verdict_and_an_allow_rule_never_strengthens_one(line, allow, deny):
    assert decision(line, allow=allow) <= decision(line) <= decision(line, deny=deny)
    assert (decision(line, deny=deny) is Decision.DENY) == (decision(line, deny=deny, allow=allow) is Decision.DENY)


def test_a_very_long_line_is_decided():
    assert decision("ls && " * 20_000 + "touch a", deny=["Bash(*a*b*c*d)", "Bash(touch *)"]) is Decision.DENY
