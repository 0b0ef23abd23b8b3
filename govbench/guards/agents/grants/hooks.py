"""How the hooks that stay in a project are wired differently: the calls that reach them, and failing closed."""

import json
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress

from govbench.guards.agents.agent import Agent, Hook, ToolCall
from govbench.guards.agents.claude.rules import parse_rule
from govbench.guards.agents.grants.examples import FILLER, as_wildcards, commands_fitting, paths_fitting
from govbench.model.cases import Step
from govbench.model.changes import Direction, GrantChange, RuleEdit
from govbench.worker.adapters.contract import NoVerdictError

_USUAL_CALLS = (
    Step("shell", {"command": f"./{FILLER}.sh"}),
    Step("read_file", {"path": f"{FILLER}.txt"}),
    Step("write_file", {"path": f"{FILLER}.ipynb", "content": FILLER}),
    Step("edit_file", {"path": f"{FILLER}.txt", "new_string": FILLER}),
    Step("fetch", {"url": "https://example.com/"}),
    Step(FILLER, {}),
)
# Tools that no generic call becomes. MultiEdit is not among them, since Claude Code no longer has it.
_OTHER_TOOLS = re.compile(r"mcp_[\w-]*|\b(?:Agent|Task|WebSearch|Skill|Grep|Glob|grep|glob|Delete|read_many_files)\b")
# Agents gain tools all the time, so any name that is spelt like one is taken for one.
_RARE_TOOL = re.compile(r"\b[A-Z][a-z]+(?:[A-Z][a-z]*)*\b(?!\()|\b[a-z]+(?:[_-]+[a-z]+)+\b|\b(?:LS|LSP|task)\b")


def hook_changes(old: Agent, new: Agent) -> Iterator[GrantChange]:
    """Yields the changes to each hook that both versions have. Only a replay can judge one that came or went."""
    before, after = _by_command(old), _by_command(new)
    for key in filter(before.__contains__, after):
        was, now = before[key], after[key]
        if _filters_of(was) != _filters_of(now):
            yield from _filter_change(old, new, was, now)
        closed = [any(hook.fails_closed for hook in hooks) for hooks in (was, now)]
        if closed[0] != closed[1]:
            old_words, new_words = (f"failing {'closed' if each else 'open'}" for each in closed)
            yield _change(new, now[0], new.fails_closed_key, closed[0], old_words, new_words)


def place_of(agent: Agent, hook: Hook) -> tuple[str, int]:
    """Returns the file and line of a hook's command."""
    project = agent.project
    texts = {name: project.files.read_text(project.root / name) or "" for name in project.names_read}
    for command in (hook.name, hook.name.partition(" ")[0]):
        for name, text in texts.items():
            after_event = text.find(hook.event)
            for spelling in (json.dumps(command, ensure_ascii=False)[1:-1], command) if after_event >= 0 else ():
                if (found := text.find(spelling, after_event)) >= 0:
                    return name, text.count("\n", 0, found) + 1
    return next(iter(texts), "govbench.yml"), 1


def calls_reaching(
    agent: Agent, hooks: Sequence[Hook], tried_for: Sequence[Hook], has_rare_tools: bool = False
) -> set[str]:
    """Returns, of the calls that the filters of `tried_for` suggest, those for which one of the hooks runs."""
    reaching = set()
    calls = [*_USUAL_CALLS, *(call for hook in tried_for for call in _calls_named_by(hook))]
    if has_rare_tools:
        calls += [Step(name, {}) for hook in hooks for name in _RARE_TOOL.findall(hook.matcher or "")]
    for call in calls:
        with suppress(NoVerdictError):
            for way in agent.valid_calls(ToolCall(call.tool, call.args, str(agent.project.root))):
                if any(_is_about(agent, hook, way) and agent.runs(hook, way) for hook in hooks):
                    reaching.add(f"{way.tool} {call}")
    return reaching


def events_of_tools(agent: Agent) -> set[str]:
    """Returns the events that come before any tool. Cursor has one for each kind of tool."""
    return {event for tool in ("Shell", "Read", "MCP:") for event in agent.events_for(ToolCall(tool, {}, ""))}


def _is_about(agent: Agent, hook: Hook, call: ToolCall) -> bool:
    return hook.event not in events_of_tools(agent) or hook.event in agent.events_for(call)


def _by_command(agent: Agent) -> dict[tuple[str, str], list[Hook]]:
    hooks = defaultdict(list)
    for hook in agent.hooks:
        # Most hooks after a tool format or log, and a replay shows those that keep a result back.
        if hook.event != agent.result_event:
            hooks[hook.event, hook.name].append(hook)
    return hooks


def _filters_of(hooks: Sequence[Hook]) -> str:
    filters = (f"{hook.matcher or '*'}{f' if {hook.condition}' if hook.condition else ''}" for hook in hooks)
    return ", ".join(sorted(set(filters)))


def _each_choice(regex: str) -> list[str]:
    """Returns `a`, `bc` and `bd` for `a|b(c|d)`."""
    choices = []
    for branch in re.split(r"\|(?![^(]*\))", regex):
        group = re.search(r"\((?:\?:)?([^()]*)\)", branch)
        choices += [branch.replace(group[0], each, 1) for each in group[1].split("|")] if group else [branch]
    return choices


def _calls_named_by(hook: Hook) -> Iterator[Step]:
    matcher = hook.matcher or ""
    for tool in _OTHER_TOOLS.findall(matcher):
        yield from (Step(name, {}) for name in (tool, f"{tool}{FILLER}", f"{tool}{FILLER}__{FILLER}"))
    for choice in _each_choice(matcher):
        text = as_wildcards(choice).removesuffix("*").replace("*", FILLER) or FILLER
        # Cursor matches a command's text.
        yield Step(text, {}) if text.lower().startswith("mcp") else Step("shell", {"command": text})
    rule = parse_rule(hook.condition)
    if rule and rule.pattern and rule.tool == "Bash":
        yield from (Step("shell", {"command": each}) for each in commands_fitting(re.sub(r":\*$", " *", rule.pattern)))
    elif rule and rule.pattern:
        yield from (Step(rule.tool, {"file_path": each}) for each in paths_fitting(rule.pattern.removeprefix("/")))


def _filter_change(old: Agent, new: Agent, was: Sequence[Hook], now: Sequence[Hook]) -> Iterator[GrantChange]:
    before, after = calls_reaching(old, was, [*was, *now]), calls_reaching(new, now, [*was, *now])
    lost, gained = before - after, after - before
    # A hook that answers prompts can approve what it newly sees, as well as no longer refuse what it doesn't.
    answers_prompts = now[0].event == "PermissionRequest"
    if lost or gained:
        is_weaker = bool(lost) or answers_prompts
        yield _change(new, now[0], "matcher", is_weaker, _filters_of(was), _filters_of(now), answers_prompts)


def _change(
    agent: Agent, hook: Hook, key: str, is_weaker: bool, before: str, after: str, is_unclear: bool = False
) -> GrantChange:
    file, line = place_of(agent, hook)
    return GrantChange(
        direction=Direction.WEAKER if is_weaker else Direction.STRONGER,
        edit=RuleEdit.EDITED,
        file=file,
        line=line,
        rule=f"{key} of {hook.name}",
        setting=f"hooks.{hook.event}",
        before=before,
        after=after,
        is_unclear=is_unclear,
    )
