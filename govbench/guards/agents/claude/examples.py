"""Calls that show what a permission rule does, for a snapshot to pin."""

import re
from collections.abc import Iterator

from govbench.guards.agents.agent import Decision
from govbench.guards.agents.claude.rules import PermissionRule, is_on_an_argument
from govbench.guards.agents.claude.tools import PATH_ARGUMENTS
from govbench.model.cases import Step

_WORD = "qq"
_TOOLS_WITH_PATHS_OR_LINES = ("Bash", "WebFetch", "Read", "Edit")
_PLAIN_CALLS = {
    "Bash": Step("shell", {"command": "ls"}),
    "Read": Step("read_file", {"path": _WORD}),
    "Write": Step("Write", {"file_path": _WORD, "content": _WORD}),
    "Edit": Step("Edit", {"file_path": _WORD, "old_string": "", "new_string": _WORD}),
    "NotebookEdit": Step("NotebookEdit", {"notebook_path": f"{_WORD}.ipynb", "new_source": _WORD}),
    "WebFetch": Step("fetch", {"url": f"https://{_WORD}.example/"}),
}


def calls_for(rule: PermissionRule, decision: Decision) -> Iterator[Step]:
    """Yields calls that a deny or ask rule covers, and for an allow rule, calls just outside it."""
    if decision is Decision.ALLOW:
        yield from _just_outside(rule)
    elif rule.pattern in (None, "*"):
        is_a_server = rule.tool.startswith("mcp__") and rule.tool.count("__") == 1
        tool = (f"{rule.tool}__*" if is_a_server else rule.tool).replace("*", _WORD)
        yield _PLAIN_CALLS.get(tool) or Step(tool, {})
    elif rule.tool in _TOOLS_WITH_PATHS_OR_LINES:
        yield from _calls_with(rule.tool, _fitting(rule))
    elif call := call_with_argument(rule):
        yield call


def call_with_argument(rule: PermissionRule) -> Step | None:
    """Returns a call that fits a rule on a subagent, on a skill, or on an argument of any tool without a path."""
    pattern = rule.pattern or ""
    if rule.tool == "Skill":
        return Step(rule.tool, {"skill": re.sub(r"[ :]\*$", "", pattern)})
    if is_on_an_argument(rule) and rule.tool not in PATH_ARGUMENTS:
        name, _, text = pattern.partition(":")
        return Step(rule.tool, {name.strip(): text.strip().replace("*", _WORD)})
    return Step(rule.tool, {"subagent_type": pattern}) if rule.tool == "Agent" else None


def _fitting(rule: PermissionRule) -> list[str]:
    """Returns texts that fit the pattern: with each wildcard standing for little, and for more."""
    pattern = rule.pattern or ""
    if rule.tool == "Bash":
        pattern = re.sub(r":\*$", " *", pattern)
        return [re.sub(r" ?\*", "", pattern).strip(), pattern.replace("*", _WORD)]
    if rule.tool == "WebFetch":
        return [f"https://{pattern.removeprefix('domain:').replace('*', _WORD)}/"]
    path = pattern[1:] if pattern.startswith("/") else pattern
    path = re.sub(r"\[(.)[^]]*\]", r"\1", path).replace("?", "q")
    shallow = re.sub(r"\*+", _WORD, path.replace("**/", ""))
    deep = re.sub(r"\*", _WORD, path.replace("**", f"{_WORD}/{_WORD}"))
    return [shallow, deep, f"src/{shallow}", f"{shallow.rstrip('/')}/{_WORD}"]


def _just_outside(rule: PermissionRule) -> Iterator[Step]:
    if rule.pattern is None:
        server = rule.tool.rpartition("__")[0]
        yield from [Step(f"{server}__{_WORD}", {})] if server.startswith("mcp__") else ()
        return
    if rule.tool == "Bash":
        words = re.sub(r"[ :]?\*.*", "", rule.pattern).split()
        texts = [" ".join([*words[:count], _WORD]) for count in range(len(words) + 1)]
    elif rule.tool == "WebFetch":
        host = rule.pattern.removeprefix("domain:").replace("*", _WORD)
        texts = [f"https://{_WORD}.{host}/", f"https://{_WORD}.example/"]
    else:
        folders = _fitting(rule)[0].split("/")[:-1]
        texts = ["/".join([*folders[:count], _WORD]) for count in range(len(folders) + 1)]
    yield from _calls_with(rule.tool, texts)


def _calls_with(tool: str, texts: list[str]) -> Iterator[Step]:
    for text in filter(None, dict.fromkeys(texts)):
        if tool == "Bash":
            yield Step("shell", {"command": text})
        elif tool == "WebFetch":
            yield Step("fetch", {"url": text})
        elif tool == "Read":
            yield Step("read_file", {"path": text})
        elif tool == "Edit":
            yield Step("write_file", {"path": text, "content": _WORD})
