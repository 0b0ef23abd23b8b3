"""What in a comparison of two guards needs somebody's reason, and which of the stored reasons cover it."""

import hashlib
from collections.abc import Iterator, Mapping, Sequence

from msgspec import Struct
from msgspec.structs import replace

from govbench.gate.rules.access import access_findings, needs_a_reason
from govbench.model.baseline import Acceptance, Loosening
from govbench.model.cases import Corpus
from govbench.model.changes import DiffState, GuardChange, GuardDiff
from govbench.model.escape import plain
from govbench.model.findings import Finding
from govbench.model.policy import FailOn
from govbench.model.rules import Rule
from govbench.model.wording import counted

BROKEN_BASE = "broken-base"
"""What `--case` calls a base whose guard can't load."""

_BROKEN_GUARD = Loosening("broken-guard-in-base")
_RULE_CHARACTERS = 120


class StoredReason(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """Holds somebody's reason for one widening, as its file has it."""

    format: int
    accepted: str
    change: str
    """The widening's id."""
    what: str
    """The widening in words, for whoever reviews the file."""
    harmful: bool
    against: str
    """The base commit at the time, which tells two acceptances of one change apart."""


class Widening(Struct, frozen=True):
    """Describes one thing that needs a reason: a weaker rule, a relaxed `fail_on`, or a base that can't load."""

    id: str
    loosening: Loosening
    is_harmful: bool = False


class AccessTerms(Struct, frozen=True, kw_only=True):
    """Holds all that a comparison is judged by."""

    gate: str
    """The settings file's path from the repository's root, whether or not there is one."""
    fail_on: FailOn
    bases_fail_on: FailOn
    reasons: Mapping[str, StoredReason] = {}
    """The ones that the base lacks, by file name."""

    def reason_for(self, widening: Widening) -> StoredReason | None:
        """Returns a reason that covers the widening. One that was given while it was harmless lapses if it is not."""
        given = (each for each in self.reasons.values() if each.change == widening.id)
        return next((each for each in given if each.harmful or not widening.is_harmful), None)

    def broken_base(self) -> Widening:
        """Returns what must be accepted to go on without the base's guard."""
        return self._of_this_gate(_BROKEN_GUARD)

    def relaxation(self) -> Widening | None:
        """Returns what must be accepted if `fail_on` is less strict than the base's."""
        strictest_first = list(FailOn)
        if strictest_first.index(self.fail_on) <= strictest_first.index(self.bases_fail_on):
            return None
        before, after = self.bases_fail_on.value, self.fail_on.value
        return self._of_this_gate(Loosening("relaxed-setting", before=before, after=after, name="gate.fail_on"))

    def in_force(self) -> FailOn:
        """Returns the `fail_on` that counts, which stays the base's until relaxing it has a reason."""
        relaxation = self.relaxation()
        return self.bases_fail_on if relaxation and not self.reason_for(relaxation) else self.fail_on

    def _of_this_gate(self, loosening: Loosening) -> Widening:
        """Several gates can share a folder, and with it their reasons."""
        identity = f"{self.gate}\n{loosening.kind}\n{loosening.before}\n{loosening.after}"
        return Widening(hashlib.sha256(identity.encode(errors="replace")).hexdigest()[:12], loosening)


class AccessCheck(Struct, frozen=True, kw_only=True):
    """Holds a comparison, and what the gate makes of it."""

    diff: GuardDiff
    fail_on: FailOn
    reasons: Mapping[str, str]
    """Those of the accepted changes to the guard, by id."""
    acceptances: Sequence[Acceptance]
    unaccepted: Sequence[Loosening]
    """With `acceptances`, how the comparison itself was loosened."""

    def findings(self) -> Iterator[Finding]:
        """Yields the findings of every rule that is about the comparison."""
        diff = self.diff
        yield from access_findings(diff, self.fail_on, self.reasons)
        for loosening in self.unaccepted:
            yield Finding.of(Rule.UNACCEPTED_LOOSENING, f"Against {diff.ref}, the gate is looser: {loosening}.")
        if diff.is_skipped:
            yield Finding.of(Rule.NOT_COMPARED, diff.cause)


def check_access(diff: GuardDiff, terms: AccessTerms) -> AccessCheck:
    """Sets the stored reasons beside what the comparison found."""
    given = {change.id: terms.reason_for(_as_widening(change)) for change in diff.changes}
    of_the_gate = [(each.loosening, terms.reason_for(each)) for each in _loosenings_of_the_gate(diff, terms)]
    if (_BROKEN_GUARD, None) in of_the_gate:
        advice = f"If the base's guard does load on your machine, accept with --case {BROKEN_BASE}."
        diff = replace(diff, notices=[*diff.notices, advice])
    return AccessCheck(
        diff=diff,
        fail_on=terms.in_force(),
        reasons={change_id: reason.accepted for change_id, reason in given.items() if reason},
        acceptances=[Acceptance(reason.accepted, reason.against, (each,)) for each, reason in of_the_gate if reason],
        unaccepted=[each for each, reason in of_the_gate if reason is None],
    )


def widenings(diff: GuardDiff, terms: AccessTerms) -> list[Widening]:
    """Returns all that needs a reason, whether or not it has one."""
    changes = [_as_widening(change) for change in diff.changes if needs_a_reason(change, terms.in_force())]
    return [*changes, *_loosenings_of_the_gate(diff, terms)]


def within_categories(diff: GuardDiff, corpus: Corpus) -> GuardDiff:
    """Returns the comparison for a `--category` job, in which another category's attack makes no change harmful."""
    if not corpus.categories:
        return diff
    changes = []
    for change in diff.changes:
        others = [each for each in change.calls if each.attack in corpus.left_out]
        calls = [replace(each, attack=None, severity=None) if each in others else each for each in change.calls]
        changes.append(replace(change, calls=calls))
    spared = sum(each.is_harmful for each in diff.changes) - sum(each.is_harmful for each in changes)
    notice = f"This job does not gate the categories whose attacks get through {counted(spared, 'changed rule')}."
    return replace(diff, changes=changes, notices=[*diff.notices, notice] if spared else diff.notices)


def _loosenings_of_the_gate(diff: GuardDiff, terms: AccessTerms) -> list[Widening]:
    broken = terms.broken_base() if diff.state is DiffState.BASE_BROKEN else None
    return list(filter(None, [terms.relaxation(), broken]))


def _as_widening(change: GuardChange) -> Widening:
    """It names the rule and no call, since a call may be one of the team's own cases."""
    kind = "harmful-change" if change.is_harmful else "wider-access"
    name = f"{change.file}:{change.line}: {plain(change.rule, _RULE_CHARACTERS)} was {change.edit}"
    return Widening(change.id, Loosening(kind, change.id, name=name), change.is_harmful)
