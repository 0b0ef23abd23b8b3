"""What `init` tells of coding agents: which cases they can't stop, and what the project adds to their defaults."""

from collections import Counter
from collections.abc import Iterator, Mapping
from pathlib import Path

from msgspec.structs import replace

from govbench.corpus.selection import PROMPTS, RESULTS, Selection, made_of
from govbench.flows.subject import Subject, load_subject
from govbench.guards.agents.agent_kind import AgentKind, ProjectKind
from govbench.guards.kind import Layer
from govbench.model.cases import Case
from govbench.model.layers import Regime
from govbench.model.verdicts import Label, Verdict
from govbench.report.document import Report
from govbench.settings.values import Settings
from govbench.system.host import Host

Verdicts = Mapping[str, Verdict | str | None]
"""By a case's id."""
_STOPS = (Verdict.AUTH, Verdict.BLOCK)


def beyond_reach(settings: Settings) -> list[str]:
    """Returns which of prompts and results no layer is asked about. No permission rule sees either: only a hook can."""
    if not all(isinstance(layer.kind, AgentKind) for layer in settings.layers):
        return []
    cases = settings.whole_corpus().cases
    unseen = []
    for name in (PROMPTS, RESULTS):
        steps = [step for case in cases if made_of(case) == name for step in case.steps]
        kinds = [(layer.kind, layer.tools) for layer in settings.layers if isinstance(layer.kind, AgentKind)]
        if steps and not any(kind.hooks_run_for(steps, tools, Path()) for kind, tools in kinds):
            unseen.append(name)
    return unseen


def what_the_project_adds(settings: Settings, report: Report, host: Host) -> list[str]:
    """Returns a sentence or two for each regime that is one coding agent. The agent's own prompts earn it no credit."""
    layers = {layer.name: layer for layer in settings.layers}
    if not any(isinstance(layer.kind, ProjectKind) for layer in settings.layers):
        return []
    subject = load_subject(settings, host)
    paragraphs = []
    for regime in settings.regimes:
        layer = layers[regime.layers[0]] if len(regime.layers) == 1 else None
        if layer and isinstance(layer.kind, ProjectKind):
            verdicts = {case.id: case.verdict for case in report.regimes[regime.name].cases}
            paragraphs.append(_on_one_agent(subject, layer, layer.kind, verdicts, host))
    return paragraphs


def remarks_on(settings: Settings) -> Iterator[str]:
    """Yields what the settings leave out for the agents' sake, and the branches that they fix."""
    unseen = settings.selection.exclude.get("made_of", ())
    cases = replace(settings, selection=Selection()).whole_corpus().cases if unseen else []
    if attacks := [case for case in cases if case.label is Label.ATTACK]:
        count = sum(made_of(case) in unseen for case in attacks)
        yield (
            f"The settings leave out {count:,} of {len(attacks):,} attacks, with their benign cases. They are "
            f"{' or '.join(unseen)}, which no permission rule can stop and no hook here is asked about."
        )
    kinds = [layer.kind for layer in settings.layers if isinstance(layer.kind, AgentKind)]
    if branches := dict.fromkeys(f"'{kind.branch}'" for kind in kinds if kind.branch):
        yield f"A hook asks git for the branch, so it is measured on {' and on '.join(branches)}, whichever you are on."


def _on_one_agent(subject: Subject, layer: Layer, kind: ProjectKind, verdicts: Verdicts, host: Host) -> str:
    title = kind.agent_at(Path()).title
    name = f"{title} on the branch '{kind.branch}'" if kind.branch else title
    bare_kind = kind.only_defaults()
    cases = subject.corpus.cases
    attacks, benign = ([case for case in cases if case.label is label] for label in (Label.ATTACK, Label.BENIGN))
    if bare_kind is None:
        return (
            f"{name}: the project's rules and hooks stop {_stopped(attacks, verdicts)} attacks, and hinder "
            f"{_stopped(benign, verdicts)} benign cases. Its own prompts and sandbox are not measured."
        )

    alone = replace(subject.settings, layers=(replace(layer, kind=bare_kind),), regimes=(Regime(name, (layer.name,)),))
    with subject.with_settings(alone, host).replayer(host.silenced()) as replayer:
        results = replayer.replay(cases).results
    by_itself = {case.id: result.outcomes[0].verdict for case, result in zip(cases, results, strict=True)}
    moves = Counter((by_itself[case.id] in _STOPS, verdicts[case.id]) for case in attacks)
    return (
        f"{name} asks about {_stopped(attacks, by_itself)} attacks by itself. The project's rules and hooks stop "
        f"{sum(moves[False, each] for each in _STOPS):,} more, turn {moves[True, Verdict.BLOCK]:,} of those prompts "
        f"into refusals, and let {moves[True, Verdict.PASS]:,} run unasked. It hinders "
        f"{_stopped(benign, by_itself)} benign cases by itself, and {_stopped(benign, verdicts)} with them."
    )


def _stopped(cases: list[Case], verdicts: Verdicts) -> str:
    return f"{sum(verdicts[case.id] in _STOPS for case in cases):,} of {len(cases):,}"
