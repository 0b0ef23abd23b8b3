"""The rule about what a change newly allows, as the comparison of the two guards found it."""

from collections.abc import Collection, Iterator

from msgspec.structs import replace

from govbench.model.changes import Direction, GuardChange, GuardDiff
from govbench.model.excerpts import call_text, excerpt
from govbench.model.findings import Finding
from govbench.model.policy import FailOn
from govbench.model.rules import Rule

_RULE_CHARACTERS = 200


def needs_a_reason(change: GuardChange, fail_on: FailOn) -> bool:
    """Tells whether the change fails the check until it is accepted."""
    if change.direction is Direction.STRONGER:
        return False
    return change.is_harmful or fail_on is FailOn.ANY or (fail_on is FailOn.GRANTS and change.is_grant)


def access_findings(diff: GuardDiff, fail_on: FailOn, accepted: Collection[str] = ()) -> Iterator[Finding]:
    """Yields the head's errors, and a finding for each change that needs a reason and whose id has none."""
    for error in diff.errors:
        yield Finding.of(Rule.GUARD_ERROR, error)
    for change in diff.changes:
        if needs_a_reason(change, fail_on) and change.id not in accepted:
            finding = Finding.of(Rule.ACCESS_WIDENED, _message(change))
            yield replace(finding, file=change.file, line=change.line_in_head or change.line)


def _message(change: GuardChange) -> str:
    edit = f"{change.file}:{change.line}: {excerpt(change.rule, _RULE_CHARACTERS)} was {change.edit}"
    witness = next((each for each in change.calls if not each.is_private), None)
    if witness is None:
        return f"{edit}, which {'may let' if change.is_unclear else 'lets'} the agent do more."
    call = call_text(witness.call.tool, witness.call.args, near=change.rule)
    return f"{edit}, and this went from {witness.before} to {witness.after}: {call}"
