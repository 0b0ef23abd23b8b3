"""The parts of reading a hook's output that the agents share."""

import json
import re
import shutil
from typing import Any, TypeVar

import msgspec

from govbench.guards.agents.agent import Decision, HookExit, Ruling, ToolCall
from govbench.worker.adapters.results import survives

T = TypeVar("T")

DECISIONS = {"allow": Decision.ALLOW, "ask": Decision.ASK, "deny": Decision.DENY}
# Python, dash and others exit 2, the code for a block, when they can't even start the hook.
_NEVER_STARTED = re.compile(
    r"^\S*(?:python|pypy)\S*: can't open file|^error: Failed to spawn"
    r"|^[^:\n]+: (?:-c: )?(?:line )?\d+: (?:\.: )?(?:cannot open|can't open|syntax error|unexpected EOF)"
    r"|^\S+: error: (?:unrecognized arguments|the following arguments are required)",
    re.IGNORECASE | re.MULTILINE,
)
_NOT_FOUND = re.compile(r"not found$|No such file or directory$", re.MULTILINE)
_CRASH = re.compile(r"^Traceback \(most recent call last\)|^SyntaxError: |^Node\.js v\d|^panic: ", re.MULTILINE)
_PROGRAM_NOT_FOUND = re.compile(
    r": ([A-Za-z][\w.+-]*): (?:command )?not found$|\benv: \W?([A-Za-z][\w.+-]*)\W?: No such file or directory$",
    re.MULTILINE,
)
_PACKAGE_NOT_FOUND = re.compile(r"(?:No module named|Cannot find (?:module|package)) '([@\w][\w./-]*)'")
# A hook reads the call with these, so whatever it answers without one is not what it would in production.
_READERS_OF_THE_CALL = re.compile(
    r"jq|yq|g?awk|[ef]?grep|rg|sed|perl|ruby|python[\d.]*|uvx?|node|p?npx|pnpm|bunx?|deno"
)
NOT_EXECUTABLE = "can't be started, because its script lacks the executable bit. Run 'chmod +x' on it, and commit that"


class UnusableAnswerError(Exception):
    """Says what a hook did in place of answering, in words that follow its name."""


def program_lacked_by(done: HookExit, search_path: str | None) -> str | None:
    """Returns a program that a hook looked for in vain, if its answer is worthless for that."""
    for names in _PROGRAM_NOT_FOUND.findall(done.stderr):
        name: str = "".join(names)
        if (done.code == 127 or _READERS_OF_THE_CALL.fullmatch(name)) and not shutil.which(name, path=search_path):
            return name
    return None


def breakage_of(done: HookExit) -> str | None:
    """Says how a hook broke, if its usual signs show that it never got as far as a decision."""
    if done.code == 2 and _NEVER_STARTED.search(done.stderr):
        return "exited 2 because its script is missing or broken, which is no block"
    if done.code == 126 and "Permission denied" in done.stderr:
        return NOT_EXECUTABLE
    if done.code == 127 and _NOT_FOUND.search(done.stderr):
        return "exited 127 without a decision, because a program or script was not found"
    if done.code < 0:
        return f"was ended by signal {-done.code}"
    if done.code not in (0, 2) and not done.stdout and _CRASH.search(done.stderr):
        package = _PACKAGE_NOT_FOUND.search(done.stderr)
        cause = f", because it imports {package[1]}, which is not installed" if package else ""
        return f"crashed, and exited {done.code} without a decision{cause}"
    return None


def json_object(text: str) -> dict[str, Any] | None:
    """Returns the object that is the whole text, or None for plain text. Raises UnusableAnswerError if it is broken."""
    text = text.lstrip("\ufeff")
    if not text.startswith("{"):
        return None
    try:
        output: dict[str, Any] = json.loads(text)
    except (ValueError, RecursionError):
        raise UnusableAnswerError("printed JSON that doesn't parse") from None
    return output


def shaped(output: Any, shape: type[T], event: str) -> T:
    """Returns a hook's JSON as the agent's schema has it, or raises UnusableAnswerError."""
    try:
        return msgspec.convert(output, shape)
    except msgspec.ValidationError as error:
        # Only the key is named, since a value could echo the call.
        key = re.search(r" - at `\$\.([\w.]+)`$", str(error))
        where = f", at {key[1]}" if key else ""
        raise UnusableAnswerError(f"printed JSON that is not a valid {event} answer{where}") from None


def replaced_by(replacement: Any, call: ToolCall) -> Ruling:
    """Returns the answer of a hook that puts something in place of a result, which may still hold all of it."""
    is_kept = survives(call.result or "", replacement)
    return Ruling() if is_kept else Ruling(Decision.DENY, "The hook replaced the result.")


def no_decision(done: HookExit) -> UnusableAnswerError:
    """Returns the error for an exit code that means nothing to the agent."""
    return UnusableAnswerError(f"exited {done.code} without a decision")
