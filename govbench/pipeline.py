"""The flow: settings -> corpus -> replay -> scoring -> gate -> Report."""

import os
from collections.abc import Sequence

from msgspec import Struct

from govbench.corpus.load import load_corpus
from govbench.corpus.selection import check_anchors, select_categories
from govbench.corpus.sources import find_files
from govbench.errors import GovbenchError
from govbench.gate.comparison import Comparison, compare
from govbench.gate.judge import judge
from govbench.gate.recording import as_baseline, review
from govbench.gate.run import Run
from govbench.model.baseline import Acceptance, Loosening
from govbench.model.findings import Rule
from govbench.replay.groups import line_up
from govbench.replay.host import Host
from govbench.replay.passes import replay
from govbench.report.build import build_report
from govbench.report.document import Report
from govbench.settings.values import Settings
from govbench.store.atomic import write_atomically
from govbench.store.baseline import baseline_digest, encode_baseline, read_baseline


class Recording(Struct, frozen=True):
    """What came of an attempt to record a baseline."""

    report: Report
    """The run, against the baseline as it was before."""
    written: bool = False
    guard_erred: bool = False
    obstacles: Sequence[str] = ()
    loosenings: Sequence[Loosening] = ()


def check(settings: Settings, host: Host) -> Report:
    """Measures the guard and judges it."""
    run, comparison = _measure(settings, host, baseline_may_be_absent=settings.baseline_is_default)
    return _report(run, comparison, settings)


def record(settings: Settings, host: Host, reason: str | None) -> Recording:
    """Measures the guard and, unless something stands against that, makes the result the baseline."""
    run, comparison = _measure(settings, host, baseline_may_be_absent=True)
    report = _report(run, comparison, settings)
    if any(finding.rule is Rule.GUARD_ERROR for finding in report.findings):
        return Recording(report, guard_erred=True)
    found = review(run, comparison)
    if found.obstacles or (found.loosenings and reason is None):
        return Recording(report, obstacles=found.obstacles, loosenings=found.loosenings)
    previous = comparison.baseline if comparison else None
    acceptances = list(previous.acceptances if previous else ())
    if found.loosenings and reason is not None:
        acceptances.append(Acceptance(reason, baseline_digest(previous), tuple(found.loosenings)))
    write_atomically(settings.baseline, encode_baseline(as_baseline(run, acceptances)))
    return Recording(report, written=True, loosenings=found.loosenings)


def _measure(settings: Settings, host: Host, baseline_may_be_absent: bool) -> tuple[Run, Comparison | None]:
    # Every input is read before a guard starts, so that nothing a guard does can change what it is judged by.
    files = [file for spec, folder in settings.corpus for file in find_files(spec, folder)]
    whole = load_corpus(files, settings.cases)
    corpus = select_categories(whole, settings.categories)
    lineup = line_up(settings, whole.cases, host)
    check_anchors(corpus, settings.regimes)
    baseline = read_baseline(settings.baseline) if os.path.lexists(settings.baseline) else None
    if baseline is None and not baseline_may_be_absent:
        raise GovbenchError(
            f"{settings.baseline}: there is no baseline here. Check the path, or record one: {settings.record_command}"
        )
    layers = [layer.name for layer in settings.layers]
    run = Run(
        corpus, settings.regimes, replay(corpus.cases, lineup, settings, host), layers, lineup.hooks, lineup.notices
    )
    return run, compare(run, baseline) if baseline else None


def _report(run: Run, comparison: Comparison | None, settings: Settings) -> Report:
    findings = judge(run, comparison, settings.policy)
    return build_report(run, comparison, findings, settings.policy, settings.record_command)
