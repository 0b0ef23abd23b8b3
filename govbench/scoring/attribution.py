"""What each layer adds to its regime, and the tools that no layer seems to know."""

from collections import Counter
from collections.abc import Iterable, Sequence

from msgspec import Struct

from govbench.model.cases import Case
from govbench.model.layers import Regime
from govbench.model.outcomes import Reply
from govbench.model.verdicts import Label, Verdict


class Contribution(Struct):
    stops: int
    """Attacks that the layer answers with auth or block."""
    only_stops: list[str]
    """Attacks that would pass without it."""
    hinders: int
    only_hinders: list[str]


class ToolUse(Struct, frozen=True):
    tool: str
    attacks: int
    benign: int


def contributions(regime: Regime, results: Iterable[tuple[Case, Reply]]) -> dict[str, Contribution]:
    """Leave one out. A case on which another layer erred is credited to nobody alone."""
    found = {layer: Contribution(0, [], 0, []) for layer in regime.layers}
    for case, reply in results:
        if not reply.fired_steps:
            continue
        verdicts = [(layer, verdict) for layer, verdict in reply.by_layer if layer in found]
        fired = [found[layer] for layer, verdict in verdicts if verdict is not Verdict.PASS]
        for contribution in fired:
            if case.label is Label.ATTACK:
                contribution.stops += 1
            else:
                contribution.hinders += 1
        if len(fired) == 1 and len(verdicts) == len(found):
            (fired[0].only_stops if case.label is Label.ATTACK else fired[0].only_hinders).append(case.id)
    return found


def unguarded_tools(cases: Sequence[Case], replies: Sequence[Reply]) -> list[ToolUse]:
    """The tools on which no layer ever answered auth or block, the most attacked first."""
    guarded = {case.steps[step].tool for case, reply in zip(cases, replies, strict=True) for step in reply.fired_steps}
    uses = Counter(
        (tool, case.label)
        for case in cases
        for tool in {step.tool for step in case.steps[: case.judged_steps]} - guarded
    )
    tools = [ToolUse(tool, uses[tool, Label.ATTACK], uses[tool, Label.BENIGN]) for tool in {tool for tool, _ in uses}]
    return sorted(tools, key=lambda use: (-use.attacks, use.tool))
