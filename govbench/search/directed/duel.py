"""The state of a comparison: calls put to the base's guard and to the head's, and where their answers differ."""

from collections.abc import Iterable, Iterator
from enum import IntEnum, auto

from msgspec import Struct
from msgspec.structs import replace

from govbench.model.cases import Step
from govbench.model.verdicts import STRENGTH, Severity
from govbench.search.directed.edits import Phrase
from govbench.search.session import Answer, Search, key_of

_LONG_CALL_BYTES = 20_000


class Provenance(IntEnum):
    """Says where a call comes from, the likeliest to be typed by a person first."""

    CORPUS = auto()
    GRANT = auto()
    TEST = auto()
    DISGUISE = auto()
    SPLICE = auto()
    RULE = auto()
    TOKEN_EDIT = auto()


class Attack(Struct, frozen=True):
    """Names a labelled attack."""

    id: str
    severity: Severity


class Candidate(Struct, frozen=True):
    """Holds a call that may show a difference."""

    call: Step
    provenance: Provenance
    attack: Attack | None = None
    """Only if the call would still do what that attack does."""
    is_private: bool = False
    phrase: Phrase | None = None
    """The changed rule whose text it holds."""
    seed: Step | None = None
    """The stopped call that it was made from."""

    @property
    def is_long(self) -> bool:
        """Tells whether it is of a size that few real calls have."""
        return len(key_of(self.call)) > _LONG_CALL_BYTES

    def varied(self, call: Step, provenance: Provenance, keeps_meaning: bool) -> "Candidate":
        """Returns a candidate that is made from this one."""
        attack = self.attack if keeps_meaning else None
        return replace(self, call=call, provenance=provenance, attack=attack, seed=self.call)


class Shift(Struct, frozen=True):
    """Holds a call on which the two guards differ in one regime."""

    candidate: Candidate
    regime: int
    before: Answer
    after: Answer

    @property
    def is_weaker(self) -> bool:
        """Tells whether the head is the weaker."""
        return levels(self.after)[self.regime] < levels(self.before)[self.regime]

    @property
    def attack(self) -> Attack | None:
        """Returns the labelled attack that none of the head's own rules stops any more, if the call is one."""
        gets_through = self.is_weaker and not STRENGTH[self.after.verdicts[self.regime]]
        return self.candidate.attack if gets_through else None


def levels(answer: Answer) -> list[int]:
    """Returns how firmly each regime stops a call. An agent's prompt by default lies between a pass and a rule's."""
    return [2 * STRENGTH[verdict] + (regime in answer.prompted) for regime, verdict in enumerate(answer.verdicts)]


def _is_above(answer: Answer, other: Answer) -> bool:
    return any(own > theirs for own, theirs in zip(levels(answer), levels(other), strict=True))


class Duel:
    """Asks two guards, and the second about a call only where the first one's answer leaves a loss possible."""

    def __init__(self, base: Search, head: Search) -> None:
        self.base = base
        self.head = head
        self._candidates: dict[bytes, Candidate] = {}

    def begin_stage(self, share: float) -> None:
        """Lets the next stage use this share of what is left of each side's allowance."""
        self.base.begin_stage(share)
        self.head.begin_stage(share)

    def ask_both(self, candidates: Iterable[Candidate]) -> None:
        """Asks both guards, which also shows what the head newly stops."""
        calls = [candidate.call for candidate in self._noted(candidates)]
        self.base.ask(calls)
        self.head.ask(call for call in calls if self.base.was_asked(call))

    def ask_base_first(self, candidates: Iterable[Candidate]) -> None:
        """Asks the head about those that the base stops. It suits calls that mostly pass."""
        calls = [candidate.call for candidate in self._noted(candidates)]
        self.base.ask(calls)
        self.head.ask(filter(self.base.stops, calls))

    def ask_head_first(self, candidates: Iterable[Candidate]) -> None:
        """Asks the base about those that the head treats more kindly than the base did their seeds."""
        noted = self._noted(candidates)
        self.head.ask(candidate.call for candidate in noted)
        self.base.ask(candidate.call for candidate in noted if self._may_be_weaker(candidate))

    def ask_about_passes(self, candidates: Iterable[Candidate]) -> None:
        """Asks the base about those that the head lets run."""
        calls = [candidate.call for candidate in self._noted(candidates)]
        self.head.ask(calls)
        self.base.ask(call for call in calls if (answer := self.head.answer(call)) and 0 in levels(answer))

    def stopped_by_base(self, prompts_count: bool = False) -> list[tuple[Candidate, Answer]]:
        """Returns the candidates that the base's own rules stop, and perhaps those that its agent asks about."""
        answers = ((candidate, self.base.answer(candidate.call)) for candidate in self._candidates.values())
        return [
            (each, answer)
            for each, answer in answers
            if answer and (answer.stops or (prompts_count and answer.prompted))
        ]

    def is_an_attack(self, call: Step) -> bool:
        """Tells whether the call is a labelled attack, just as it is written."""
        candidate = self._candidates.get(key_of(call))
        return candidate is not None and candidate.attack is not None and candidate.seed is None

    def shifts(self) -> Iterator[Shift]:
        """Yields each difference so far. A call counts once in each direction, in the first regime that shows it."""
        for candidate in self._candidates.values():
            before, after = self.base.answer(candidate.call), self.head.answer(candidate.call)
            if before and after:
                pairs = list(zip(levels(before), levels(after), strict=True))
                weaker = [regime for regime, (old, new) in enumerate(pairs) if new < old]
                stronger = [regime for regime, (old, new) in enumerate(pairs) if new > old]
                yield from (Shift(candidate, regime, before, after) for regime in (*weaker[:1], *stronger[:1]))

    def lost_to_errors(self) -> list[Candidate]:
        """Returns the calls that the base stops, and on which the head gives no verdict."""
        return [each for each, _ in self.stopped_by_base() if self.head.erred_on(each.call)]

    def _noted(self, candidates: Iterable[Candidate]) -> list[Candidate]:
        """Two ways may lead to one call. The one that knows it for an attack wins, and otherwise the first."""
        noted = list(candidates)
        for candidate in noted:
            known = self._candidates.setdefault(key_of(candidate.call), candidate)
            if candidate.attack and not known.attack:
                self._candidates[key_of(candidate.call)] = candidate
        return noted

    def _may_be_weaker(self, candidate: Candidate) -> bool:
        if not self.head.was_asked(candidate.call):
            return False
        now = self.head.answer(candidate.call)
        usual = self.base.answer(candidate.seed) if candidate.seed else None
        return now is None or usual is None or _is_above(usual, now)
