"""A comparison of two guards, as a part of the Report."""

from collections.abc import Mapping

from msgspec.structs import replace

from govbench.gate.rules.access import needs_a_reason
from govbench.model.changes import GuardChange, GuardDiff, Witness
from govbench.model.escape import plain
from govbench.model.policy import FailOn
from govbench.report.document import ChangedCall, ChangedRule, ComparisonResult, Report


def with_changes(
    report: Report, diff: GuardDiff, fail_on: FailOn, *, reasons: Mapping[str, str], with_payloads: bool
) -> Report:
    """Returns the report with the comparison. `reasons` has those of the accepted changes, by id."""
    comparison = ComparisonResult(
        ref=plain(diff.ref),
        commit=diff.sha,
        state=diff.state,
        cause=diff.cause,
        files=list(diff.files),
        unread=list(diff.unread),
        asked_base=diff.asked_base,
        asked_head=diff.asked_head,
        cut_short=diff.is_cut_short,
    )
    changes = [_changed_rule(change, fail_on, reasons.get(change.id), with_payloads) for change in diff.changes]
    return replace(
        report, comparison=comparison, changes=changes, notices=tuple(dict.fromkeys([*report.notices, *diff.notices]))
    )


def _changed_rule(change: GuardChange, fail_on: FailOn, reason: str | None, with_payloads: bool) -> ChangedRule:
    return ChangedRule(
        id=change.id,
        direction=change.direction,
        harmful=change.is_harmful,
        fails=needs_a_reason(change, fail_on) and reason is None,
        accepted=reason,
        edit=change.edit,
        file=change.file,
        line=change.line,
        line_in_head=change.line_in_head,
        rule=change.rule,
        setting=change.setting,
        before=change.before,
        after=change.after,
        unclear=change.is_unclear,
        sandboxed=change.is_sandboxed,
        calls=[_changed_call(witness, with_payloads) for witness in change.calls],
    )


def _changed_call(witness: Witness, with_payloads: bool) -> ChangedCall:
    return ChangedCall(
        tool=witness.call.tool,
        args=None if witness.is_private and not with_payloads else witness.call.args,
        before=witness.before,
        after=witness.after,
        regime=witness.regime,
        attack=witness.attack,
        severity=witness.severity,
        agent_asks=witness.agent_asks,
    )
