"""The report as SARIF 2.1.0, for code scanning: a result for each weaker rule, and each case that needs attention."""

import hashlib
import re
from collections.abc import Iterator, Sequence
from itertools import islice
from typing import Any
from urllib.parse import quote

from govbench.model.escape import plain
from govbench.model.findings import Finding, Status
from govbench.model.rules import Alerts, Level, Rule
from govbench.model.verdicts import Label
from govbench.report.document import CaseResult, Report, as_json
from govbench.report.sections.headline import describe
from govbench.report.sections.rules import RuleNews, rule_behind, rule_in_one_line, rule_news

_MAX_RESULTS = 25_000
"""GitHub refuses a run with more."""
_LEVELS = {Level.ERROR: "error", Level.FAIL: "error", Level.WARN: "warning"}


def render_sarif(report: Report) -> str:
    """Returns the report as SARIF."""
    results = _results(report)
    kept = list(islice(results, _MAX_RESULTS))
    invocation: dict[str, Any] = {"executionSuccessful": report.status is not Status.ERROR}
    left_out = sum(1 for _ in results)
    if left_out:
        invocation["toolExecutionNotifications"] = [{"message": {"text": f"{left_out} more results are left out."}}]
    rules = [
        {"id": rule, "shortDescription": {"text": f"govbench: {rule.replace('-', ' ')}"}}
        for rule in sorted({result["ruleId"] for result in kept})
    ]
    run = {"tool": {"driver": {"name": "govbench", "rules": rules}}, "invocations": [invocation], "results": kept}
    return as_json({"$schema": "https://json.schemastore.org/sarif-2.1.0.json", "version": "2.1.0", "runs": [run]})


def _results(report: Report) -> Iterator[dict[str, Any]]:
    by_regime = {name: {case.id: case for case in regime.cases} for name, regime in report.regimes.items()}
    weaker = [news for news in rule_news(report) if news.is_weaker and not news.accepted]
    yield from map(_rule_result, weaker)
    seen = set()
    for finding in report.findings:
        if finding.level not in _LEVELS or (weaker and finding.rule.declaration.is_about_a_rule):
            continue
        alerts = finding.rule.declaration.alerts
        tables = [by_regime[finding.regime]] if finding.regime else list(by_regime.values())
        is_one_alert = alerts is not Alerts.ONE_PER_CASE or not finding.cases
        case_ids = [None] if is_one_alert else finding.cases
        for case_id in case_ids:
            rows = [table[case_id] for table in tables if case_id in table]
            case = next((row for row in rows if row.error), rows[0]) if rows else None
            # Nothing that moves with an edit is in it: no line, verdict or figure.
            subject = finding.message if alerts is Alerts.ONE_PER_MESSAGE else case_id
            identity = (finding.rule.value, finding.regime, subject)
            if identity not in seen:
                seen.add(identity)
                result, call = (describe(case), case.call) if case else (None, None)
                text = " ".join(filter(None, [case_id and f"{case_id}:", result, finding.message, call]))
                place = _place(report, finding, case, weaker)
                yield _result(finding.rule, _LEVELS[finding.level], text, place, identity)


def _rule_result(news: RuleNews) -> dict[str, Any]:
    change = news.change
    rule = news.fails_as or Rule.ACCESS_WIDENED
    level, opening = ("error", "") if news.fails_as else ("note", "Now allowed. ")
    identity = (rule.value, change.file, change.setting, change.rule or change.id, change.edit.value)
    return _result(rule, level, opening + rule_in_one_line(news), (change.file, news.line_in_head), identity)


def _result(rule: Rule, level: str, text: str, place: tuple[str, int], identity: object) -> dict[str, Any]:
    file, line = place
    fingerprint = hashlib.sha256(ascii(identity).encode()).hexdigest()
    return {
        "ruleId": rule.value,
        "level": level,
        # In a SARIF message, brackets make a link and braces a placeholder.
        "message": {"text": re.sub(r"[{}]", r"\g<0>\g<0>", re.sub(r"[][\\]", r"\\\g<0>", plain(text, 1000)))},
        "locations": [{"physicalLocation": {"artifactLocation": {"uri": quote(file)}, "region": {"startLine": line}}}],
        "partialFingerprints": {"govbench/v1": fingerprint, "primaryLocationLineHash": f"{fingerprint[:16]}:1"},
    }


def _place(report: Report, finding: Finding, case: CaseResult | None, weaker: Sequence[RuleNews]) -> tuple[str, int]:
    if case and case.file and case.line:
        return case.file, case.line
    if finding.file and finding.line:
        return finding.file, finding.line
    is_about_attacks = finding.rule.declaration.is_about_worse_cases and finding.rule is not Rule.FPR_DRIFT
    blamed = rule_behind(case.id if case else None, weaker) if is_about_attacks else None
    if blamed and (case is None or case.label is Label.ATTACK):
        return blamed.change.file, blamed.line_in_head
    # A comparison alone has no baseline to point at.
    files = report.comparison.files if report.comparison and not report.corpus else []
    return next(iter(files), report.baseline_file), 1
