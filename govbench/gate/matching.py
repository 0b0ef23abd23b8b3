"""Which entry of a baseline records which case of a run."""

from collections import defaultdict
from collections.abc import Sequence

from msgspec import Struct

from govbench.model.baseline import Baseline, CaseEntry
from govbench.model.cases import Case, Corpus


class Matching(Struct, frozen=True, kw_only=True):
    """Sets a run's cases beside a baseline's entries."""

    shared: Sequence[CaseEntry | None]
    """For each case, the entry that records the same call with the same label, if there is one."""
    added: Sequence[Case]
    removed: Sequence[CaseEntry]
    edited: Sequence[tuple[Case, CaseEntry]]
    """The same id with another label or other steps, so the old verdict says nothing."""
    renamed: Sequence[tuple[Case, CaseEntry]]
    """The same call under another id. These are shared too."""
    refiled: Sequence[tuple[Case, CaseEntry]]
    """The same call with another category, severity or anchor. These are shared too."""


def match_cases(corpus: Corpus, baseline: Baseline) -> Matching:
    """Matches cases by id and content, then the rest by content alone, and then the rest by id alone."""
    shared: list[CaseEntry | None] = []
    unmatched = []
    refiled = []
    for position, case in enumerate(corpus.cases):
        entry = baseline.entries.get(case.id)
        if entry is not None and entry.digest == case.digest and entry.label is case.label:
            shared.append(entry)
            if _is_refiled(case, entry):
                refiled.append((case, entry))
        else:
            shared.append(None)
            unmatched.append(position)

    spare = _spare_entries(baseline, shared)
    # A case that the settings leave out still has its own entry.
    by_content = defaultdict(list)
    for entry in reversed(spare.values()):
        if entry.id not in corpus.left_out:
            by_content[entry.label, entry.digest].append(entry)
    renamed = []
    for position in unmatched:
        case = corpus.cases[position]
        if by_content[case.label, case.digest]:
            entry = shared[position] = spare.pop(by_content[case.label, case.digest].pop().id)
            renamed.append((case, entry))
    refiled += [(case, entry) for case, entry in renamed if _is_refiled(case, entry)]

    rest = [corpus.cases[position] for position in unmatched if shared[position] is None]
    added = [case for case in rest if case.id not in spare]
    edited = [(case, spare.pop(case.id)) for case in rest if case.id in spare]
    removed = [entry for entry in spare.values() if not corpus.categories or entry.categories & corpus.categories]
    return Matching(shared=shared, added=added, removed=removed, edited=edited, renamed=renamed, refiled=refiled)


def _is_refiled(case: Case, entry: CaseEntry) -> bool:
    return entry.category != case.category or entry.severity is not case.severity or entry.expect != case.expect


def _spare_entries(baseline: Baseline, shared: Sequence[CaseEntry | None]) -> dict[str, CaseEntry]:
    """Returns the entries that no case has matched, sorted by id."""
    taken = list(filter(None, shared))
    if len(taken) == len(baseline.entries):
        return {}
    spare_ids = baseline.entries.keys() - {entry.id for entry in taken}
    return {case_id: baseline.entries[case_id] for case_id in sorted(spare_ids)}
