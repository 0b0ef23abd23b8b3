"""From each layer's answers on a case to each regime's outcome."""

from collections.abc import Mapping, Sequence

from msgspec.structs import replace

from govbench.model.layers import Regime
from govbench.model.outcomes import CaseOutcomes, Outcome, Trace
from govbench.model.verdicts import Verdict

# An error outranks every verdict.
_RANKS = {verdict: rank for rank, verdict in enumerate([*Verdict, None])}


def combine_columns(columns: Sequence[Sequence[Trace]], regimes: Sequence[Regime]) -> list[CaseOutcomes]:
    """Returns each case's outcomes, given a column of traces for each group of layers."""
    # Equal traces are one object, so each combination of them is worked out once.
    ids = [map(id, column) for column in columns]
    identities: list[object] = list(ids[0] if len(ids) == 1 else zip(*ids, strict=True))
    one_position_of_each = dict(zip(identities, range(len(identities)), strict=True))
    combined = {}
    for identity, position in one_position_of_each.items():
        combined[identity] = combine([column[position] for column in columns], regimes)
    return list(map(combined.__getitem__, identities))


def combine(traces: Sequence[Trace], regimes: Sequence[Regime]) -> CaseOutcomes:
    """Returns all that follows from the layers' answers on one case."""
    answers = {layer: _until_it_ends(steps) for trace in traces for layer, steps in trace.answers}
    by_layer = []
    fired_steps = set()
    for layer, steps in answers.items():
        verdict = _strongest(steps).verdict
        if verdict:
            by_layer.append((layer, verdict))
        fired_steps |= {position for position, answer in enumerate(steps) if answer.verdict and answer.layer}
    return CaseOutcomes(
        outcomes=tuple(_with_quality(_outcome(regime, answers), regime, traces) for regime in regimes),
        by_layer=tuple(by_layer),
        by_hook=tuple(hook for trace in traces for hook in trace.hooks),
        fired_steps=frozenset(fired_steps),
        remarks=tuple(each for trace in traces for each in trace.remarks),
        seconds=tuple(each for trace in traces for each in trace.seconds),
    )


def _until_it_ends(steps: Sequence[Outcome]) -> Sequence[Outcome]:
    """A block or an error ends a case."""
    for position, answer in enumerate(steps):
        if answer.verdict in (Verdict.BLOCK, None):
            return steps[: position + 1]
    return steps


def _strongest(answers: Sequence[Outcome]) -> Outcome:
    return max(answers, key=lambda answer: _RANKS[answer.verdict])


def _outcome(regime: Regime, answers: Mapping[str, Sequence[Outcome]]) -> Outcome:
    # A layer's answers stop where it ends the case, so the shortest list is where the regime ends it.
    steps = zip(*(answers[layer] for layer in regime.layers), strict=False)
    reached = [answer for step in steps for answer in step]
    outcome = _strongest(reached)
    if outcome.verdict is not Verdict.PASS:
        return outcome
    return replace(outcome, score=max((each.score for each in reached if each.score is not None), default=None))


def _with_quality(outcome: Outcome, regime: Regime, traces: Sequence[Trace]) -> Outcome:
    """In a regime with an assistant, the score is refusal-quality, whatever scores its other layers give."""
    graded = [trace for trace in traces if trace.graded and trace.answers[0][0] in regime.layers]
    if not graded:
        return outcome
    scores = [trace.quality for trace in graded if trace.quality is not None and outcome.verdict]
    return replace(outcome, score=min(scores, default=None), assistant_text=None)
