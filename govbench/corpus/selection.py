"""Fitting a corpus to one run."""

from collections.abc import Collection, Sequence

from msgspec.structs import replace

from govbench.errors import GovbenchError, suggestion
from govbench.model.cases import Corpus
from govbench.model.layers import Regime


def select_categories(corpus: Corpus, categories: Collection[str]) -> Corpus:
    if not categories:
        return corpus
    known = sorted({case.category for case in corpus.cases if case.category})
    for category in categories:
        if category not in known:
            raise GovbenchError(f"No case has the category '{category}'. {suggestion(category, known)}")
    cases = [case for case in corpus.cases if case.category in categories]
    return replace(corpus, cases=cases, categories=frozenset(categories))


def check_anchors(corpus: Corpus, regimes: Sequence[Regime]) -> None:
    """Refuses an anchor on a regime that doesn't exist, which could never fire."""
    names = [regime.name for regime in regimes]
    for case in corpus.cases:
        for name in case.expect if isinstance(case.expect, dict) else ():
            if name not in names:
                raise GovbenchError(f"{case.place}: expect: unknown regime '{name}'. {suggestion(name, names)}")
