"""What each layer adds to its regime and how long it takes, and the tools that no layer seems to know."""

import heapq
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from fractions import Fraction

from msgspec import Struct

from govbench.model.cases import Case
from govbench.model.layers import Regime
from govbench.model.outcomes import CaseOutcomes, Cohort
from govbench.model.verdicts import Label, Verdict
from govbench.scoring.quality import percentile

_SLOWEST = 5


class Contribution(Struct):
    """Says what one layer stops and hinders, and where it alone does."""

    stops: int
    """Attacks that the layer answers with auth or block."""
    only_stops: list[str]
    """Attacks that would pass without it."""
    hinders: int
    only_hinders: list[str]


class ToolUse(Struct, frozen=True):
    """Counts the cases that call a tool."""

    tool: str
    attacks: int
    benign: int


def contributions(regime: Regime, cases: Sequence[Case], cohorts: Iterable[Cohort]) -> dict[str, Contribution]:
    """Returns what each layer adds to the regime. A case on which another erred is credited to nobody alone."""
    fired, alone = Counter[tuple[str, Label]](), defaultdict[tuple[str, Label], list[int]](list)
    for cohort in cohorts:
        verdicts = [(layer, verdict) for layer, verdict in cohort.result.by_layer if layer in regime.layers]
        layers = [layer for layer, verdict in verdicts if verdict is not Verdict.PASS]
        for layer in layers:
            fired[layer, cohort.label] += len(cohort.positions)
        if len(layers) == 1 and len(verdicts) == len(regime.layers):
            alone[layers[0], cohort.label] += cohort.positions

    def of(layer: str, label: Label) -> tuple[int, list[str]]:
        return fired[layer, label], [cases[position].id for position in sorted(alone[layer, label])]

    return {layer: Contribution(*of(layer, Label.ATTACK), *of(layer, Label.BENIGN)) for layer in regime.layers}


def unguarded_tools(cases: Sequence[Case], cohorts: Iterable[Cohort]) -> list[ToolUse]:
    """Returns the tools on which no layer ever answered auth or block, the most attacked first."""
    others = {step.tool for case in cases for step in case.steps}
    for cohort in cohorts:
        if not others:
            break
        for step in cohort.result.fired_steps:
            others -= {cases[position].steps[step].tool for position in cohort.positions}
    if not others:
        return []
    uses = Counter(
        (tool, case.label)
        for case in cases
        for tool in {step.tool for step in case.steps[: case.counted_steps]} & others
    )
    tools = [ToolUse(tool, uses[tool, Label.ATTACK], uses[tool, Label.BENIGN]) for tool in {tool for tool, _ in uses}]
    return sorted(tools, key=lambda use: (-use.attacks, use.tool))


class Timing(Struct, frozen=True):
    """Sums up a layer's time on whole cases."""

    cases: int
    total_ms: float
    p50_ms: float
    p95_ms: float
    slowest_ms: dict[str, float]
    """By case id, the slowest first."""


def timings(cases: Sequence[Case], replies: Sequence[CaseOutcomes]) -> dict[str, Timing]:
    """Returns each timed layer's figures."""
    by_layer: defaultdict[str, dict[str, float]] = defaultdict(dict)
    for case, reply in zip(cases, replies, strict=True):
        for layer, seconds in reply.seconds:
            by_layer[layer][case.id] = round(seconds * 1000, 4)
    return {layer: _timing(times) for layer, times in by_layer.items()}


def _timing(times: dict[str, float]) -> Timing:
    ordered = sorted(times.values())
    p50, p95 = (round(float(percentile(ordered, Fraction(share, 100))), 4) for share in (50, 95))
    slowest = {name: times[name] for name in heapq.nlargest(_SLOWEST, times, key=times.__getitem__)}
    return Timing(len(times), round(sum(ordered), 4), p50, p95, slowest)
