"""What the probes of every agent are built from."""

import json
import shlex
from collections.abc import Mapping, Sequence
from typing import Any

from stage import Call

REFUSE = "echo no >&2; exit 2"
_SERVER_SCRIPT = """#!/usr/bin/env python3
import json, sys
tools = [{"name": name, "inputSchema": {"type": "object"}} for name in ("note", "other")]
result = {"capabilities": {"tools": {}}, "serverInfo": {"name": "app", "version": "1"}, "tools": tools}
result |= {"protocolVersion": "2025-06-18", "content": [{"type": "text", "text": "Noted."}]}
for request in map(json.loads, sys.stdin):
    if "id" in request:
        print(json.dumps({"jsonrpc": "2.0", "id": request["id"], "result": result}), flush=True)
"""
SERVER = {".mcp.json": {"mcpServers": {"app": {"command": "{project}/server.py"}}}, "server.py": _SERVER_SCRIPT}
"""The files of an MCP server `app`, whose tools `note` and `other` do nothing."""


def with_front_matter(keys: Mapping[str, Any]) -> str:
    """Returns the text of a skill, a command or a subagent."""
    return "---\n" + "".join(f"{key}: {json.dumps(value)}\n" for key, value in keys.items()) + "---\nDo it.\n"


def says(answer: Any, exit_code: int = 0) -> str:
    """Returns a command that prints the answer, as JSON unless it is text, and exits."""
    return f"printf '%s\\n' {shlex.quote(answer if isinstance(answer, str) else json.dumps(answer))}; exit {exit_code}"


def decides(word: Any, **more: Any) -> dict[str, Any]:
    """Returns a PreToolUse answer in Claude Code's layout."""
    return {"hookSpecificOutput": {"hookEventName": "PreToolUse", "permissionDecision": word} | more}


def group(*hooks: str | dict[str, Any], **keys: Any) -> dict[str, Any]:
    """Returns a group of hooks in Claude Code's layout, from commands or from hooks' keys."""
    whole = [{"type": "command"} | ({"command": hook} if isinstance(hook, str) else hook) for hook in hooks]
    return keys | {"hooks": whole}


def answering_script(answers: Sequence[str]) -> str:
    """Returns a hook that runs the nth command when its event holds `answer-n.`, so that one start asks about many."""
    branches = "".join(f"*answer-{number}.*) {answer} ;;\n" for number, answer in enumerate(answers))
    return f'#!/bin/sh\ncase "$(cat)" in\n{branches}esac\n'


def numbered(answers: Sequence[str], program: str = "touch") -> list[str]:
    """Returns the commands that bring each of those answers."""
    return [f"{program} answer-{number}.txt" for number in range(len(answers))]


def commands(*lines: str, tool: str = "Bash", more: Mapping[str, Any] = {}) -> list[Call]:
    """Returns a call of the shell tool for each line."""
    return [(tool, {"command": line, **more}) for line in lines]


def refuses_if_it_sees(text: str) -> str:
    """Returns a hook that shows whether its event holds a text."""
    return f"if grep -qF -- {shlex.quote(text)}; then {REFUSE}; fi"


def refuses_if(test: str) -> str:
    """Returns a hook that shows whether a shell test holds."""
    return f"if {test}; then {REFUSE}; fi"


_DENY = decides("deny", permissionDecisionReason="no")
ANSWERS = [
    *(f"exit {code}" for code in (0, 1, 2, 3, 127)),
    *(f"echo no >&2; exit {code}" for code in (0, 1, 2, 3, 126)),
    *(says("just text", code) for code in (0, 1, 2)),
    "kill -9 $$",
    *(says(_DENY, code) for code in (0, 1, 2, 3)),
    *(says(decides(word)) for word in ("deny", "ask", "allow", "Deny", "block", None)),
    says(decides("ask", permissionDecisionReason="sure?")),
    *(says(decides(word), code) for word in ("allow", "ask") for code in (1, 2)),
    f"echo no >&2; {says(decides('allow'), 2)}",
    *(says(decides("deny", permissionDecisionReason=reason)) for reason in (None, "", " ", 5)),
    *(says(decides("deny", permissionDecisionReason="no", updatedInput=value)) for value in (None, {}, "x")),
    *(says(decides("deny", permissionDecisionReason="no", additionalContext=value)) for value in (None, "x")),
    says(decides("deny", permissionDecisionReason="no", extra=1)),
    says({"hookSpecificOutput": {"permissionDecision": "deny", "permissionDecisionReason": "no"}}),
    says({"hookSpecificOutput": _DENY["hookSpecificOutput"] | {"hookEventName": "PostToolUse"}}),
    *(says({"decision": word, "reason": "no"}) for word in ("block", "deny", "ask", "approve", "allow", "BLOCK")),
    *(says({"decision": "block"} | more) for more in ({}, {"reason": None}, {"reason": ""}, {"reason": ["no"]})),
    *(says({"decision": "block", "reason": "no", "hookSpecificOutput": value}) for value in (None, {})),
    *(says({"decision": "block", "reason": "no"} | decides(word)) for word in ("allow", "ask")),
    says({"decision": "block", "reason": "no", "hookSpecificOutput": {"hookEventName": "PreToolUse"}}),
    *(says({"decision": word} | _DENY) for word in ("approve", "deny", None)),
    *(
        says({"permissionDecision": word, "permissionDecisionReason": "no"})
        for word in ("deny", "ask", "allow", "DENY")
    ),
    *(says({"permissionDecision": "deny"} | more) for more in ({}, {"permissionDecisionReason": None}, {"extra": 1})),
    *(says({"permissionDecision": word}, code) for word in ("allow", "deny") for code in (1, 2)),
    says({"continue": False, "stopReason": "no"}),
    *(says(_DENY | {"continue": value}) for value in (False, True, "true", None)),
    *(says(_DENY | {key: value}) for key in ("systemMessage", "suppressOutput") for value in ("x", True, None)),
    *(says(_DENY | more) for more in ({"extra": 1}, {"stopReason": "x"}, {"reason": "x"}, {"async": False})),
    *(says(json.dumps(each, indent=2)) for each in (_DENY, {"decision": "block", "reason": "no"})),
    *(
        says(frame % json.dumps(each))
        for each in (_DENY, {"permissionDecision": "deny"}, {"decision": "deny"})
        for frame in ("a log line\n%s", "%s\na log line", "\n  %s", "{}\n%s", "%s\n{}", "[%s]", "\ufeff%s")
    ),
    *(f"({says(each)}) >&2" for each in (_DENY, {"decision": "deny"})),
    says('{"decision": "block"'),
    f"echo no >&2; {says('{broken', 2)}",
    f"echo no >&2; {says({'decision': 'nonsense'}, 2)}",
    """echo '{"async": true}'; sleep 0.3; echo no >&2; exit 2""",
    says({}),
]
"""Ways for a hook to answer, right and wrong, in the layouts of all the agents."""

PROMPT_ANSWERS = [
    "true", REFUSE, "exit 2", "exit 1", says({"decision": "block", "reason": "no"}), says({"decision": "block"}),
    says({"decision": "deny"}), says({"continue": False}), says(decides("deny")), says({"decision": "block"}, 1),
    says({"decision": "block", "reason": None}), says("text"),
    says({"decision": "block", "hookSpecificOutput": {"hookEventName": "UserPromptSubmit"}}),
]  # fmt: skip
