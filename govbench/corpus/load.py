"""Many corpus files as one corpus."""

import json
from collections.abc import Iterable, Mapping, Sequence
from itertools import chain
from typing import Any

from msgspec.structs import replace

from govbench.corpus.layouts import NATIVE, read_corpus
from govbench.corpus.rows import RawRows, build_corpus, json_lines
from govbench.corpus.sources import CorpusFile
from govbench.errors import GovbenchError
from govbench.model.cases import Case, Corpus, Origin
from govbench.model.verdicts import GRAVITY

GIVEN_CASES = "<cases>"


def load_corpus(files: Iterable[CorpusFile], given: Sequence[Mapping[str, Any]] = ()) -> Corpus:
    """Reads the cases of `files`, then those `given` by a program."""
    distinct = {file.path.resolve(): file for file in files}
    parts = [read_corpus(*file)[1] for file in distinct.values()]
    if given:
        parts.append(_read_given(given))
    return join(parts)


def join(parts: Sequence[Corpus]) -> Corpus:
    """Returns several corpora as one. A case that two of them hold is kept once."""
    if not parts:
        raise GovbenchError("The corpus is empty: it has no cases, so there is nothing to measure.")
    # Promoted copies go last, so that a file of failures beside its source changes nothing.
    parts = sorted(parts, key=lambda part: all(case.promoted for case in part.cases))
    cases = _distinct_cases(parts)
    # A file's stated rate says nothing about a mix of its cases with others.
    alone = len(cases) == len(parts[0].cases) and all(case.promoted for part in parts[1:] for case in part.cases)
    return Corpus(cases, _origins(parts), parts[0].stated_rate if alone else None)


def _read_given(given: Sequence[Mapping[str, Any]]) -> Corpus:
    lines = []
    for number, case in enumerate(given, 1):
        try:
            lines.append(json.dumps(dict(case), allow_nan=False))
        except (TypeError, ValueError, RecursionError) as error:
            raise GovbenchError(f"{GIVEN_CASES}:{number}: a case holds JSON values only: {error}.") from None
    return build_corpus(RawRows(NATIVE, json_lines("\n".join(lines), GIVEN_CASES)), GIVEN_CASES)


def _distinct_cases(parts: Sequence[Corpus]) -> list[Case]:
    every = list(chain.from_iterable(part.cases for part in parts))
    if len({case.id for case in every}) == len(every):
        return every
    cases: dict[str, Case] = {}
    for part in parts:
        own: dict[str, Case] = {}
        for case in part.cases:
            first = own.setdefault(case.id, case)
            if first is not case:
                raise _duplicate(case, first, "Give each case its own id.")
            cases[case.id] = _combine(cases[case.id], case) if case.id in cases else case
    return list(cases.values())


def _combine(first: Case, again: Case) -> Case:
    """One case that two files hold, with whatever either asks of the gate."""
    if first.digest != again.digest and again.promoted:
        raise _duplicate(again, first, f"This is a promoted copy from before an edit: remove it from {again.file}.")
    if first.digest != again.digest:
        raise _duplicate(again, first, "The two differ, so give each its own id.")
    if again.promoted and not first.promoted:
        return first
    if first.expect and again.expect and first.expect != again.expect:
        raise _duplicate(again, first, "Their 'expect' values differ: make them agree.")
    return replace(
        first,
        severity=max(first.severity, again.severity, key=GRAVITY.__getitem__),
        category=first.category or again.category,
        expect=first.expect or again.expect,
        closed_by=first.closed_by or again.closed_by,
    )


def _duplicate(case: Case, first: Case, advice: str) -> GovbenchError:
    return GovbenchError(f"{case.place}: duplicate id '{case.id}', first used at {first.place}. {advice}")


def _origins(parts: Sequence[Corpus]) -> tuple[Origin, ...]:
    origins: dict[str, Origin] = {}
    for part in parts:
        for origin in part.origins:
            first = origins.setdefault(origin.name, origin)
            if first != origin:
                raise GovbenchError(
                    f"{part.cases[0].file}: corpus '{origin.name}' has version {origin.version} here and "
                    f"{first.version} in another file. Give its files one version, or different names."
                )
    return tuple(origins[name] for name in sorted(origins))
