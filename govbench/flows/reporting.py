"""An evaluation as a Report, whose paths are relative to the repository."""

import os
from collections.abc import Collection
from functools import cache
from pathlib import Path

from msgspec import UNSET
from msgspec.structs import replace

from govbench.corpus.load import GIVEN_CASES
from govbench.corpus.sources import BUILTIN
from govbench.gate.evaluate import Evaluation
from govbench.gate.rules.snapshot import unseen_rules
from govbench.gate.widening import AccessCheck
from govbench.model.cases import Case
from govbench.model.changes import Direction, RuleEdit
from govbench.model.escape import plain
from govbench.model.findings import Finding
from govbench.model.rules import Rule
from govbench.report.build import build_report
from govbench.report.case_results import Details, PinOrigins
from govbench.report.changes import with_changes
from govbench.report.document import BaseResult, Report
from govbench.scoring.attribution import timings
from govbench.settings.values import Settings
from govbench.system.git import repository_root
from govbench.system.host import Host


def report_on(evaluation: Evaluation, settings: Settings, host: Host, only_news: bool = False) -> Report:
    """Returns the Report that every output is made from, or with `only_news` just enough for the text's opening."""
    root = repository_root(Path.cwd()) or host.workspace or Path.cwd()

    @cache
    def locate(file: str) -> str | None:
        return None if file.startswith((BUILTIN, GIVEN_CASES)) else os.path.relpath(file, root)

    origins = PinOrigins({}, (), ())
    if evaluation.pins and evaluation.pins.weaker:
        # Imported here, so that a run in which every pin holds loads no parser.
        from govbench.flows.causes import explain_pins

        own_cases = [case for case in evaluation.run.corpus.cases if not _is_built_in(case)]
        origins = explain_pins(evaluation, evaluation.pins, own_cases, settings, host, root)
        evaluation = _without_new_rules(evaluation, origins.to_blame)
    if evaluation.access:
        evaluation = _without_new_rules(evaluation, _keys_of_changed_rules(evaluation, settings.folder, root))
    details = Details(locate, _is_built_in, origins, with_payloads=settings.show_reasons, only_news=only_news)
    report = build_report(evaluation, settings.command_line, os.path.relpath(settings.baseline, root), details)
    report = replace(report, findings=[_placed(finding, settings.folder, root) for finding in report.findings])
    if evaluation.access:
        report = with_comparison(report, evaluation.access, with_payloads=settings.show_reasons)
    if not settings.timings:
        return report
    run = evaluation.run
    return replace(report, timings=timings(run.corpus.cases, run.replay.results))


def with_comparison(report: Report, access: AccessCheck, with_payloads: bool) -> Report:
    """Returns the report with what the comparison found, and how the comparison itself was loosened."""
    diff = access.diff
    base = report.base or BaseResult(ref=plain(diff.ref), commit=diff.sha, acceptances=[], unaccepted=[])
    base = replace(
        base, acceptances=[*base.acceptances, *access.acceptances], unaccepted=[*base.unaccepted, *access.unaccepted]
    )
    report = replace(report, base=base)
    return with_changes(report, diff, access.fail_on, reasons=access.reasons, with_payloads=with_payloads)


def guard_erred(report: Report) -> bool:
    """Tells whether the guard left any call unanswered, even within the error budget."""
    return any(finding.rule is Rule.GUARD_ERROR for finding in report.findings)


def _keys_of_changed_rules(evaluation: Evaluation, folder: Path, root: Path) -> set[str]:
    """Returns the new rules that the comparison tells of. A stricter one that was added is still worth pinning."""
    changes = evaluation.access.diff.changes if evaluation.access else ()
    told = [each for each in changes if each.direction is Direction.WEAKER or each.edit is RuleEdit.EDITED]
    places = {(root / each.file, each.line) for each in told}
    return {
        rule.key
        for rule in evaluation.run.new_rules
        if (Path(os.path.abspath(folder / rule.file)), rule.line) in places
    }


def _without_new_rules(evaluation: Evaluation, keys: Collection[str]) -> Evaluation:
    """An edited rule has a new key, but it has been told of as weaker, and is no news to the snapshot."""
    others = [rule for rule in evaluation.run.new_rules if rule.key not in keys]
    findings = [finding for finding in evaluation.findings if finding.rule is not Rule.SNAPSHOT_STALE]
    return replace(
        evaluation, run=replace(evaluation.run, new_rules=others), findings=[*findings, *unseen_rules(others)]
    )


def _is_built_in(case: Case) -> bool:
    return case.file.startswith(BUILTIN)


def _placed(finding: Finding, folder: Path, root: Path) -> Finding:
    """Gives a source file its path from the repository's root. A file of an installed package has none."""
    # The comparison's paths are from the root already, and may name a file that only the base has.
    if not finding.file or finding.rule is Rule.ACCESS_WIDENED:
        return finding
    if not os.path.isfile(folder / finding.file):
        return replace(finding, file=UNSET, line=UNSET)
    return replace(finding, file=os.path.relpath(folder / finding.file, root))
