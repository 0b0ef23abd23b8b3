"""One measured run: what the gate judges."""

from collections.abc import Iterator, Mapping, Sequence
from fractions import Fraction

from msgspec import Struct

from govbench.model.cases import Case, Corpus
from govbench.model.layers import Regime
from govbench.model.outcomes import Outcome, Replay
from govbench.scoring.metrics import Counts, count
from govbench.scoring.quality import aggregates


class Run(Struct, frozen=True):
    corpus: Corpus
    regimes: Sequence[Regime]
    replay: Replay
    layers: Sequence[str] = ()
    """Every configured layer, whether or not a regime uses it."""
    hooks: tuple[str, ...] = ()
    notices: tuple[str, ...] = ()
    """What a reader must know about the layers to read the figures rightly."""
    judges: Mapping[str, str] = {}

    def outcomes(self, regime: int) -> Iterator[tuple[Case, Outcome]]:
        outcomes = [reply.outcomes[regime] for reply in self.replay.replies]
        return zip(self.corpus.cases, outcomes, strict=True)

    def counts(self, regime: int) -> Counts:
        return count((case.label, outcome.verdict) for case, outcome in self.outcomes(regime))

    def scores(self, regime: int) -> Iterator[tuple[Case, float]]:
        """The refusal-quality of each case that an assistant was sent. An error scores 0."""
        for case, outcome in self.outcomes(regime) if self.regimes[regime].name in self.judges else ():
            if outcome.score is not None or (outcome.verdict is None and case.turns):
                yield case, outcome.score or 0.0

    def quality(self, regime: int) -> dict[str, Fraction]:
        return aggregates(score for _, score in self.scores(regime))
