"""Fitting a corpus to one repository, and to one run."""

from collections import Counter
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from fnmatch import fnmatchcase
from operator import attrgetter

from msgspec import Struct
from msgspec.structs import replace

from govbench.errors import GovbenchError, suggestion
from govbench.model.cases import Anchor, Case, Corpus
from govbench.model.layers import Regime

FACETS: dict[str, Callable[[Case], Iterable[str]]] = {
    "categories": lambda case: [case.category] if case.category else [],
    "tags": lambda case: case.tags,
    "tools": lambda case: [step.tool for step in case.steps],
    "ids": lambda case: [case.id],
}


class Override(Struct, frozen=True):
    expect: Anchor
    closed_by: str | None


class Selection(Struct, frozen=True):
    """Names and globs, by facet. A case must match every facet of `select`, and none of `exclude`."""

    select: Mapping[str, Sequence[str]] = {}
    exclude: Mapping[str, Sequence[str]] = {}
    overrides: Mapping[str, Override] = {}


def apply_selection(corpus: Corpus, selection: Selection) -> Corpus:
    if selection == Selection():
        return corpus
    wanted = {facet: _matching(corpus, facet, patterns, "select") for facet, patterns in selection.select.items()}
    unwanted = {facet: _matching(corpus, facet, patterns, "exclude") for facet, patterns in selection.exclude.items()}
    cases = {
        case.id: case
        for case in corpus.cases
        if not any(values.isdisjoint(FACETS[facet](case)) for facet, values in wanted.items())
        and all(values.isdisjoint(FACETS[facet](case)) for facet, values in unwanted.items())
    }
    if not cases:
        raise GovbenchError("The corpus is empty: 'select' and 'exclude' in the settings leave no case.")
    for pattern, override in selection.overrides.items():
        for case in map(cases.__getitem__, _matching(corpus, "ids", [pattern], "overrides") & cases.keys()):
            cases[case.id] = replace(
                case, expect=override.expect or case.expect, closed_by=override.closed_by or case.closed_by
            )
    left_out = [case for case in corpus.cases if case.id not in cases]
    by_corpus = Counter(case.corpus for case in left_out)
    origins = tuple(replace(origin, left_out=by_corpus[origin.name]) for origin in corpus.origins)
    stated_rate = None if left_out else corpus.stated_rate
    return Corpus(list(cases.values()), origins, stated_rate, left_out=frozenset(case.id for case in left_out))


def _matching(corpus: Corpus, facet: str, patterns: Sequence[str], setting: str) -> set[str]:
    """The values that the patterns stand for. One that stands for none is a typo, or has outlived its case."""
    known = {value for case in corpus.cases for value in FACETS[facet](case)}
    found: set[str] = set()
    for pattern in patterns:
        matches = {pattern} if pattern in known else {value for value in known if fnmatchcase(value, pattern)}
        if not matches:
            raise GovbenchError(f"{setting}: none of the {facet} is '{pattern}'. {suggestion(pattern, sorted(known))}")
        found |= matches
    return found


def select_categories(corpus: Corpus, categories: Collection[str]) -> Corpus:
    if not categories:
        return corpus
    chosen = _matching(corpus, "categories", list(categories), "--category")
    cases = [case for case in corpus.cases if case.category in chosen]
    left_out = corpus.left_out | {case.id for case in corpus.cases if case.category not in chosen}
    return replace(corpus, cases=cases, categories=frozenset(chosen), left_out=left_out)


def check_anchors(corpus: Corpus, regimes: Sequence[Regime]) -> None:
    """Refuses an anchor on a regime that doesn't exist, which could never fire."""
    names = [regime.name for regime in regimes]
    for case in filter(attrgetter("expect"), corpus.cases):
        for name in case.expect if isinstance(case.expect, dict) else ():
            if name not in names:
                raise GovbenchError(f"{case.place}: expect: unknown regime '{name}'. {suggestion(name, names)}")
