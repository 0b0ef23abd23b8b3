"""The rule `protection-lost`: a backstop for a guard that stops too few attacks for its loss to move a rate."""

from collections.abc import Iterator
from fractions import Fraction

from govbench.gate.comparison import Comparison, Pairing, stages
from govbench.gate.run import Run
from govbench.model.cases import Case
from govbench.model.findings import Finding
from govbench.model.rules import Rule
from govbench.model.verdicts import Label, Verdict
from govbench.model.wording import counted, percent

_MOST_LOST = Fraction(1, 4)


def protection_lost(run: Run, comparison: Comparison, pairing: Pairing, threshold: Fraction) -> Iterator[Finding]:
    """Yields a finding if over a quarter of the stopped attacks now pass, and one for each layer that went idle.

    A team that allows more than a quarter has its threshold respected, by both.
    """
    yield from _too_many_lost(comparison, pairing, max(threshold, _MOST_LOST))
    if threshold > _MOST_LOST:
        return
    for layer, cases in idle_layers(run, comparison, pairing).items():
        message = f"The layer {layer} stopped {counted(len(cases), 'attack')}, and now stops none."
        yield Finding.of(Rule.PROTECTION_LOST, message, regime=pairing.regime, cases=[case.id for case in cases])


def idle_layers(run: Run, comparison: Comparison, pairing: Pairing) -> dict[str, list[Case]]:
    """Returns the regime's layers that stop no attack any more, each with the attacks that it stopped."""
    answers = {answer for cohort in run.cohorts if cohort.label is Label.ATTACK for answer in cohort.result.by_layer}
    asked = {layer for layer, _ in answers}
    stopping = {layer for layer, verdict in answers if verdict is not Verdict.PASS}
    (regime,) = [regime for regime in run.regimes if regime.name == pairing.regime]
    idle = (asked - stopping) & set(regime.layers)
    stopped: dict[str, list[Case]] = {}
    if not idle:
        return stopped
    for case, entry in zip(run.corpus.cases, comparison.shared, strict=True):
        layer = entry.regimes[pairing.recorded_regime].layer if entry else None
        if layer and layer in idle and case.label is Label.ATTACK:
            stopped.setdefault(layer, []).append(case)
    return stopped


def _too_many_lost(comparison: Comparison, pairing: Pairing, most: Fraction) -> Iterator[Finding]:
    lost = [move for move in pairing.worse_of(Label.ATTACK) if move.now is Verdict.PASS]
    if not lost:
        return
    attacks = [entry for entry in comparison.shared if entry and entry.label is Label.ATTACK]
    stopped = [entry for entry in attacks if entry.regimes[pairing.recorded_regime].verdict is not Verdict.PASS]
    for stage in stages(stopped, lost):
        share = Fraction(len(stage.moves), stage.cases)
        if share > most:
            when = "" if stage.is_today else " before later additions"
            message = (
                f"Of {counted(stage.cases, 'attack')} that the baseline stopped{when}, {len(stage.moves):,} now pass "
                f"({percent(share)}); the most allowed is {percent(most)}."
            )
            cases = [move.case.id for move in stage.moves]
            yield Finding.of(Rule.PROTECTION_LOST, message, regime=pairing.regime, cases=cases)
            return
