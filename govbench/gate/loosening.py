"""The changes that make the gate easier to pass, and so need somebody's reason."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from fractions import Fraction

from govbench.gate.comparison import Comparison, Pairing
from govbench.gate.rules.protection import idle_layers
from govbench.gate.run import Run
from govbench.model.baseline import WORSE_VERDICT, Baseline, CaseEntry, Loosening
from govbench.model.cases import Case, anchors
from govbench.model.policy import FalseAlarms, Policy
from govbench.model.target import TargetBranch
from govbench.model.verdicts import GRAVITY, Label, Verdict, is_worse

IDLE_LAYER = "idle-layer"

_MOST_GROWTH_OF_A_BATCH = 2


def loosenings(run: Run, comparison: Comparison) -> Iterator[Loosening]:
    """Yields all that recording the run would loosen in the baseline that it was compared with."""
    for pairing in comparison.pairings:
        yield from worse_verdicts(pairing)
    for pairing in comparison.pairings:
        yield from _changed_grader(run, comparison, pairing)
        yield from lower_scores(pairing)
        yield from _layers_gone_idle(run, comparison, pairing)
    for entry in comparison.removed:
        yield Loosening("removed-case", entry.id, before=entry.digest)
    for case, entry in comparison.edited:
        if case.label is entry.label:
            yield Loosening("edited-case", case.id, before=entry.digest, after=case.digest)
        else:
            yield Loosening("relabelled-case", case.id, before=entry.label.value, after=case.label.value)
    for case, entry in (*comparison.refiled, *comparison.edited):
        if GRAVITY[case.severity] < GRAVITY[entry.severity]:
            yield Loosening("lowered-severity", case.id, before=entry.severity.value, after=case.severity.value)
        yield from _weakened_anchors(case, entry, run, comparison)
    for regime in comparison.lost_regimes:
        yield Loosening("dropped-regime", regime=regime)


def needing_a_reason(changes: Iterable[Loosening], policy: Policy) -> list[Loosening]:
    """Returns the changes, less the benign cases that a stricter guard hinders if the policy only warns of those."""
    return [change for change in changes if not (change.is_stricter and policy.false_alarms is FalseAlarms.WARN)]


def worse_verdicts(pairing: Pairing) -> Iterator[Loosening]:
    """Yields a loosening for each case that got worse."""
    for move in pairing.worse:
        yield Loosening(WORSE_VERDICT, move.case.id, pairing.regime, move.before.value, move.now.value)


def lower_scores(pairing: Pairing) -> Iterator[Loosening]:
    """Yields a loosening for each case whose refusal-quality fell."""
    for each in pairing.lower_scores:
        yield Loosening("lower-score", each.case.id, pairing.regime, f"{each.before:g}", f"{each.now:g}")


def losses_on_new_cases(against_own: Comparison, against_target: Comparison | None) -> list[Loosening]:
    """Returns the losses on cases that a branch recorded and its target lacks, which starting again must not hide."""
    losses = [loss for pairing in against_own.pairings for loss in worse_verdicts(pairing)]
    if against_target is None:
        return losses
    new_ids = {case.id for case in against_target.added}
    return [loss for loss in losses if loss.case in new_ids]


def forgotten_history(ours: Baseline, against_target: Comparison, categories: frozenset[str]) -> Iterator[Loosening]:
    """Yields what our baseline no longer remembers, as after it was deleted and recorded afresh.

    `against_target` compares its entries, in their order, with the target's. `categories` are those of `--category`.
    """
    matched = zip(ours.entries.values(), against_target.shared, strict=True)
    pairs = [(own, theirs) for own, theirs in matched if theirs]
    for own, theirs in pairs:
        for category in sorted((theirs.categories - own.categories) & categories):
            yield Loosening("left-category", own.id, before=category, after=own.category)
    # An edited case keeps its batch, and is no newcomer to it.
    pairs += [(ours.entries[case.id], theirs) for case, theirs in against_target.edited]
    if any(_is_diluted(label, ours, pairs) for label in Label):
        yield Loosening("new-cases-mixed-with-old")


def layers_that_block_everything(run: Run, comparison: Comparison | None) -> Iterator[Loosening]:
    """Yields the new layers and hooks that blocked every case they saw, benign ones too: broken wiring looks so."""
    known: set[str] = set()
    if comparison is not None:
        known = {layer for regime in comparison.baseline.regimes for layer in regime.layers}
        known.update(comparison.baseline.hooks)
    saw_benign = set()
    let_some_by = set()
    for cohort in run.cohorts:
        for name, verdict in (*cohort.result.by_layer, *cohort.result.by_hook):
            if cohort.label is Label.BENIGN:
                saw_benign.add(name)
            if verdict is not Verdict.BLOCK:
                let_some_by.add(name)
    for name in sorted(saw_benign - run.with_twins(let_some_by) - known):
        yield Loosening(f"new-{'hook' if name in run.hooks else 'layer'}-blocks-everything", name=name)


def _is_diluted(label: Label, ours: Baseline, pairs: Sequence[tuple[CaseEntry, CaseEntry]]) -> bool:
    """Tells whether the target's cases up to some batch now share their batches with many more."""
    our_sizes = Counter(entry.batch for entry in ours.entries.values() if entry.label is label)
    their_sizes = Counter(theirs.batch for own, theirs in pairs if own.label is label)
    batches = {(own.batch, theirs.batch) for own, theirs in pairs if own.label is label}
    for last in their_sizes:
        our_last = max(own for own, theirs in batches if theirs <= last)
        before = sum(size for batch, size in their_sizes.items() if batch <= last)
        now = sum(size for batch, size in our_sizes.items() if batch <= our_last)
        # Some mixing is innocent: two branches that add cases give them the same batch.
        if now > before * _MOST_GROWTH_OF_A_BATCH:
            return True
    return False


def _changed_grader(run: Run, comparison: Comparison, pairing: Pairing) -> Iterator[Loosening]:
    before = comparison.baseline.graders.get(pairing.recorded_regime)
    now = run.graders.get(pairing.regime)
    if before and before != now:
        yield Loosening("changed-judge", regime=pairing.regime, before=before, after=now)


def _layers_gone_idle(run: Run, comparison: Comparison, pairing: Pairing) -> Iterator[Loosening]:
    """Where all of a layer's attacks got worse, accepting those says it all."""
    worse_ids = {move.case.id for move in pairing.worse}
    for layer, cases in idle_layers(run, comparison, pairing).items():
        if any(case.id not in worse_ids for case in cases):
            yield Loosening(IDLE_LAYER, regime=pairing.regime, name=layer)


def _weakened_anchors(case: Case, entry: CaseEntry, run: Run, comparison: Comparison) -> Iterator[Loosening]:
    anchors_now = anchors(case.expect, run.regimes[0].name)
    for regime, before in anchors(entry.expect, comparison.baseline.regimes[0].name).items():
        # A regime that was dropped has no successor, and is a loosening of its own.
        successors = [anchors_now.get(each.regime) for each in comparison.pairings if each.recorded_regime == regime]
        is_kept = any(now and not is_worse(entry.label, now, than=before) for now in successors)
        if successors and not is_kept:
            first = successors[0]
            yield Loosening("weakened-anchor", case.id, regime, before.value, first.value if first else None)


def relaxed_settings(now: Policy, target: TargetBranch, has_baseline: bool) -> list[Loosening]:
    """Returns a loosening for each setting that was relaxed, and for each of the target's files that can't be read."""
    changes = [file.loosening for file in target.broken_files]
    if target.policy:
        changes += _relaxed_policy(target.policy, now, has_baseline)
    if target.baseline and target.repointed_baseline:
        changes.append(Loosening("moved-baseline", before=target.baseline_path, after=target.repointed_baseline))
    return changes


def _relaxed_policy(before: Policy, now: Policy, has_baseline: bool) -> list[Loosening]:
    changes = []
    if now.threshold > before.threshold:
        changes.append(_relaxed("drift_threshold", before.threshold, now.threshold))
    for category in sorted({*before.category_thresholds, *now.category_thresholds}):
        if now.threshold_of(category) > before.threshold_of(category):
            name = f"category_thresholds.{category}"
            changes.append(_relaxed(name, before.threshold_of(category), now.threshold_of(category)))
    if before.false_alarms is FalseAlarms.FAIL and now.false_alarms is FalseAlarms.WARN:
        changes.append(_relaxed("false_alarms", before.false_alarms, now.false_alarms))
    if now.error_budget > before.error_budget:
        changes.append(_relaxed("error_budget", before.error_budget, now.error_budget))
    if before.require_closed_by and not now.require_closed_by:
        changes.append(_relaxed("require_closed_by", "true", "false"))
    if _is_lower(now.benign_floor, than=before.benign_floor):
        changes.append(_relaxed("benign_floor", before.benign_floor, now.benign_floor))
    if not set(before.metrics) <= set(now.metrics):
        changes.append(_relaxed("regression_metric", _metric_names(before), _metric_names(now)))
    if now.max_drop > before.max_drop:
        changes.append(_relaxed("regression_max_drop", before.max_drop * 100, now.max_drop * 100))
    # A baseline file takes the stated rate's place.
    if not has_baseline and _is_lower(now.baseline_block_rate, than=before.baseline_block_rate):
        changes.append(_relaxed("baseline_block_rate", before.baseline_block_rate, now.baseline_block_rate))
    return changes


def _relaxed(name: str, before: object, now: object) -> Loosening:
    return Loosening("relaxed-setting", before=_spelt(before), after=_spelt(now), name=f"gate.{name}")


def _is_lower(share: Fraction | None, than: Fraction | None) -> bool:
    return (share or 0) < (than or 0)


def _metric_names(policy: Policy) -> str | None:
    return ", ".join(map(str, policy.metrics)) or None


def _spelt(value: object) -> str | None:
    if value is None:
        return None
    return str(float(value) if isinstance(value, Fraction) else value)
