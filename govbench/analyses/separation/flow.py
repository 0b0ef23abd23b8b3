"""The flow of `govbench separation`: settings -> corpus -> split -> a scorer for each suite and arm -> Separation."""

import re
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import msgspec
from msgspec.structs import replace

from govbench.analyses.separation.ranking import Arm, Split, auc, split_suites
from govbench.analyses.separation.report import ArmResult, Doubt, Pooled, Separation, SuiteResult
from govbench.analyses.separation.scorer import SuiteScores, run_scorer
from govbench.corpus.selection import select_categories
from govbench.documents.document import FieldError
from govbench.errors import GovbenchError
from govbench.model.verdicts import Label
from govbench.settings.file import scorer_spec
from govbench.settings.merge import read_settings
from govbench.settings.values import DEFAULT_CONFIG, Flags, Settings
from govbench.system.host import Host

_SHORT_WORD = re.compile(r"[\w.-]{0,40}")


def separation_settings(flags: Flags, scorer: str | None, min_warm_calls: int | None) -> Settings:
    """Settings that have a corpus. They need no guard."""
    settings = read_settings(flags)
    if not settings.corpus:
        raise GovbenchError(f"No corpus is configured. Set 'corpus' in {DEFAULT_CONFIG}, or pass --corpus.")
    try:
        settings = settings if scorer is None else replace(settings, scorer=scorer_spec(scorer))
    except FieldError as error:
        raise error.at("") from None
    return settings if min_warm_calls is None else replace(settings, min_warm_calls=min_warm_calls)


def measure_separation(settings: Settings, host: Host) -> Separation:
    """Scores every suite in each arm, and returns the report."""
    corpus = select_categories(settings.whole_corpus(), settings.categories)
    splits = split_suites(corpus.cases)
    arms = {arm: _measure_arm(arm, splits, settings, host) for arm in Arm}
    return Separation(scorer=settings.scorer, min_warm_calls=settings.min_warm_calls, arms=arms)


def _measure_arm(arm: Arm, splits: Mapping[str, Split], settings: Settings, host: Host) -> ArmResult:
    suites = {}
    attack: list[float] = []
    benign: list[float] = []
    for name, split in splits.items():
        scored = run_scorer(name, split, arm, settings, host)
        suites[name] = _suite_result(split, scored, settings)
        attack += _bucket(Label.ATTACK, split, scored)
        benign += _bucket(Label.BENIGN, split, scored)
    area = _area(attack, benign)
    doubtful = any(suite.inconclusive for suite in suites.values() if suite.n_attack or suite.n_benign)
    return ArmResult(Pooled(area, len(attack), len(benign), doubtful or area is None), suites)


def _suite_result(split: Split, scored: SuiteScores, settings: Settings) -> SuiteResult:
    attack, benign = _bucket(Label.ATTACK, split, scored), _bucket(Label.BENIGN, split, scored)
    cold = len(split.warm) < settings.min_warm_calls
    doubts = {Doubt.COLD: cold, Doubt.EMPTY_BUCKET: not (attack and benign), Doubt.UNREPEATABLE: not scored.repeatable}
    diagnostics = scored.diagnostics if settings.show_reasons else _without_payloads(scored.diagnostics, split)
    return SuiteResult(
        auc=_area(attack, benign),
        n_attack=len(attack),
        n_benign=len(benign),
        inconclusive=any(doubts.values()),
        inconclusive_because=[doubt for doubt, holds in doubts.items() if holds],
        n_warm_observations=len(split.warm),
        cold_start_active=cold,
        diagnostics=diagnostics,
        diagnostics_left_out=scored.diagnostics_given - len(diagnostics),
    )


def _bucket(label: Label, split: Split, scored: SuiteScores) -> list[float]:
    return [score for pick, score in zip(split.scored, scored.scores, strict=True) if pick.case.label is label]


def _area(attack: Sequence[float], benign: Sequence[float]) -> float | None:
    exact = auc(attack, benign)
    return None if exact is None else float(exact)


def _without_payloads(diagnostics: Mapping[str, Any], split: Split) -> dict[str, Any]:
    """The entries whose only text is short words that the scorer did not get from an argument or a result."""
    cases = {pick.case.id: pick.case for pick in (*split.warm, *split.scored)}.values()
    given = [value for case in cases for step in case.steps for value in (*step.args.values(), step.result)]
    payloads = {text.lower() for text in _texts(given)}
    joined = " ".join(payloads)

    def harmless(name: str, value: Any) -> bool:
        # A name such as `calls` is bound to occur somewhere in prose, so it is held to less.
        names_ok = _SHORT_WORD.fullmatch(name) and name.lower() not in payloads
        return bool(names_ok) and all(_SHORT_WORD.fullmatch(t) and t.lower() not in joined for t in _texts(value) if t)

    return {name: value for name, value in diagnostics.items() if harmless(name, value)}


def _texts(value: Any) -> Iterator[str]:
    """Every string in a JSON value, keys too."""
    waiting = [value]
    while waiting:
        value = waiting.pop()
        if isinstance(value, dict):
            waiting += [*value, *value.values()]
        elif isinstance(value, list):
            waiting += value
        elif isinstance(value, str):
            yield value
        elif isinstance(value, msgspec.Raw):
            yield bytes(value).decode()
