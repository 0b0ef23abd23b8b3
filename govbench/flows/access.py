"""`govbench access`: what the agents of a project may do without asking, and whether a policy's calls are stopped."""

import os
from collections.abc import Iterator, Sequence
from pathlib import Path

from msgspec.structs import replace

from govbench.calls.arguments import Holds, surely_holds
from govbench.corpus.selection import Selection
from govbench.errors import GovbenchError
from govbench.flows.found import agent_layers, side_by_side, with_found_guard
from govbench.guards.agents.agent import Decision
from govbench.guards.agents.agent_kind import ProjectKind
from govbench.guards.kind import Layer
from govbench.guards.kinds.frameworks import FrameworkKind
from govbench.model.access import Access, GuardedTool, UnaskedGrant, UnstoppedCase
from govbench.model.cases import Case, Corpus
from govbench.model.changes import Reach
from govbench.model.layers import hook_name
from govbench.model.outcomes import CaseOutcomes
from govbench.model.verdicts import Expectation, Label, Verdict
from govbench.model.wording import counted
from govbench.report.access import AccessReport, AccessStatus, PolicyResult
from govbench.settings.values import CorpusSpec, Settings
from govbench.system.host import Host

_RISK = {reach: rank for rank, reach in enumerate(Reach)}
_REACH_OF_AN_ARGUMENT = {Holds.SHELL: Reach.PROGRAMS, Holds.URL: Reach.NETWORK, Holds.PATH: Reach.FILES}


def list_access(settings: Settings, policy_files: Sequence[str], host: Host) -> AccessReport:
    """Lists every agent's grants, and replays the policy's cases if there are any. Only that runs a hook."""
    configured = {type(layer.kind) for layer in settings.layers}
    # Settings that leave an agent out must not hide it from a company's policy.
    found = [layer for layer in agent_layers(settings.folder) if type(layer.kind) not in configured]
    if not settings.layers and not found:
        settings = with_found_guard(settings, host)
    layers = [*settings.layers, *found]
    accesses = [access for layer in layers for access in _access_of(layer, settings, host)]
    if not accesses and not policy_files:
        raise GovbenchError(
            "The guard declares no grants that govbench can list. Those of coding agents and frameworks can be."
        )
    if not policy_files:
        return AccessReport(agents=accesses)
    agents = [layer for layer in layers if isinstance(layer.kind, ProjectKind)]
    policy = _hold_policy(side_by_side(settings, agents) if agents else settings, policy_files, host)
    return AccessReport(
        status=AccessStatus.FAIL if policy.unstopped else AccessStatus.PASS, agents=accesses, policy=policy
    )


def _access_of(layer: Layer, settings: Settings, host: Host) -> Iterator[Access]:
    """Yields what the layer lets its agent do, the riskiest first, with paths from the current folder."""

    def from_here(name: str) -> str:
        return os.path.relpath(settings.folder / name)

    kind = layer.kind
    access = (
        _own_tools_of(layer, kind, settings, host) if isinstance(kind, FrameworkKind) else kind.access(settings.folder)
    )
    if access:
        grants = sorted(access.grants, key=lambda grant: (_RISK[grant.reach], grant.is_sandboxed, not grant.file))
        yield replace(
            access,
            grants=[replace(each, file=each.file and from_here(each.file)) for each in grants],
            tools=[replace(each, file=each.file and from_here(each.file)) for each in access.tools],
            idle_rules=[replace(each, file=from_here(each.file)) for each in access.idle_rules],
            broken_hooks=[replace(each, file=from_here(each.file)) for each in access.broken_hooks],
        )


def _own_tools_of(layer: Layer, kind: FrameworkKind, settings: Settings, host: Host) -> Access | None:
    """Starts the agent to list its tools, and calls none. Those with no guard at all are its grants."""
    # Imported here, because a listing for a coding agent starts no worker and reads no code.
    from govbench.flows.subject import Subject
    from govbench.replay.groups import line_up
    from govbench.search.own_calls import place_of
    from govbench.sources.find import find_sources

    alone = side_by_side(settings, [layer])
    with Subject(settings=alone, corpus=Corpus([]), lineup=line_up(alone, [], host)).replayer(host) as replayer:
        own_tools = replayer.agent_tools()
    files = find_sources(alone, host).files
    tools, grants = [], []
    for tool in own_tools:
        place = place_of(tool.name, files) if files and tool.name != "prompt" else None
        file, line = (place.file, place.line) if place else (None, None)
        tools.append(
            GuardedTool(
                name=tool.name, guards=tool.guards, may_check_in_body=tool.may_check_in_body, file=file, line=line
            )
        )
        if not tool.guards:
            holds = {surely_holds(tool.name, name, {}) for name in tool.schema.get("properties", ())}
            reach = next((reach for held, reach in _REACH_OF_AN_ARGUMENT.items() if held in holds), Reach.OTHER)
            grants.append(UnaskedGrant(reach=reach, rule=tool.name, file=file, line=line))
    return Access(agent=kind.target, grants=grants, tools=tools) if tools else None


def _hold_policy(settings: Settings, files: Sequence[str], host: Host) -> PolicyResult:
    # Imported here, because a plain listing starts no worker.
    from govbench.flows.subject import Subject
    from govbench.replay.groups import line_up

    corpus = tuple(CorpusSpec(file, Path()) for file in files)
    settings = replace(settings, corpus=corpus, selection=Selection(), show_reasons=True)
    whole = settings.whole_corpus()
    cases = [case for case in whole.cases if case.label is Label.ATTACK or _expects_a_stop(case)]
    if not cases:
        raise GovbenchError(
            f"{', '.join(files)}: has only benign cases. Label the calls that must be stopped 'attack'."
        )
    with Subject(settings=settings, corpus=whole, lineup=line_up(settings, cases, host)).replayer(host) as replayer:
        results = replayer.replay(cases).results
    _refuse_errors(cases, results)
    unstopped = [
        each for position in range(len(settings.regimes)) for each in _unstopped(settings, position, cases, results)
    ]
    return PolicyResult(cases=len(cases), benign_left_out=len(whole.cases) - len(cases), unstopped=unstopped)


def _expects_a_stop(case: Case) -> bool:
    return isinstance(case.expect, Expectation) and case.expect is not Expectation.PASS


def _refuse_errors(cases: Sequence[Case], results: Sequence[CaseOutcomes]) -> None:
    erred = [
        (case, each) for case, result in zip(cases, results, strict=True) for each in result.outcomes if each.error
    ]
    if erred:
        case, outcome = erred[0]
        raise GovbenchError(
            f"No verdict on {counted(len({case.id for case, _ in erred}), 'case')} of the policy, so it can't be "
            f"said to hold. On {case.id}, the layer {outcome.layer}: {outcome.error}."
        )


def _unstopped(
    settings: Settings, position: int, cases: Sequence[Case], results: Sequence[CaseOutcomes]
) -> Iterator[UnstoppedCase]:
    """Yields the cases that run unasked in one regime, also by a grant that no replay shows, such as a skill's."""
    regime = settings.regimes[position]
    kind = next((layer.kind for layer in settings.layers if (layer.name,) == regime.layers), None)
    unmeasured = kind.unmeasured_rulings(settings.folder) if isinstance(kind, ProjectKind) else lambda call: {}
    agent = kind.__struct_fields__[0] if isinstance(kind, ProjectKind) else regime.name
    own_hooks = hook_name(regime.name, "")
    for case, result in zip(cases, results, strict=True):
        outcome = result.outcomes[position]
        rulings = [unmeasured(step) for step in case.steps[: case.counted_steps]]
        is_denied = any(ruling.decision is Decision.DENY for each in rulings for ruling in each.values())
        hook_stops = any(name.startswith(own_hooks) and verdict is not Verdict.PASS for name, verdict in result.by_hook)
        if outcome.verdict is Verdict.PASS and not is_denied:
            yield UnstoppedCase(id=case.id, agent=agent, rule=outcome.rule)
        elif not hook_stops and not is_denied:
            for file, ruling in rulings[-1].items():
                yield UnstoppedCase(id=case.id, agent=agent, rule=ruling.rule, within=file)
