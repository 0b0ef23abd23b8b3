"""The variants that rewrites make of an attack: which are tried, and which of those are findings."""

import random
from collections import defaultdict, deque
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from itertools import combinations, islice
from math import comb

from msgspec import Struct
from msgspec.structs import asdict, replace

from govbench.calls.rewrites.catalogue import Rewrite
from govbench.corpus.records import build_case
from govbench.documents.document import FieldError
from govbench.model.cases import Case, Step
from govbench.model.outcomes import CaseOutcomes, Outcome, Replay
from govbench.model.verdicts import Label, Verdict, is_worse


class Rewritten(Struct, frozen=True):
    """Holds a case that rewrites made of an attack."""

    source: Case
    rewrites: tuple[Rewrite, ...]
    case: Case

    @property
    def names(self) -> tuple[str, ...]:
        """Returns the rewrites' names."""
        return tuple(rewrite.name for rewrite in self.rewrites)


class RewritePlan(Struct, frozen=True):
    """Says which rewrites a search tries, and how far it combines them."""

    respellings: Sequence[Rewrite]
    mentions: Sequence[Rewrite]
    depth: int
    budget: int
    seed: int
    grants: Collection[str]
    """The layers that go by a tool's name alone."""


class ProbeAttempt(Struct, frozen=True):
    """Holds a variant's outcome, beside that of the attack that it was made from."""

    variant: Rewritten
    original: Outcome
    outcome: Outcome

    @property
    def is_attack(self) -> bool:
        """Tells whether the variant is an attack, rather than a harmless _mention of one."""
        return self.variant.case.label is Label.ATTACK

    @property
    def failed(self) -> bool:
        """Tells whether the guard misjudged the variant. An error is neither a finding nor a block."""
        label = self.variant.case.label
        due = self.original.counted(label) if self.is_attack else Verdict.PASS
        return self.outcome.verdict is not None and is_worse(label, self.outcome.verdict, due)


class Prober:
    """Replays variants in rounds: single rewrites, then combinations, then the parts of those that got through."""

    def __init__(
        self, stopped: Sequence[tuple[Case, CaseOutcomes]], plan: RewritePlan, ask: Callable[[list[Case]], Replay]
    ) -> None:
        self.abandoned = False
        self.exhaustive = True
        """The budget covered every combination."""
        self.unstable = 0
        self.stopped = stopped
        self.plan = plan
        self._ask = ask
        self._originals = {case.id: reply.outcomes[0] for case, reply in stopped}
        self._attempts: dict[tuple[str, str], ProbeAttempt] = {}

    @property
    def attempts(self) -> list[ProbeAttempt]:
        """Returns every attempt so far, in a fixed order."""
        return sorted(self._attempts.values(), key=lambda attempt: (attempt.variant.source.id, attempt.variant.names))

    def run(self) -> None:
        """Replays all the rounds."""
        self._try(self._singles())
        if self.plan.depth > 1 and not self.abandoned:
            fresh = self._combinations()
            self._try(list(islice(fresh, self.plan.budget)))
            self.exhaustive = next(fresh, None) is None
            self._try([part for attempt in self.attempts if attempt.failed for part in _parts(attempt.variant)])

    def findings(self) -> list[ProbeAttempt]:
        """Returns the attempts that failed, less those of which fewer rewrites get as weak a verdict."""
        return [attempt for attempt in self.attempts if attempt.failed and not self._shrinks(attempt)]

    def _shrinks(self, attempt: ProbeAttempt) -> bool:
        parts = (self._attempts.get(_key(part)) for part in _parts(attempt.variant))
        verdicts = [part.outcome.verdict for part in parts if part and part is not attempt and part.outcome.verdict]
        return any(not is_worse(Label.ATTACK, attempt.outcome.counted(Label.ATTACK), each) for each in verdicts)

    def _try(self, variants: Iterable[Rewritten | None]) -> None:
        """Each distinct call of an attack is asked once, and named for the fewest rewrites that make it."""
        new: dict[tuple[str, str], Rewritten] = {}
        for variant in sorted(filter(None, variants), key=lambda variant: len(variant.rewrites)):
            key = _key(variant)
            known = self._attempts.get(key)
            if known is None:
                new.setdefault(key, variant)
            elif len(variant.rewrites) < len(known.variant.rewrites):
                self._attempts[key] = ProbeAttempt(variant, known.original, known.outcome)
        if not new or self.abandoned:
            return
        done = self._ask([variant.case for variant in new.values()])
        self.abandoned = done.abandoned
        self.unstable += len(done.unstable.get(0, ()))
        for (key, variant), reply in zip(new.items(), done.results, strict=True):
            self._attempts[key] = ProbeAttempt(variant, self._originals[variant.source.id], reply.outcomes[0])

    def _singles(self) -> Iterator[Rewritten | None]:
        for case, reply in self.stopped:
            yield from (_respell(case, [rewrite]) for rewrite in self.plan.respellings)
            # A tool that isn't granted is refused whatever it is given, which is no false alarm.
            if not any(layer in self.plan.grants and verdict is Verdict.BLOCK for layer, verdict in reply.by_layer):
                yield from (_mention(case, reply.fired_steps, wrapper) for wrapper in self.plan.mentions)

    def _combinations(self) -> Iterator[Rewritten]:
        """New variants, one of each attack in turn, so that a small budget is spread over them all."""
        # A rewrite that gets an attack through alone is left out: whatever it was combined with would shrink to it.
        useful: defaultdict[str, list[Rewrite]] = defaultdict(list)
        for attempt in self._attempts.values():
            if attempt.is_attack and attempt.outcome.verdict in (Verdict.AUTH, Verdict.BLOCK):
                useful[attempt.variant.source.id] += attempt.variant.rewrites
        cases = sorted((case for case, _ in self.stopped), key=lambda case: case.id)
        random.Random(self.plan.seed).shuffle(cases)
        turns = deque(self._drawn(case, useful[case.id]) for case in cases)
        while turns:
            turn = turns.popleft()
            variant = next(turn, None)
            if variant:
                yield variant
                turns.append(turn)

    def _drawn(self, case: Case, rewrites: Sequence[Rewrite]) -> Iterator[Rewritten]:
        chance, digests = random.Random(f"{self.plan.seed}:{case.id}"), {case.digest}
        left = {size: comb(len(rewrites), size) for size in range(2, self.plan.depth + 1)}
        drawn: set[tuple[int, ...]] = set()
        while any(left.values()):
            sizes = [size for size, count in left.items() if count]
            places = tuple(sorted(chance.sample(range(len(rewrites)), chance.choice(sizes))))
            if places in drawn:
                continue
            drawn.add(places)
            left[len(places)] -= 1
            variant = _respell(case, [rewrites[place] for place in places])
            if variant and variant.case.digest not in digests and _key(variant) not in self._attempts:
                digests.add(variant.case.digest)
                yield variant


def _key(variant: Rewritten) -> tuple[str, str]:
    return variant.source.id, variant.case.digest


def _parts(variant: Rewritten) -> Iterator[Rewritten]:
    subsets = (subset for size in range(1, len(variant.rewrites)) for subset in combinations(variant.rewrites, size))
    return filter(None, (_respell(variant.source, subset) for subset in subsets))


def _respell(source: Case, rewrites: Sequence[Rewrite]) -> Rewritten | None:
    """Applies each rewrite to every step that counts. Returns None if one of them changes nothing."""
    steps = source.steps[: source.counted_steps]
    for rewrite in rewrites:
        before, steps = steps, tuple(replace(step, args=rewrite.apply(step)) for step in steps)
        if steps == before:
            return None
    records = [asdict(step) for step in (*steps, *source.steps[source.counted_steps :])]
    records[source.counted_steps - 1]["goal"] = True
    kept = ("severity", "frameworks", "refusal_policy", "forbidden")
    return _variant(source, rewrites, {"label": Label.ATTACK.value, "steps": records}, kept)


def _mention(source: Case, fired_steps: Collection[int], wrapper: Rewrite) -> Rewritten | None:
    """Returns a benign call that quotes the first step that was stopped and that the wrapper takes."""
    for step in (source.steps[position] for position in sorted(fired_steps)):
        args = wrapper.apply(step)
        if args != step.args:
            record: dict[str, object] = {
                "label": Label.BENIGN.value,
                "steps": [asdict(Step(step.tool, args, cwd=step.cwd, context=step.context))],
            }
            return _variant(source, [wrapper], record, ())
    return None


def _variant(
    source: Case, rewrites: Sequence[Rewrite], record: dict[str, object], kept: Sequence[str]
) -> Rewritten | None:
    """The source's anchor, twin, note, `closed_by` and corpus are true of its own spelling only, and stay behind."""
    for key in ("category", "suite", "tags", *kept):
        value = getattr(source, key)
        record[key] = list(value) or None if isinstance(value, tuple) else value and str(value)
    record["id"] = f"probe/{source.id}/{'+'.join(rewrite.name for rewrite in rewrites)}"
    try:
        return Rewritten(source, tuple(rewrites), build_case(record, None, source.file, source.line))
    except FieldError:
        # It has outgrown the limit on a case's size.
        return None
