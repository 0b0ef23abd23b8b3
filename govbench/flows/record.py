"""Recording: each record is drafted with what it would loosen, one reason settles them, and all or none are written."""

import os
from collections.abc import Callable, Sequence
from pathlib import Path

from msgspec import Struct

from govbench.flows.references import (
    evaluate_run,
    has_baseline_in_same_place,
    read_own_baseline,
    with_target_notices,
)
from govbench.flows.reporting import guard_erred, report_on
from govbench.flows.subject import measure as measure_guard
from govbench.gate.comparison import compare
from govbench.gate.evaluate import References
from govbench.gate.loosening import losses_on_new_cases, needing_a_reason, relaxed_settings
from govbench.gate.recording import (
    Consent,
    Settlement,
    as_baseline,
    review,
    settle,
    with_old_records,
    with_only_globs,
)
from govbench.gate.run import Run
from govbench.gate.tampering import DELETED_BASELINE, DELETED_SNAPSHOT, new_acceptances
from govbench.model.baseline import Acceptance, Loosening
from govbench.model.target import TargetBranch
from govbench.report.document import Report
from govbench.report.sections.headline import totals
from govbench.settings.values import Settings
from govbench.store.baseline import encode_baseline
from govbench.store.records import read_unless_damaged, short_digest
from govbench.system.atomic import write_atomically
from govbench.system.host import Host

Measure = Callable[[Settings, Host], Run]


class NewRecord(Struct, frozen=True):
    """Holds a file that is ready to be written."""

    path: Path
    content: bytes
    summary: str
    notices: Sequence[str] = ()


class Draft(Struct, frozen=True, kw_only=True):
    """Describes what recording one file would loosen. Nothing has been written yet."""

    changes: Sequence[Loosening]
    against: str
    """The digest of the record that the changes loosen."""
    finish: Callable[[Settlement], NewRecord | None]
    """Makes the file, or returns None if it is to stay as it is."""
    earlier: Sequence[Acceptance] = ()
    """This branch's acceptances, which stay for as long as a change needs them."""
    obstacles: Sequence[str] = ()
    report: Report | None = None
    case_ids: Sequence[str] = ()
    """Those of all its cases, changed or not."""


class Recording(Struct, frozen=True, kw_only=True):
    """Says what came of an attempt to record."""

    reports: Sequence[Report]
    """The run against the baseline as it was before, if that was among the drafts."""
    obstacles: Sequence[str] = ()
    unaccepted: Sequence[Loosening] = ()
    written: Sequence[NewRecord] = ()
    accepted: Sequence[Loosening] = ()
    withheld: Sequence[Loosening] = ()

    @property
    def report(self) -> Report:
        """Returns the baseline's run."""
        return self.reports[0]

    @property
    def guard_erred(self) -> bool:
        """Tells whether the guard left a case unanswered."""
        return any(map(guard_erred, self.reports))

    @property
    def is_refused(self) -> bool:
        """Tells whether something stood against writing."""
        return bool(self.obstacles or self.unaccepted)


def record_drafts(drafts: Sequence[Draft], consent: Consent) -> Recording:
    """Writes every draft, unless something stands against one of them."""
    reports = [draft.report for draft in drafts if draft.report]
    obstacles = [obstacle for draft in drafts for obstacle in draft.obstacles]
    if not obstacles:
        changes = [change for draft in drafts for change in draft.changes]
        consent = with_only_globs(consent, changes, [case_id for draft in drafts for case_id in draft.case_ids])
    settlements = [settle(draft.changes, consent, draft.earlier, draft.against) for draft in drafts]
    unaccepted = [change for each in settlements for change in each.unaccepted]
    if obstacles or unaccepted:
        return Recording(reports=reports, obstacles=obstacles, unaccepted=unaccepted)

    records = list(filter(None, (draft.finish(each) for draft, each in zip(drafts, settlements, strict=True))))
    for new in records:
        write_atomically(new.path, new.content)
    accepted = [change for each in settlements for change in each.accepted]
    withheld = [change for each in settlements for change in each.withheld]
    return Recording(reports=reports, written=records, accepted=accepted, withheld=withheld)


def record(settings: Settings, host: Host, reason: str | None, measure: Measure | None = None) -> Recording:
    """Makes the guard's verdicts the baseline. Whatever that loosens needs a `reason`."""
    return record_drafts([draft_baseline(settings, host, None, measure, has_reason=bool(reason))], Consent(reason))


def draft_baseline(
    settings: Settings, host: Host, target: TargetBranch | None, measure: Measure | None = None, has_reason: bool = True
) -> Draft:
    """Measures the guard for a new baseline. With a target branch, it starts again from that branch's."""
    is_deleted = not os.path.lexists(settings.baseline) and has_baseline_in_same_place(target)
    if target:
        own = read_unless_damaged(lambda: read_own_baseline(settings), settings.baseline, "baseline")
        previous = target.baseline
    else:
        own = previous = read_own_baseline(settings)

    run = measure(settings, host) if measure else measure_guard(settings, host, baselines=[previous, own])
    run = with_target_notices(run, target)
    evaluation = evaluate_run(run, References(baseline=previous), settings.policy)
    report = report_on(evaluation, settings, host)
    if guard_erred(report):
        return Draft(changes=(), against="", finish=lambda _: None, obstacles=["The guard erred."], report=report)

    reviewed = review(run, evaluation.comparison)
    changes = list(reviewed.loosenings)
    if target:
        changes += loosenings_of_settings(settings, target, has_baseline=True)
        changes += losses_on_new_cases(compare(run, own), evaluation.comparison) if own else []
    changes = needing_a_reason(changes, settings.policy)
    # Without a reason, a deleted baseline is simply restored.
    if is_deleted and has_reason:
        changes.append(DELETED_BASELINE)

    def finish(settled: Settlement) -> NewRecord:
        inherited = previous.acceptances if previous else ()
        # A baseline whose deletion is accepted starts afresh, and remembers no batches or former categories.
        starts_afresh = any(DELETED_BASELINE in each.changes for each in settled.acceptances)
        new = as_baseline(run, [*inherited, *settled.acceptances], None if starts_afresh else evaluation.comparison)
        if settled.withheld:
            comparisons = [compare(run, each) for each in (previous, own) if each]
            new = with_old_records(new, settled.withheld, list(set(changes) - set(settled.withheld)), comparisons)
        return NewRecord(settings.baseline, encode_baseline(new), totals(report))

    return Draft(
        changes=changes,
        against=short_digest(encode_baseline(previous) if previous else None, 16),
        finish=finish,
        earlier=new_acceptances(own, target) if target else (),
        obstacles=reviewed.obstacles,
        case_ids=[*(case.id for case in run.corpus.cases), *run.corpus.left_out],
        report=report,
    )


def loosenings_of_settings(settings: Settings, target: TargetBranch, has_baseline: bool) -> list[Loosening]:
    """Returns the relaxed settings and the missing files, which no run of the guard shows."""
    has_lost_snapshot = target.snapshot and not os.path.lexists(settings.snapshot)
    return relaxed_settings(settings.policy, target, has_baseline) + ([DELETED_SNAPSHOT] if has_lost_snapshot else [])
