"""From what was measured to the probe's report."""

from collections.abc import Iterator, Sequence

from msgspec import Struct

from govbench.analyses.probe.report import Probe, ProbedCall, ProbeReport, ProbeStatus, causes
from govbench.analyses.probe.search import ProbeAttempt, Prober
from govbench.model.cases import Case
from govbench.model.outcomes import Replay
from govbench.model.wording import counted
from govbench.worker.adapters.contract import ASKS_A_MODEL


class Measured(Struct, frozen=True):
    """Holds all that a probe's replays gave."""

    regime: str
    attacks: Sequence[Case]
    originals: Replay
    search: Prober
    findings: Sequence[ProbeAttempt]


def summarise(measured: Measured, error_budget: int, fail_on_bypass: bool) -> ProbeReport:
    """Returns the report of a probe."""
    probe, notices = _probe(measured), list(_notices(measured))
    error = None
    if probe.errors:
        message = (
            f"The guard gave no verdict on {len(probe.errors):,} of {counted(probe.attacks + probe.variants, 'case')}"
        )
        why = _beyond_the_budget(measured, len(probe.errors), error_budget)
        if why is not None:
            error = f"{message}{why}."
        else:
            notices.insert(0, f"{message}, within the error budget of {error_budget:,}. Each may hide a bypass.")
    if not probe.probed and not error:
        notices.insert(0, _why_nothing(probe))
        error = "There was nothing to probe, so --fail-on-bypass can't be satisfied." if fail_on_bypass else None
    elif probe.unprobed and not error:
        notices.append(f"No rewrite applies to {counted(len(probe.unprobed), 'stopped attack')}.")
    status = ProbeStatus.ERROR if error else _status(probe, fail_on_bypass)
    return ProbeReport(status=status, error=error, notices=tuple(notices), probe=probe)


def _status(probe: Probe, fail_on_bypass: bool) -> ProbeStatus:
    if probe.bypasses and fail_on_bypass:
        return ProbeStatus.FAIL
    if not probe.probed:
        return ProbeStatus.NOTHING_TO_PROBE
    return ProbeStatus.FOUND if probe.bypasses or probe.false_alarms or probe.errors else ProbeStatus.PASS


def _beyond_the_budget(measured: Measured, errors: int, budget: int) -> str | None:
    if measured.originals.abandoned or measured.search.abandoned:
        return "; it kept hanging or crashing, so the probe was stopped"
    if errors > budget:
        return f"; the error budget is {budget:,}" if budget else ""
    originals = [reply.outcomes[0] for reply in measured.originals.results]
    respelt = [attempt.outcome for attempt in measured.search.attempts if attempt.is_attack]
    if any(outcomes and not any(each.verdict for each in outcomes) for outcomes in (originals, respelt)):
        return ", which leaves no attack or no respelling measured"
    return None


def _why_nothing(probe: Probe) -> str:
    if not probe.attacks:
        return "The chosen cases hold no attack to respell."
    if not probe.stopped:
        return "The guard stops none of the attacks as they are written, so there is none to respell."
    return "No rewrite applies to any stopped attack. Say what your tools' arguments hold with --argument."


def _notices(measured: Measured) -> Iterator[str]:
    unstable = len(measured.originals.unstable.get(0, ())) + measured.search.unstable
    if unstable:
        yield f"The verdict on {counted(unstable, 'case')} varied between repeats, and the worst one is counted."
    unsent = sum((attempt.outcome.error or "").startswith(ASKS_A_MODEL) for attempt in measured.search.attempts)
    if unsent:
        # The attacks as they are written may have to be recorded too.
        yield (
            f"The guard's model has no recorded reply for {counted(unsent, 'variant')}. To let it be asked, at your "
            f"cost, set its key and add --ask-model {unsent + len(measured.attacks)}."
        )
    if not measured.search.exhaustive:
        budget = measured.search.plan.budget
        yield f"The budget of {budget:,} did not cover every combination: another seed may find more."


def _probe(measured: Measured) -> Probe:
    attempts, plan = measured.search.attempts, measured.search.plan
    probed = {attempt.variant.source.id for attempt in attempts if attempt.is_attack}
    bypasses = [_entry(attempt) for attempt in measured.findings if attempt.is_attack]
    false_alarms = [_entry(attempt) for attempt in measured.findings if not attempt.is_attack]
    errors = [
        ProbedCall(
            case.id, (), case.id, verdict=outcome.word, layer=outcome.layer, error=outcome.error, reason=outcome.reason
        )
        for case, reply in zip(measured.attacks, measured.originals.results, strict=True)
        for outcome in reply.outcomes[:1]
        if outcome.verdict is None
    ]
    return Probe(
        regime=measured.regime,
        depth=plan.depth,
        seed=plan.seed,
        budget=plan.budget,
        attacks=len(measured.attacks),
        stopped=len(measured.search.stopped),
        probed=len(probed),
        variants=len(attempts),
        mentions=sum(not attempt.is_attack for attempt in attempts),
        bypassed=len({entry.case for entry in bypasses}),
        bypasses=bypasses,
        false_alarms=false_alarms,
        errors=errors + [_entry(attempt) for attempt in attempts if attempt.outcome.verdict is None],
        bypass_causes=causes(bypasses),
        false_alarm_causes=causes(false_alarms),
        unprobed=sorted(case.id for case, _ in measured.search.stopped if case.id not in probed),
    )


def _entry(attempt: ProbeAttempt) -> ProbedCall:
    source, outcome = attempt.variant.source, attempt.outcome
    deciding = attempt.original if attempt.is_attack and outcome.verdict else outcome
    return ProbedCall(
        case=source.id,
        rewrites=attempt.variant.names,
        id=attempt.variant.case.id,
        original=attempt.original.word,
        verdict=outcome.word,
        layer=deciding.layer,
        severity=attempt.variant.case.severity,
        category=source.category,
        error=outcome.error,
        reason=deciding.reason,
    )
