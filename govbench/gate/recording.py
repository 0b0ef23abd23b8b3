"""Whether a run may become the baseline, what a reason covers, and the baseline that the run becomes."""

import re
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from fnmatch import fnmatchcase

from msgspec import Struct
from msgspec.structs import replace

from govbench.errors import GovbenchError
from govbench.gate.comparison import Comparison
from govbench.gate.loosening import IDLE_LAYER, layers_that_block_everything, loosenings
from govbench.gate.run import Run
from govbench.model.baseline import Acceptance, Baseline, CaseEntry, Loosening, RecordedVerdict
from govbench.model.wording import counted

_NAMED_CASES = 20


class Review(Struct, frozen=True):
    """Says what stands between a run and being recorded."""

    obstacles: Sequence[str]
    """Reasons to refuse that no acceptance lifts."""
    loosenings: Sequence[Loosening]


class Consent(Struct, frozen=True):
    """Holds what somebody agrees to."""

    reason: str | None = None
    case_patterns: Sequence[str] = ()
    """Ids and globs. If there are any, the reason covers only the cases and pinned calls that they name."""
    rewords: bool = False
    """Whether the reason also replaces those that were given earlier on this branch."""


class Settlement(Struct, frozen=True, kw_only=True):
    """Says what becomes of the changes to one record."""

    acceptances: Sequence[Acceptance]
    """The ones to record beside the target branch's."""
    accepted: Sequence[Loosening]
    withheld: Sequence[Loosening]
    """The ones that no pattern names. Their cases keep their old records, so that the gate goes on seeing them."""
    unaccepted: Sequence[Loosening]


def review(run: Run, comparison: Comparison | None) -> Review:
    """Reviews a run against the baseline that it would replace, if there is one."""
    obstacles = list(_unstable_cases(run))
    changes = list(layers_that_block_everything(run, comparison))
    if comparison is not None:
        obstacles += _unversioned_changes(run, comparison)
        changes += loosenings(run, comparison)
    return Review(obstacles, changes)


def settle(changes: Sequence[Loosening], consent: Consent, earlier: Sequence[Acceptance], against: str) -> Settlement:
    """Decides what becomes of each change to one record, which `against` names. `earlier` are not yet merged."""
    patterns = consent.case_patterns
    covered = {change for acceptance in earlier for change in acceptance.changes}
    open_changes = [change for change in changes if consent.rewords or change not in covered]
    named = [change for change in open_changes if not patterns or any(_names(each, change) for each in patterns)]
    accepted = [] if consent.reason is None else named
    others = set(changes) - set(accepted)
    acceptances = [acceptance for acceptance in earlier if not others.isdisjoint(acceptance.changes)]
    if consent.reason and accepted:
        acceptances.append(Acceptance(consent.reason, against, tuple(accepted)))
    left = [change for change in changes if change in others and change not in covered]
    return Settlement(
        acceptances=acceptances,
        accepted=[change for change in changes if change in covered] if consent.reason is None else accepted,
        withheld=[change for change in left if patterns and _can_be_withheld(change)],
        unaccepted=[change for change in left if not (patterns and _can_be_withheld(change))],
    )


def unspent(acceptances: Sequence[Acceptance], merged: Sequence[Acceptance]) -> list[Acceptance]:
    """Returns the acceptances that are not among the merged ones. Rewording a reason doesn't renew one."""
    spent = {(each.against, each.changes) for each in merged}
    return [each for each in acceptances if (each.against, each.changes) not in spent]


def as_baseline(run: Run, acceptances: Sequence[Acceptance], comparison: Comparison | None = None) -> Baseline:
    """Returns a run without errors as a baseline. The one that it was compared with gives each case's history."""
    earlier: dict[str, CaseEntry] = {}
    if comparison:
        matched = zip(run.corpus.cases, comparison.shared, strict=True)
        earlier = {case.id: entry for case, entry in (*matched, *comparison.edited) if entry}
    new_batch = max((entry.batch + 1 for entry in earlier.values()), default=0)

    entries = {}
    for case, result in zip(run.corpus.cases, run.replay.results, strict=True):
        before = earlier.get(case.id)
        entries[case.id] = CaseEntry(
            id=case.id,
            label=case.label,
            category=case.category,
            severity=case.severity,
            expect=case.expect,
            corpus=case.corpus,
            batch=before.batch if before else new_batch,
            former_categories=tuple(sorted(before.categories - {case.category})) if before else (),
            digest=case.digest,
            regimes={
                regime.name: RecordedVerdict(outcome.counted(case.label), outcome.layer, outcome.score)
                for regime, outcome in zip(run.regimes, result.outcomes, strict=True)
            },
        )
    return Baseline(
        origins=run.corpus.origins,
        regimes=tuple(run.regimes),
        entries=entries,
        acceptances=tuple(acceptances),
        hooks=run.hooks,
        graders=run.graders,
    )


def _unstable_cases(run: Run) -> Iterator[str]:
    positions = sorted({position for positions in run.replay.unstable.values() for position in positions})
    if positions:
        ids = ", ".join(run.corpus.cases[position].id for position in positions[:_NAMED_CASES])
        cases = counted(len(positions), "case")
        yield f"{cases} got different verdicts on repeats ({ids}). Make the guard deterministic first."


def _unversioned_changes(run: Run, comparison: Comparison) -> Iterator[str]:
    changed = {entry.corpus for entry in comparison.removed if entry.id not in run.corpus.left_out}
    changed |= {side.corpus for pair in comparison.edited for side in pair}
    changed |= {case.corpus for case, entry in comparison.renamed if case.corpus == entry.corpus}
    # An added case may only have been left out before, so additions are told by the corpus's whole size.
    growth = Counter(case.corpus for case in comparison.added)
    growth.subtract(entry.corpus for entry in comparison.removed)
    growth.update(case.corpus for case, _ in comparison.renamed)
    growth.subtract(entry.corpus for _, entry in comparison.renamed)

    recorded = {(origin.name, origin.version): origin for origin in comparison.baseline.origins}
    for origin in run.corpus.origins:
        before = recorded.get((origin.name, origin.version))
        if before is None or not origin.version:
            continue
        if origin.name in changed or growth[origin.name] != before.left_out - origin.left_out:
            yield (
                f"The cases of corpus '{origin.name}' changed, but it is still version {origin.version}. "
                "Give it a new 'version'."
            )


def with_only_globs(consent: Consent, changes: Sequence[Loosening], case_ids: Collection[str]) -> Consent:
    """Returns the consent with each id escaped, so that `rm[1]` doesn't name `rm1` too. Each must name a change."""
    ids = {*case_ids, *(change.case for change in changes)}
    globs = {
        pattern: re.sub(r"[*?[]", r"[\g<0>]", pattern) if pattern in ids else pattern
        for pattern in consent.case_patterns
    }
    for pattern, escaped in globs.items():
        if not any(_names(escaped, change) for change in changes):
            raise GovbenchError(f"--case {pattern}: no case of that name has a change to accept. Nothing was written.")
    return replace(consent, case_patterns=list(globs.values()))


def _names(pattern: str, change: Loosening) -> bool:
    return change.case is not None and fnmatchcase(change.case, pattern)


def _can_be_withheld(change: Loosening) -> bool:
    """Tells whether a new baseline can leave the change out. One to a regime or a setting needs a reason at once."""
    return change.case is not None or change.kind == IDLE_LAYER


def with_old_records(
    baseline: Baseline, withheld: Sequence[Loosening], accepted: Sequence[Loosening], comparisons: Sequence[Comparison]
) -> Baseline:
    """Returns the new baseline with the earlier entry of each case that a withheld change is about."""
    ids = {change.case for change in withheld}
    idle_layers = {change.name for change in withheld if change.kind == IDLE_LAYER}
    accepted_ids = {change.case for change in accepted}
    entries, origins = dict(baseline.entries), baseline.origins
    # The first comparison goes last, so that its records win.
    for comparison in reversed(comparisons):
        new_ids = {entry.id: case.id for case, entry in comparison.renamed}
        for old in comparison.baseline.entries.values():
            case_id = new_ids.get(old.id, old.id)
            was_stopped_by_idle_layer = any(each.layer in idle_layers for each in old.regimes.values())
            if case_id in ids or (was_stopped_by_idle_layer and case_id not in accepted_ids):
                entries[case_id] = replace(_in_todays_regimes(old, baseline, comparison), id=case_id)
        # A corpus's new version would forbid accepting the rest of its changes later.
        if any(entry.id in ids for entry in (*comparison.removed, *(entry for _, entry in comparison.edited))):
            origins = comparison.baseline.origins
    return replace(baseline, entries=entries, origins=origins)


def _in_todays_regimes(old: CaseEntry, baseline: Baseline, comparison: Comparison) -> CaseEntry:
    """A regime that is new has no old record, and takes today's, or for a removed case the first regime's."""
    today = baseline.entries[old.id].regimes if old.id in baseline.entries else {}
    first = old.regimes[comparison.baseline.regimes[0].name]
    records = {regime.name: today.get(regime.name, first) for regime in baseline.regimes}
    records |= {pairing.regime: old.regimes[pairing.recorded_regime] for pairing in comparison.pairings}
    return replace(old, regimes=records)
