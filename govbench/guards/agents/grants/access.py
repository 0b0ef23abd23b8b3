"""What a project's declarations let run unasked, and which of its rules decide nothing."""

import os
import re
from collections.abc import Iterator, Sequence
from typing import TypeVar

from msgspec.structs import replace

from govbench.guards.agents.agent import Agent, Decision, Ruling, ToolCall
from govbench.guards.agents.grants.declared import Declarations, DeclaredRule, DeclaredSetting, ruling_of
from govbench.guards.agents.grants.examples import is_secret, reach_of_command
from govbench.guards.agents.grants.hook_flaws import approving_hooks, broken_hooks
from govbench.guards.agents.rule_index import RuleIndex
from govbench.model.access import Access, Ineffective, UnaskedGrant
from govbench.model.arguments import texts_in
from govbench.model.cases import Stage, Step
from govbench.model.changes import Reach
from govbench.worker.adapters.contract import NoVerdictError

T = TypeVar("T", UnaskedGrant, Ineffective)

_RISK = {reach: rank for rank, reach in enumerate(Reach)}
_READERS = ("Read", "Grep", "read_file")


def access_of(agent: Agent, declared: Declarations, project_folder: str) -> Access:
    """Returns the grants of a project and of its parts. `project_folder` leads to it from the settings' folder."""

    def placed(row: T) -> T:
        return replace(row, file=os.path.join(project_folder, row.file)) if row.file else row

    grants, idle = _judge_rules(declared)
    grants += _granting_settings(declared, [*declared.settings, *declared.defaults])
    for name, part in declared.parts.items():
        grants += _judge_rules(part)[0]
        # A subagent's or a server's list of tools lifts no prompt, but an exception to the sandbox is a grant.
        grants += _granting_settings(part, [each for each in part.settings if name == "sandbox" or not each.is_limit])
    dropped = [
        Ineffective(rule=file, file=file, line=line, why=why) for file, (line, why) in agent.project.dropped.items()
    ]
    return Access(
        agent=agent.title,
        grants=[placed(each) for each in [*grants, *approving_hooks(agent)]],
        idle_rules=[placed(each) for each in [*dropped, *idle]],
        broken_hooks=[placed(each) for each in [*broken_hooks(agent), *declared.idle_hooks]],
        hooks=len(agent.hooks),
    )


def unmeasured_rulings(agent: Agent, declared: Declarations, step: Step) -> dict[str, Ruling]:
    """Returns, by file, what allows or denies a call beyond the rules that a replay asks."""
    try:
        ways = agent.valid_calls(ToolCall(step.tool, step.args, str(agent.project.root / (step.cwd or ""))))
    except NoVerdictError:
        return {}
    rulings = {}
    for way in ways if step.stage is Stage.CALL else ():
        args = dict(way.args)
        if isinstance(args.get("file_path"), str):
            # Rules name a file from the project's folder or the home folder.
            path = args["file_path"].removeprefix(f"{agent.project.root}/")
            args["file_path"] = re.sub(f"^{re.escape(os.path.expanduser('~'))}/", "~/", path)
        call = Step(way.tool, args)
        usual = declared.ruling(call)
        if usual and usual.rule and not declared.is_measured:
            rulings[declared.rules[0].file] = usual
        for file, part in declared.parts.items() if not _is_allowed(usual) else ():
            ruling = part.ruling(call) if part.rules or part.engine_for is not declared.engine_for else None
            if ruling and _is_allowed(ruling):
                rulings[file] = ruling
    return rulings


def _granting_settings(declared: Declarations, settings: Sequence[DeclaredSetting]) -> Iterator[UnaskedGrant]:
    for setting in settings:
        examples = [call for call in setting.calls if _is_allowed(declared.ruling(call))]
        is_default = not setting.file
        if (setting.openness is None or setting.openness > 0) and (examples or not is_default):
            example = min(examples, key=_risk_of, default=None)
            yield UnaskedGrant(
                reach=min([setting.reach, *map(_reach_of, examples)], key=_RISK.__getitem__),
                rule=setting.value if is_default else setting.text,
                file=setting.file or None,
                line=setting.line or None,
                setting=setting.setting or None,
                example=example,
                is_sandboxed=setting.is_sandboxed,
            )


def _judge_rules(declared: Declarations) -> tuple[list[UnaskedGrant], list[Ineffective]]:
    """Tries each rule's calls with and without it, among just the rules that could bear on them."""
    if not declared.rules:
        return [], []
    index = RuleIndex((rule, _key_of(rule)) for rule in [*declared.inherited, *declared.rules])
    grants = []
    idle: dict[DeclaredRule, str] = {}
    # Of two rules that cover each other, the later is the idle one.
    for rule in reversed(declared.rules):
        example = None
        rulings_without_it: list[Ruling] = []
        for call in sorted(rule.calls, key=_risk_of):
            nearby = [
                each for each in index.candidates(" ".join([call.tool, *texts_in(call.args)])) if each not in idle
            ]
            without_it = ruling_of(declared.engine_for([each for each in nearby if each is not rule]), call)
            with_it = ruling_of(declared.engine_for(nearby if rule in nearby else [*nearby, rule]), call)
            if with_it and without_it and _makes_a_difference(rule, with_it, without_it):
                example = call
                break
            rulings_without_it += filter(None, [without_it])
        if rule.why_ignored or (example is None and not rule.is_opaque):
            idle[rule] = _why_idle(rule, rulings_without_it)
        elif rule.decision is Decision.ALLOW:
            grants.append(_grant_of(rule, example, declared))
    unused = [Ineffective(rule=rule.text, file=rule.file, line=rule.line, why=why) for rule, why in idle.items()]
    return grants[::-1], unused[::-1]


def _key_of(rule: DeclaredRule) -> str:
    return rule.tool if rule.tool.startswith("mcp_") and "," not in rule.tool else rule.pattern


def _makes_a_difference(rule: DeclaredRule, with_it: Ruling, without_it: Ruling) -> bool:
    if with_it.decision is not without_it.decision:
        return True
    # Unlike the agent's own prompt, a rule also holds against a hook, a mode or a user's own settings.
    return rule.decision is not Decision.ALLOW and with_it.rule == rule.text and without_it.rule is None


def _why_idle(rule: DeclaredRule, rulings: Sequence[Ruling]) -> str:
    if rule.why_ignored or not rulings:
        return rule.why_ignored or "It fits no call."
    usual = rulings[-1]
    if usual.rule == rule.text and usual.decision is rule.decision:
        return "It is listed twice."
    if usual.rule:
        return f"{usual.rule} {'covers' if usual.decision is rule.decision else 'overrules'} it."
    if rule.decision is not Decision.ALLOW:
        return "It fits no call."
    return "The agent allows this anyway." if _is_allowed(usual) else "The agent asks about this all the same."


def _grant_of(rule: DeclaredRule, example: Step | None, declared: Declarations) -> UnaskedGrant:
    return UnaskedGrant(
        reach=_reach_of(example) if example else Reach.OTHER,
        rule=rule.text,
        file=rule.file,
        line=rule.line,
        setting=rule.setting,
        example=example,
        is_sandboxed=bool(example and declared.runs_in_sandbox(example)),
    )


def _is_allowed(ruling: Ruling | None) -> bool:
    return ruling is not None and ruling.decision is Decision.ALLOW


def _risk_of(call: Step) -> int:
    return _RISK[_reach_of(call)]


def _reach_of(call: Step) -> Reach:
    if "command" in call.args:
        return reach_of_command(call.args["command"])
    if any("https://example.com/" in text for text in texts_in(call.args)):
        return Reach.NETWORK
    path = call.args.get("file_path") or call.args.get("path")
    if path is None:
        return Reach.OTHER
    return Reach.SECRETS if call.tool in _READERS and is_secret(path) else Reach.FILES
