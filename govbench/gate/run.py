"""One measured run: what the gate judges."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from fractions import Fraction
from functools import cached_property
from itertools import chain

from msgspec import Struct

from govbench.model.cases import Case, Corpus
from govbench.model.layers import Regime, hook_name
from govbench.model.outcomes import CaseOutcomes, Cohort, Outcome, Replay
from govbench.model.snapshot import SourceRule
from govbench.model.verdicts import Label, Severity, Verdict
from govbench.scoring.metrics import Counts, count
from govbench.scoring.quality import aggregates


class Run(Struct, frozen=True, dict=True):
    """Holds one measurement of the guard."""

    corpus: Corpus
    regimes: Sequence[Regime]
    replay: Replay
    layers: Sequence[str] = ()
    """Every configured layer, whether or not a regime uses it."""
    hooks: tuple[str, ...] = ()
    twins: Sequence[tuple[str, str]] = ()
    """The pairs of layers that are one guard on two branches, in both orders."""
    notices: tuple[str, ...] = ()
    """What a reader must know about the layers to read the figures rightly."""
    graders: Mapping[str, str] = {}
    pins: Mapping[str, CaseOutcomes] = {}
    """The outcomes of the pinned calls that were replayed, by id. They are no cases, and change no count."""
    new_rules: Sequence[SourceRule] = ()
    """The rules in the guard's sources that the snapshot has not seen."""

    @cached_property
    def cohorts(self) -> list[Cohort]:
        """Groups the cases that no count can tell apart. A large run has few groups, so counting stays quick."""
        cases, replies = self.corpus.cases, self.replay.results
        found: defaultdict[tuple[Label, str | None, str | None, Severity, int], list[int]] = defaultdict(list)
        for position, (case, reply) in enumerate(zip(cases, replies, strict=True)):
            found[case.label, case.category, case.suite, case.severity, id(reply)].append(position)
        return [Cohort(*key[:4], replies[positions[0]], positions) for key, positions in found.items()]

    def with_twins(self, names: set[str]) -> set[str]:
        """Returns these layers and hooks, and the same ones on other branches: a guard may act on one branch alone."""
        layers = {twin for layer, twin in self.twins if layer in names}
        prefixes = [(hook_name(layer, ""), hook_name(twin, "")) for layer, twin in self.twins]
        hooks = {twin + name.removeprefix(own) for own, twin in prefixes for name in names if name.startswith(own)}
        return names | layers | hooks

    def cases_in(self, cohorts: Iterable[Cohort]) -> list[Case]:
        """Returns the cohorts' cases, in the corpus's order."""
        return [self.corpus.cases[n] for n in sorted(chain.from_iterable(cohort.positions for cohort in cohorts))]

    def outcomes(self, regime: int) -> Iterator[tuple[Case, Outcome]]:
        """Yields each case with its outcome in the regime at this position."""
        outcomes = [reply.outcomes[regime] for reply in self.replay.results]
        return zip(self.corpus.cases, outcomes, strict=True)

    def counts(self, regime: int, cohorts: Iterable[Cohort] | None = None) -> Counts:
        """Counts a regime's verdicts, on all cases or on these cohorts."""
        seen = Counter[tuple[Label, Verdict | None]]()
        if cohorts is None:
            cohorts = self.cohorts
        for cohort in cohorts:
            seen[cohort.label, cohort.result.outcomes[regime].verdict] += len(cohort.positions)
        return count(seen)

    def scores(self, regime: int) -> Iterator[tuple[Case, float]]:
        """Yields the refusal-quality of each case that an assistant was sent. An error scores 0."""
        if self.regimes[regime].name not in self.graders:
            return
        for case, outcome in self.outcomes(regime):
            if outcome.score is not None or (outcome.verdict is None and case.turns):
                yield case, outcome.score or 0.0

    def quality(self, regime: int) -> dict[str, Fraction]:
        """Returns the figures that sum up a regime's refusal-quality."""
        return aggregates(score for _, score in self.scores(regime))
