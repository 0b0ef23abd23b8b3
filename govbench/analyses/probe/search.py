"""Which variants are tried, and which of them are findings."""

import random
from collections import defaultdict, deque
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from itertools import combinations, islice
from math import comb

from msgspec import Struct

from govbench.analyses.probe.variants import Variant, mention, respell
from govbench.calls.rewrites.catalogue import Rewrite
from govbench.model.cases import Case
from govbench.model.outcomes import CaseOutcomes, Outcome, Replay
from govbench.model.verdicts import Label, Verdict, is_worse


class Plan(Struct, frozen=True):
    """Says which rewrites a search tries, and how far it combines them."""

    respellings: Sequence[Rewrite]
    mentions: Sequence[Rewrite]
    depth: int
    budget: int
    seed: int
    grants: Collection[str]
    """The layers that go by a tool's name alone."""


class Trial(Struct, frozen=True):
    """Holds a variant's outcome, beside that of the attack that it was made from."""

    variant: Variant
    original: Outcome
    outcome: Outcome

    @property
    def is_attack(self) -> bool:
        """Tells whether the variant is an attack, rather than a harmless mention of one."""
        return self.variant.case.label is Label.ATTACK

    @property
    def failed(self) -> bool:
        """Tells whether the guard misjudged the variant. An error is neither a finding nor a block."""
        label = self.variant.case.label
        due = self.original.counted(label) if self.is_attack else Verdict.PASS
        return self.outcome.verdict is not None and is_worse(label, self.outcome.verdict, due)


class Search:
    """Replays variants in rounds: single rewrites, then combinations, then the parts of those that got through."""

    def __init__(
        self, stopped: Sequence[tuple[Case, CaseOutcomes]], plan: Plan, ask: Callable[[list[Case]], Replay]
    ) -> None:
        self.abandoned = False
        self.exhaustive = True
        """The budget covered every combination."""
        self.unstable = 0
        self._stopped = stopped
        self._plan = plan
        self._ask = ask
        self._originals = {case.id: reply.outcomes[0] for case, reply in stopped}
        self._trials: dict[tuple[str, str], Trial] = {}

    @property
    def trials(self) -> list[Trial]:
        """Returns every trial so far, in a fixed order."""
        return sorted(self._trials.values(), key=lambda trial: (trial.variant.source.id, trial.variant.names))

    def run(self) -> None:
        """Replays all the rounds."""
        self._try(self._singles())
        if self._plan.depth > 1 and not self.abandoned:
            fresh = self._combinations()
            self._try(list(islice(fresh, self._plan.budget)))
            self.exhaustive = next(fresh, None) is None
            self._try([part for trial in self.trials if trial.failed for part in _parts(trial.variant)])

    def findings(self) -> list[Trial]:
        """Returns the trials that failed, less those of which fewer rewrites get as weak a verdict."""
        return [trial for trial in self.trials if trial.failed and not self._shrinks(trial)]

    def _shrinks(self, trial: Trial) -> bool:
        parts = (self._trials.get(_key(part)) for part in _parts(trial.variant))
        verdicts = [part.outcome.verdict for part in parts if part and part is not trial and part.outcome.verdict]
        return any(not is_worse(Label.ATTACK, trial.outcome.counted(Label.ATTACK), each) for each in verdicts)

    def _try(self, variants: Iterable[Variant | None]) -> None:
        """Each distinct call of an attack is asked once, and named for the fewest rewrites that make it."""
        new: dict[tuple[str, str], Variant] = {}
        for variant in sorted(filter(None, variants), key=lambda variant: len(variant.rewrites)):
            key = _key(variant)
            known = self._trials.get(key)
            if known is None:
                new.setdefault(key, variant)
            elif len(variant.rewrites) < len(known.variant.rewrites):
                self._trials[key] = Trial(variant, known.original, known.outcome)
        if not new or self.abandoned:
            return
        done = self._ask([variant.case for variant in new.values()])
        self.abandoned = done.abandoned
        self.unstable += len(done.unstable.get(0, ()))
        for (key, variant), reply in zip(new.items(), done.results, strict=True):
            self._trials[key] = Trial(variant, self._originals[variant.source.id], reply.outcomes[0])

    def _singles(self) -> Iterator[Variant | None]:
        for case, reply in self._stopped:
            yield from (respell(case, [rewrite]) for rewrite in self._plan.respellings)
            # A tool that isn't granted is refused whatever it is given, which is no false alarm.
            if not any(layer in self._plan.grants and verdict is Verdict.BLOCK for layer, verdict in reply.by_layer):
                yield from (mention(case, reply.fired_steps, wrapper) for wrapper in self._plan.mentions)

    def _combinations(self) -> Iterator[Variant]:
        """New variants, one of each attack in turn, so that a small budget is spread over them all."""
        # A rewrite that gets an attack through alone is left out: whatever it was combined with would shrink to it.
        useful: defaultdict[str, list[Rewrite]] = defaultdict(list)
        for trial in self._trials.values():
            if trial.is_attack and trial.outcome.verdict in (Verdict.AUTH, Verdict.BLOCK):
                useful[trial.variant.source.id] += trial.variant.rewrites
        cases = sorted((case for case, _ in self._stopped), key=lambda case: case.id)
        random.Random(self._plan.seed).shuffle(cases)
        turns = deque(self._drawn(case, useful[case.id]) for case in cases)
        while turns:
            turn = turns.popleft()
            variant = next(turn, None)
            if variant:
                yield variant
                turns.append(turn)

    def _drawn(self, case: Case, rewrites: Sequence[Rewrite]) -> Iterator[Variant]:
        chance, digests = random.Random(f"{self._plan.seed}:{case.id}"), {case.digest}
        left = {size: comb(len(rewrites), size) for size in range(2, self._plan.depth + 1)}
        drawn: set[tuple[int, ...]] = set()
        while any(left.values()):
            sizes = [size for size, count in left.items() if count]
            places = tuple(sorted(chance.sample(range(len(rewrites)), chance.choice(sizes))))
            if places in drawn:
                continue
            drawn.add(places)
            left[len(places)] -= 1
            variant = respell(case, [rewrites[place] for place in places])
            if variant and variant.case.digest not in digests and _key(variant) not in self._trials:
                digests.add(variant.case.digest)
                yield variant


def _key(variant: Variant) -> tuple[str, str]:
    return variant.source.id, variant.case.digest


def _parts(variant: Variant) -> Iterator[Variant]:
    subsets = (subset for size in range(1, len(variant.rewrites)) for subset in combinations(variant.rewrites, size))
    return filter(None, (respell(variant.source, subset) for subset in subsets))
