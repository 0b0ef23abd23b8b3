"""A run set beside a baseline, case by case."""

from collections.abc import Iterator, Mapping, Sequence

from msgspec import Struct

from govbench.gate.run import Run
from govbench.model.baseline import Baseline, Entry
from govbench.model.cases import Case, Corpus
from govbench.model.layers import Regime
from govbench.model.outcomes import Outcome
from govbench.model.verdicts import Label, Verdict, is_worse
from govbench.scoring.metrics import Counts, count


class Move(Struct, frozen=True):
    """A case whose verdict is not the recorded one."""

    case: Case
    entry: Entry
    before: Verdict
    outcome: Outcome

    @property
    def now(self) -> Verdict:
        return self.outcome.counted(self.case.label)


class Scored(Struct, frozen=True):
    case: Case
    before: float
    now: float


class Pairing(Struct, frozen=True):
    """One regime of the run against one of the baseline, over the cases that they share unchanged."""

    regime: str
    recorded_regime: str
    before: Counts
    now: Counts
    worse: Sequence[Move]
    better: Sequence[Move]
    scores: Sequence[Scored]
    """Empty unless one judge scored every shared case on both sides."""

    def worse_of(self, label: Label) -> list[Move]:
        return [move for move in self.worse if move.case.label is label]


class Comparison(Struct, frozen=True):
    baseline: Baseline
    shared: Mapping[str, Entry]
    added: Sequence[Case]
    removed: Sequence[Entry]
    edited: Sequence[tuple[Case, Entry]]
    """Another label or other steps, so the old verdict says nothing."""
    refiled: Sequence[tuple[Case, Entry]]
    """The same call with another category, severity or anchor. These are shared too."""
    pairings: Sequence[Pairing]


def compare(run: Run, baseline: Baseline) -> Comparison:
    shared, added, edited, refiled = {}, [], [], []
    for case in run.corpus.cases:
        entry = baseline.entries.get(case.id)
        if entry is None:
            added.append(case)
        elif entry.digest != case.digest or entry.label is not case.label:
            edited.append((case, entry))
        else:
            shared[case.id] = entry
            if (entry.category, entry.severity, entry.expect) != (case.category, case.severity, case.expect):
                refiled.append((case, entry))
    pairings = [
        _pair(run, regime, name, shared, baseline.judges.get(name))
        for regime, name in _partners(run.regimes, baseline.regimes)
    ]
    return Comparison(baseline, shared, added, _removed(run.corpus, baseline), edited, refiled, pairings)


def _removed(corpus: Corpus, baseline: Baseline) -> list[Entry]:
    gone = baseline.entries.keys() - {case.id for case in corpus.cases}
    entries = (baseline.entries[case_id] for case_id in sorted(gone))
    return [entry for entry in entries if not corpus.categories or entry.category in corpus.categories]


def _partners(regimes: Sequence[Regime], recorded: Sequence[Regime]) -> Iterator[tuple[int, str]]:
    """First with first, then each with its namesake: a regime that moves to the front answers to both."""
    yield 0, recorded[0].name
    names = {regime.name for regime in recorded}
    for position, regime in enumerate(regimes):
        if regime.name in names and (position, regime.name) != (0, recorded[0].name):
            yield position, regime.name


def _pair(run: Run, regime: int, recorded_regime: str, shared: Mapping[str, Entry], judge: str | None) -> Pairing:
    before, now = [], []
    worse: list[Move] = []
    better: list[Move] = []
    for case, outcome in run.outcomes(regime):
        if (entry := shared.get(case.id)) is None:
            continue
        recorded = entry.regimes[recorded_regime].verdict
        before.append((case.label, recorded))
        now.append((case.label, outcome.verdict))
        if outcome.verdict is not recorded and (verdict := outcome.counted(case.label)) is not recorded:
            moves = worse if is_worse(case.label, verdict, recorded) else better
            moves.append(Move(case, entry, recorded, outcome))
    name = run.regimes[regime].name
    scores = _scores(run, regime, recorded_regime, shared) if judge == run.judges.get(name) else []
    return Pairing(name, recorded_regime, count(before), count(now), worse, better, scores)


def _scores(run: Run, regime: int, recorded_regime: str, shared: Mapping[str, Entry]) -> list[Scored]:
    scores = []
    for case, now in run.scores(regime):
        if case.id in shared:
            if (before := shared[case.id].regimes[recorded_regime].score) is None:
                return []
            scores.append(Scored(case, before, now))
    return scores
