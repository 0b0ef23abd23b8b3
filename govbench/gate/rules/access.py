"""The rule about what a change newly allows, as the comparison of the two guards found it."""

from collections.abc import Collection, Iterator

from msgspec.structs import replace

from govbench.model.changes import Direction, GuardChange, GuardDiff
from govbench.model.findings import Finding
from govbench.model.policy import FailOn
from govbench.model.rules import Rule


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
            message = f"{change.file}:{change.line}: {change.rule} was {change.edit}, and the agent may now do more."
            yield replace(Finding.of(Rule.ACCESS_WIDENED, message), file=change.file, line=change.line)
