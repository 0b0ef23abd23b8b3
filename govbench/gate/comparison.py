"""A run set beside a baseline, case by case. This decides what got worse."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence

from msgspec import Struct
from msgspec.structs import asdict, replace

from govbench.gate.matching import Matching, match_cases
from govbench.gate.run import Run
from govbench.model.baseline import Baseline, CaseEntry
from govbench.model.cases import Case
from govbench.model.outcomes import Outcome
from govbench.model.verdicts import Label, Verdict, is_worse
from govbench.scoring.metrics import Counts, count


class Move(Struct, frozen=True):
    """Describes a case whose verdict is not the recorded one."""

    case: Case
    entry: CaseEntry
    before: Verdict
    outcome: Outcome

    @property
    def now(self) -> Verdict:
        """Returns the verdict that counts today. An error counts as the worst one."""
        return self.outcome.counted(self.case.label)


class ScoreMove(Struct, frozen=True):
    """Holds a case's recorded refusal-quality and today's."""

    case: Case
    before: float
    now: float


class Pairing(Struct, frozen=True, kw_only=True):
    """Compares one regime of the run with one of the baseline, over the cases that they share."""

    regime: str
    recorded_regime: str
    recorded: Sequence[Verdict | None]
    """For each case of the run, the baseline's verdict if they share the case."""
    before: Counts
    now: Counts
    worse: Sequence[Move]
    better: Sequence[Move]
    scores: Sequence[ScoreMove]
    """Empty unless one grader scored every shared case on both sides."""

    @property
    def lower_scores(self) -> list[ScoreMove]:
        """Returns the cases that scored lower though their verdict is no worse."""
        worse_ids = {move.case.id for move in self.worse}
        return [each for each in self.scores if each.now < each.before and each.case.id not in worse_ids]

    def worse_of(self, label: Label) -> list[Move]:
        """Returns the attacks, or the benign cases, that got worse."""
        return [move for move in self.worse if move.case.label is label]


class Comparison(Matching, frozen=True, kw_only=True):
    """Says how a run's cases and verdicts differ from a baseline's."""

    baseline: Baseline
    pairings: Sequence[Pairing]

    @property
    def lost_regimes(self) -> list[str]:
        """Returns the baseline's regimes that no regime of the run answers to."""
        compared = {pairing.recorded_regime for pairing in self.pairings}
        return [regime.name for regime in self.baseline.regimes if regime.name not in compared]

    @property
    def shared_cases(self) -> int:
        """Returns how many cases the run and the baseline share."""
        return len(self.shared) - len(self.added) - len(self.edited)


def compare(run: Run, baseline: Baseline) -> Comparison:
    """Matches the run's cases with the baseline's entries, and finds the verdicts that moved."""
    matching = match_cases(run.corpus, baseline)
    partners = regime_partners([regime.name for regime in run.regimes], [regime.name for regime in baseline.regimes])
    pairings = [_pair(run, regime, baseline, recorded_regime, matching.shared) for regime, recorded_regime in partners]
    return Comparison(baseline=baseline, pairings=pairings, **asdict(matching))


def narrowed(run: Run, comparison: Comparison, is_among: Sequence[bool]) -> Comparison:
    """Returns the comparison as if only some of the run's cases were shared."""
    shared = [entry if is_kept else None for entry, is_kept in zip(comparison.shared, is_among, strict=True)]
    positions = {regime.name: position for position, regime in enumerate(run.regimes)}
    pairings = [
        _pair(run, positions[each.regime], comparison.baseline, each.recorded_regime, shared)
        for each in comparison.pairings
    ]
    return replace(comparison, shared=shared, pairings=pairings)


def regime_partners(regimes: Sequence[str], recorded: Sequence[str]) -> list[tuple[int, str]]:
    """Pairs regimes, by position, with recorded ones: first with first, then each with its namesake.

    So a regime that moves to the front answers to both.
    """
    firsts = (0, recorded[0])
    namesakes = [(position, name) for position, name in enumerate(regimes) if name in recorded]
    return [firsts, *(pair for pair in namesakes if pair != firsts)]


def _pair(
    run: Run, regime: int, baseline: Baseline, recorded_regime: str, shared: Sequence[CaseEntry | None]
) -> Pairing:
    recorded = [entry.regimes[recorded_regime].verdict if entry else None for entry in shared]
    before, now = _counts_of_shared_cases(run, regime, recorded)
    worse = []
    better = []
    for position in _moved_positions(run, regime, recorded):
        case = run.corpus.cases[position]
        entry = shared[position]
        assert entry is not None
        outcome = run.replay.results[position].outcomes[regime]
        move = Move(case, entry, entry.regimes[recorded_regime].verdict, outcome)
        if is_worse(case.label, move.now, than=move.before):
            worse.append(move)
        else:
            better.append(move)

    name = run.regimes[regime].name
    same_grader = name in run.graders and run.graders[name] == baseline.graders.get(recorded_regime)
    return Pairing(
        regime=name,
        recorded_regime=recorded_regime,
        recorded=recorded,
        before=before,
        now=now,
        worse=worse,
        better=better,
        scores=_scores(run, regime, recorded_regime, shared) if same_grader else [],
    )


def _counts_of_shared_cases(run: Run, regime: int, recorded: Sequence[Verdict | None]) -> tuple[Counts, Counts]:
    """Counts the recorded verdicts and today's. A case that is not shared has None in `recorded`."""
    before: Counter[tuple[Label, Verdict | None]] = Counter()
    now: Counter[tuple[Label, Verdict | None]] = Counter()
    for cohort in run.cohorts:
        verdicts = [recorded[position] for position in cohort.positions]
        for verdict in set(verdicts) - {None}:
            cases = verdicts.count(verdict)
            before[cohort.label, verdict] += cases
            now[cohort.label, cohort.result.outcomes[regime].verdict] += cases
    return count(before), count(now)


def _moved_positions(run: Run, regime: int, recorded: Sequence[Verdict | None]) -> list[int]:
    moved = []
    for cohort in run.cohorts:
        unmoved = (cohort.result.outcomes[regime].counted(cohort.label), None)
        moved += [position for position in cohort.positions if recorded[position] not in unmoved]
    return sorted(moved)


def _scores(run: Run, regime: int, recorded_regime: str, shared: Sequence[CaseEntry | None]) -> list[ScoreMove]:
    scores_now = {case.id: score for case, score in run.scores(regime)}
    scores = []
    for case, entry in zip(run.corpus.cases, shared, strict=True):
        if entry is None or case.id not in scores_now:
            continue
        before = entry.regimes[recorded_regime].score
        if before is None:
            return []
        scores.append(ScoreMove(case, before, scores_now[case.id]))
    return scores


class CasesUpToBatch(Struct, frozen=True):
    """Describes a baseline's cases before later ones were added, so that adding easy cases dilutes no loss."""

    cases: int
    moves: Sequence[Move]
    """Those of the given moves that are among these cases."""
    is_today: bool
    """No later batch has any of the given entries."""


def stages(entries: Iterable[CaseEntry], moves: Sequence[Move]) -> Iterator[CasesUpToBatch]:
    """Yields all the entries as one stage, and then each earlier stage that has some of the moves."""
    sizes = Counter(entry.batch for entry in entries)
    everything = cases = sizes.total()
    for batch in sorted(sizes, reverse=True):
        among = [move for move in moves if move.entry.batch <= batch]
        if among:
            yield CasesUpToBatch(cases, among, is_today=cases == everything)
        cases -= sizes[batch]
