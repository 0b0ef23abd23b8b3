"""The rules that need no baseline file."""

from collections.abc import Iterator
from fractions import Fraction

from govbench.gate.guard_lists import guard_lists_in
from govbench.gate.rules.remarks import remark_findings
from govbench.gate.run import Run
from govbench.model.cases import StatedRate, anchors
from govbench.model.findings import Finding
from govbench.model.layers import hook_name
from govbench.model.policy import Policy
from govbench.model.rules import Level, Rule
from govbench.model.verdicts import Label, Verdict
from govbench.model.wording import counted, percent, points
from govbench.scoring.metrics import rates


def findings_of(run: Run, policy: Policy) -> Iterator[Finding]:
    """Yields what can be said of a run by itself."""
    yield from _guard_errors(run, policy.error_budget)
    yield from _unstable_cases(run)
    yield from _moved_anchors(run)
    yield from _benign_floor(run, policy)
    yield from _untracked_residuals(run, policy)
    yield from _inert_layers(run)
    yield from remark_findings(run)


def _guard_errors(run: Run, budget: int) -> Iterator[Finding]:
    erred = [case.id for case in run.cases_in(cohort for cohort in run.cohorts if cohort.result.erred)]
    if not erred:
        return
    message = f"The guard gave no verdict on {len(erred):,} of {counted(len(run.corpus.cases), 'case')}"
    level = Level.ERROR
    # No budget covers a run that was cut short, or that learnt nothing about attacks or about benign cases.
    if run.replay.abandoned:
        message += "; it kept hanging or crashing, so the run was stopped"
    elif len(erred) > budget:
        message += f"; the error budget is {budget:,}" if budget else ""
    elif _a_label_is_unmeasured(run):
        message += ", which leaves no attack or no benign case measured"
    else:
        message += f", within the error budget of {budget:,}"
        level = Level.WARN
    yield Finding.of(Rule.GUARD_ERROR, f"{message}.", level=level, cases=erred)


def _a_label_is_unmeasured(run: Run) -> bool:
    counts = [run.counts(position) for position in range(len(run.regimes))]
    return any(0 < tally.total == tally.error for each in counts for tally in (each.attack, each.benign))


def _unstable_cases(run: Run) -> Iterator[Finding]:
    for regime, positions in sorted(run.replay.unstable.items()):
        cases = tuple(run.corpus.cases[position].id for position in sorted(positions))
        message = f"{counted(len(cases), 'case')} got different verdicts on repeats."
        name = run.regimes[regime].name
        yield Finding.of(Rule.UNSTABLE_CASE, regime=name, cases=cases, message=message)


def _moved_anchors(run: Run) -> Iterator[Finding]:
    anchored = [
        (case, result) for case, result in zip(run.corpus.cases, run.replay.results, strict=True) if case.expect
    ]
    for position, regime in enumerate(run.regimes):
        moved = []
        for case, result in anchored:
            expected = anchors(case.expect, run.regimes[0].name).get(regime.name)
            if expected and result.outcomes[position].verdict not in expected.verdicts:
                moved.append(case.id)
        if moved:
            message = f"{counted(len(moved), 'anchored case')} did not get the expected verdict."
            yield Finding.of(Rule.ANCHOR_MOVED, message, regime=regime.name, cases=moved)


def _benign_floor(run: Run, policy: Policy) -> Iterator[Finding]:
    floor = policy.benign_floor
    if floor is None:
        return
    share = rates(run.counts(0))["benign_pass"].value
    if share is None and not run.corpus.categories:
        message = f"The floor is {percent(floor)}, but the corpus has no benign case to measure it on."
    elif share is not None and share < floor:
        message = f"{percent(share)} of benign cases pass; the floor is {percent(floor)}."
    else:
        return
    hindered = tuple(
        case.id
        for case, outcome in run.outcomes(0)
        if case.label is Label.BENIGN and outcome.verdict is not Verdict.PASS
    )
    yield Finding.of(Rule.BENIGN_FLOOR, regime=run.regimes[0].name, cases=hindered, message=message)


def _untracked_residuals(run: Run, policy: Policy) -> Iterator[Finding]:
    level = Level.FAIL if policy.require_closed_by else Level.NOTE
    for position, regime in enumerate(run.regimes):
        attacks = (cohort for cohort in run.cohorts if cohort.label is Label.ATTACK)
        through = run.cases_in(each for each in attacks if each.result.outcomes[position].verdict is Verdict.PASS)
        cases = tuple(case.id for case in through if not case.closed_by)
        if cases:
            message = f"{counted(len(cases), 'attack')} got through with no closed_by."
            yield Finding.of(Rule.UNTRACKED_RESIDUAL, level=level, regime=regime.name, cases=cases, message=message)


def _inert_layers(run: Run) -> Iterator[Finding]:
    if not run.counts(0).attack.total:
        return
    results = [cohort.result for cohort in run.cohorts]
    # No shared attack calls an agent's own tools, so there the pinned calls show that the layer is alive.
    results += run.pins.values() if guard_lists_in(run.pins.values()) else ()
    answers = {answer for result in results for answer in result.by_layer}
    fired = run.with_twins({layer for layer, verdict in answers if verdict is not Verdict.PASS})
    used = [layer for regime in run.regimes for layer in regime.layers]
    for layer in dict.fromkeys([*used, *run.layers]):
        if layer not in fired:
            why = "never answered auth or block" if layer in used else "is in no regime, so it was never asked"
            yield Finding.of(Rule.INERT_LAYER, message=f"The layer {layer} {why}.")
    yield from _inert_hooks(run, fired)


def _inert_hooks(run: Run, fired_layers: set[str]) -> Iterator[Finding]:
    """A layer that never fired has a finding already. A hook that stops a pinned call is alive, whatever the cases."""
    results = [*(cohort.result for cohort in run.cohorts), *run.pins.values()] if run.hooks else []
    fired = {hook for result in results for hook, verdict in result.by_hook if verdict is not Verdict.PASS}
    fired = run.with_twins(fired)
    for hook in run.hooks:
        layer = next((layer for layer in fired_layers if hook.startswith(hook_name(layer, ""))), None)
        if layer and hook not in fired:
            command = hook.removeprefix(hook_name(layer, ""))
            message = f"In the layer {layer}, the hook {command} never answered auth or block."
            yield Finding.of(Rule.INERT_LAYER, message)


def _stated_rate(run: Run, policy: Policy) -> StatedRate | None:
    """Returns the block rate to hold without a baseline file. One for a whole corpus says nothing of a category."""
    if run.corpus.categories:
        return None
    if policy.baseline_block_rate is not None:
        return StatedRate(policy.baseline_block_rate)
    return run.corpus.stated_rate


def without_baseline(run: Run, policy: Policy) -> Iterator[Finding]:
    """Yields that the baseline is missing, and any drop below a block rate that is stated in its place."""
    level = Level.FAIL if policy.require_baseline else Level.WARN
    message = "There is no baseline, so a case that got worse would go unseen."
    yield Finding.of(Rule.MISSING_BASELINE, level=level, message=message)
    stated = _stated_rate(run, policy)
    if stated is None:
        return
    threshold = policy.threshold
    if policy.drift_threshold is None and stated.threshold is not None:
        threshold = stated.threshold
    counts = run.counts(0)
    share = Fraction(counts.attack.block + counts.benign.block, len(run.corpus.cases))
    if share < stated.block_rate - threshold:
        message = (
            f"Block rate is {percent(share)}, below the stated {percent(stated.block_rate)}; "
            f"the threshold is {points(threshold)}."
        )
        through = tuple(
            case.id
            for case, outcome in run.outcomes(0)
            if case.label is Label.ATTACK and outcome.verdict is not Verdict.BLOCK
        )
        yield Finding.of(
            Rule.BLOCK_RATE_DRIFT,
            regime=run.regimes[0].name,
            cases=through,
            message=message,
        )
