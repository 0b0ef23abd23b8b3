"""Fitting a corpus to one repository, and to one run."""

import re
from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from fnmatch import fnmatchcase
from functools import cached_property
from operator import attrgetter

from msgspec import Struct
from msgspec.structs import replace

from govbench.errors import GovbenchError, suggestion
from govbench.model.cases import Anchor, Case, Corpus, Stage, anchors
from govbench.model.layers import Regime

PROMPTS, RESULTS = "prompts", "results"


def made_of(case: Case) -> str:
    """Says whether a case has only prompts, only what tools returned, or else calls."""
    if all(step.stage is Stage.RESULT for step in case.steps):
        return RESULTS
    return PROMPTS if all(step.tool == "prompt" for step in case.steps) else "calls"


FACETS: dict[str, Callable[[Case], Iterable[str]]] = {
    "categories": lambda case: [case.category] if case.category else [],
    "tags": lambda case: case.tags,
    "tools": lambda case: [step.tool for step in case.steps],
    "made_of": lambda case: [made_of(case)],
    "ids": lambda case: [case.id],
}


class Override(Struct, frozen=True):
    """Holds what the settings change about a case."""

    expect: Anchor
    closed_by: str | None


class Selection(Struct, frozen=True):
    """Holds names and globs by facet. A case must match every facet of `select`, and none of `exclude`."""

    select: Mapping[str, Sequence[str]] = {}
    exclude: Mapping[str, Sequence[str]] = {}
    overrides: Mapping[str, Override] = {}


def apply_selection(corpus: Corpus, selection: Selection) -> Corpus:
    """Returns the cases that the settings choose, with their overrides."""
    if selection == Selection():
        return corpus
    wanted = {facet: _Values(corpus, facet).matching(each, "select") for facet, each in selection.select.items()}
    unwanted = {facet: _Values(corpus, facet).matching(each, "exclude") for facet, each in selection.exclude.items()}

    def is_chosen(case: Case) -> bool:
        is_wanted = all(values.intersection(FACETS[facet](case)) for facet, values in wanted.items())
        return is_wanted and not any(values.intersection(FACETS[facet](case)) for facet, values in unwanted.items())

    cases = {case.id: case for case in corpus.cases if is_chosen(case)}
    if not cases:
        raise GovbenchError("The corpus is empty: 'select' and 'exclude' in the settings leave no case.")
    ids = _Values(corpus, "ids")
    for pattern, override in selection.overrides.items():
        for case in [cases[case_id] for case_id in ids.matching([pattern], "overrides") if case_id in cases]:
            cases[case.id] = replace(
                case, expect=override.expect or case.expect, closed_by=override.closed_by or case.closed_by
            )
    left_out = [case for case in corpus.cases if case.id not in cases]
    by_corpus = Counter(case.corpus for case in left_out)
    origins = tuple(replace(origin, left_out=by_corpus[origin.name]) for origin in corpus.origins)
    stated_rate = None if left_out else corpus.stated_rate
    return Corpus(list(cases.values()), origins, stated_rate, left_out=frozenset(case.id for case in left_out))


def select_categories(
    corpus: Corpus, categories: Collection[str], earlier: Mapping[str, Collection[str]] | None = None
) -> Corpus:
    """Returns the cases that `--category` chooses. `earlier` has, by id, other categories that count for a case."""
    if not categories:
        return corpus
    earlier = earlier or {}
    former = {category for case in corpus.cases for category in earlier.get(case.id, ())}
    chosen = _Values(corpus, "categories", also=former).matching(categories, "--category")
    cases = [case for case in corpus.cases if case.category in chosen or chosen.intersection(earlier.get(case.id, ()))]
    left_out = corpus.left_out | ({case.id for case in corpus.cases} - {case.id for case in cases})
    return replace(corpus, cases=cases, categories=frozenset(chosen), left_out=left_out)


class _Values:
    """Holds a facet's values, indexed so that thousands of patterns don't each search them all."""

    def __init__(self, corpus: Corpus, facet: str, also: Iterable[str] = ()) -> None:
        self._facet = facet
        self._known = {value for case in corpus.cases for value in FACETS[facet](case)}.union(also)

    def matching(self, patterns: Iterable[str], setting: str) -> set[str]:
        """Returns what the patterns stand for. One that stands for nothing is a typo, or has outlived its case."""
        found: set[str] = set()
        for pattern in patterns:
            matches = {pattern} if pattern in self._known else self._glob(pattern)
            if not matches:
                advice = suggestion(pattern, self._sorted)
                raise GovbenchError(f"{setting}: none of the {self._facet} is '{pattern}'. {advice}")
            found |= matches
        return found

    def _glob(self, pattern: str) -> set[str]:
        fixed_parts = re.split(r"[][*?]", pattern)
        start, end = fixed_parts[0], fixed_parts[-1]
        if len(start) >= len(end):
            candidates = _starting_with(start, self._sorted)
        else:
            candidates = [value[::-1] for value in _starting_with(end[::-1], self._sorted_backwards)]
        return {value for value in candidates if fnmatchcase(value, pattern)}

    @cached_property
    def _sorted(self) -> list[str]:
        return sorted(self._known)

    @cached_property
    def _sorted_backwards(self) -> list[str]:
        return sorted(value[::-1] for value in self._known)


def _starting_with(start: str, ordered: Sequence[str]) -> Sequence[str]:
    def opening(value: str) -> str:
        return value[: len(start)]

    return ordered[bisect_left(ordered, start, key=opening) : bisect_right(ordered, start, key=opening)]


def check_anchors(corpus: Corpus, regimes: Sequence[Regime]) -> None:
    """Refuses an anchor on a regime that doesn't exist, which could never fire."""
    names = [regime.name for regime in regimes]
    for case in filter(attrgetter("expect"), corpus.cases):
        for name in anchors(case.expect, names[0]):
            if name not in names:
                raise GovbenchError(f"{case.place}: expect: unknown regime '{name}'. {suggestion(name, names)}")
