"""The flow of `govbench baseline`: measure the guard and, unless something stands against it, record the result."""

import os
from collections.abc import Callable, Sequence

from msgspec import Struct

from govbench.errors import GovbenchError
from govbench.flows.references import (
    evaluate_run,
    has_baseline_in_same_place,
    read_own_baseline,
    with_target_notices,
)
from govbench.flows.reporting import guard_erred, report_on
from govbench.flows.subject import measure
from govbench.gate.comparison import Comparison, compare
from govbench.gate.evaluate import References
from govbench.gate.loosening import losses_on_new_cases, relaxed_settings
from govbench.gate.recording import accept, as_baseline, can_be_withheld, review, split_by_case, with_old_records
from govbench.gate.run import Run
from govbench.gate.tampering import DELETED_BASELINE, DELETED_SNAPSHOT, new_acceptances
from govbench.model.baseline import Baseline, Loosening
from govbench.model.target import TargetBranch
from govbench.report.document import Report
from govbench.settings.values import Settings
from govbench.store.baseline import baseline_digest, encode_baseline
from govbench.store.ownership import could_be_damaged_copy
from govbench.store.versions import LaterFormatError
from govbench.system.atomic import write_atomically
from govbench.system.host import Host


class Recording(Struct, frozen=True):
    """Says what came of an attempt to record a baseline."""

    report: Report
    """The run, against the baseline as it was before."""
    written: bool = False
    guard_erred: bool = False
    obstacles: Sequence[str] = ()
    loosenings: Sequence[Loosening] = ()
    """The ones that were accepted if it was written, and else the ones that need a reason."""
    withheld: Sequence[Loosening] = ()
    """The ones that `--case` did not name, whose cases keep their old records."""


def record(
    settings: Settings,
    host: Host,
    reason: str | None,
    target: TargetBranch | None = None,
    measure: Callable[[Settings, Host], Run] = measure,
    case_patterns: Sequence[str] = (),
) -> Recording:
    """Makes the guard's verdicts the baseline. Whatever that loosens needs a `reason`.

    With a target branch, it starts again from that branch's baseline, and keeps only this commit's new acceptances.
    With `case_patterns`, the reason covers only those cases.
    """
    had_baseline = os.path.lexists(settings.baseline)
    if target:
        own = _own_baseline_unless_damaged(settings)
        previous = target.baseline
        earlier_acceptances = new_acceptances(own, target)
    else:
        own = previous = read_own_baseline(settings)
        earlier_acceptances = []

    run = with_target_notices(measure(settings, host), target)
    evaluation = evaluate_run(run, References(baseline=previous), settings.policy)
    report = report_on(evaluation, settings, host)
    if guard_erred(report):
        return Recording(report, guard_erred=True)

    reviewed = review(run, evaluation.comparison)
    changes = list(reviewed.loosenings)
    if target:
        changes += _loosenings_against_target(run, own, evaluation.comparison, target, settings)
    if reason is not None and not had_baseline and has_baseline_in_same_place(target):
        changes.append(DELETED_BASELINE)
    changes, others = split_by_case(changes, case_patterns) if case_patterns else (changes, [])
    added, unaccepted = accept(changes, reason, earlier_acceptances, baseline_digest(previous))
    still_needed, withheld = accept(others, None, earlier_acceptances, baseline_digest(previous))
    added = [*still_needed, *added]
    unaccepted += [change for change in withheld if not can_be_withheld(change)]
    if reviewed.obstacles or unaccepted:
        return Recording(report, obstacles=reviewed.obstacles, loosenings=unaccepted)

    inherited = previous.acceptances if previous else ()
    # A baseline whose deletion is accepted starts afresh, and remembers no batches or former categories.
    was_deleted = any(DELETED_BASELINE in each.changes for each in added)
    baseline = as_baseline(run, [*inherited, *added], None if was_deleted else evaluation.comparison)
    if withheld:
        comparisons = [compare(run, each) for each in (previous, own) if each]
        baseline = with_old_records(baseline, withheld, [*changes, *(set(others) - set(withheld))], comparisons)
    write_atomically(settings.baseline, encode_baseline(baseline))
    return Recording(report, written=True, loosenings=changes, withheld=withheld)


def _own_baseline_unless_damaged(settings: Settings) -> Baseline | None:
    """Starting again from the target branch is how a baseline with conflict markers is mended."""
    try:
        return read_own_baseline(settings)
    except LaterFormatError:
        raise
    except GovbenchError:
        if could_be_damaged_copy(settings.baseline):
            return None
        raise GovbenchError(
            f"{settings.baseline}: does not look like a baseline, so it is left alone. Check the path, or remove it."
        ) from None


def _loosenings_against_target(
    run: Run, own: Baseline | None, against_target: Comparison | None, target: TargetBranch, settings: Settings
) -> list[Loosening]:
    changes = relaxed_settings(settings.policy, target, has_baseline=True)
    if own:
        changes += losses_on_new_cases(compare(run, own), against_target)
    if target.snapshot and not os.path.lexists(settings.snapshot):
        changes.append(DELETED_SNAPSHOT)
    return changes
