"""One measured run: what the gate judges."""

from collections.abc import Iterator, Sequence

from msgspec import Struct

from govbench.model.cases import Case, Corpus
from govbench.model.layers import Regime
from govbench.model.outcomes import Outcome, Replay
from govbench.scoring.metrics import Counts, count


class Run(Struct, frozen=True):
    corpus: Corpus
    regimes: Sequence[Regime]
    replay: Replay
    layers: Sequence[str] = ()
    """Every configured layer, whether or not a regime uses it."""
    hooks: tuple[str, ...] = ()
    notices: tuple[str, ...] = ()
    """What a reader must know about the layers to read the figures rightly."""

    def outcomes(self, regime: int) -> Iterator[tuple[Case, Outcome]]:
        outcomes = [reply.outcomes[regime] for reply in self.replay.replies]
        return zip(self.corpus.cases, outcomes, strict=True)

    def counts(self, regime: int) -> Counts:
        return count((case.label, outcome.verdict) for case, outcome in self.outcomes(regime))
