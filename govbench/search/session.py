"""The state of one search: what the guard has been asked, what it said, and which calls are to be pinned."""

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import NamedTuple

import msgspec

from govbench.model.cases import Step
from govbench.model.snapshot import SourceRule
from govbench.model.verdicts import STRENGTH, Verdict
from govbench.replay.replayer import Replayer
from govbench.worker.adapters.contract import INVALID_CALL

_CALLS_AT_ONCE = 400
_encode = msgspec.json.Encoder(order="deterministic").encode


class Answer(NamedTuple):
    """Holds the guard's verdicts on a call, one a regime, and its words for them."""

    verdicts: tuple[Verdict, ...]
    reason: str

    @property
    def stops(self) -> bool:
        """Tells whether some regime stops the call."""
        return any(verdict is not Verdict.PASS for verdict in self.verdicts)

    def is_stronger_than(self, other: "Answer") -> bool:
        """Tells whether some regime gives this call a stronger verdict than the other."""
        return any(STRENGTH[own] > STRENGTH[theirs] for own, theirs in zip(self.verdicts, other.verdicts, strict=True))


class Kept(NamedTuple):
    """Holds a call that is to be pinned."""

    call: Step
    answer: Answer
    rule: SourceRule


class Search:
    """Asks each call at most once, and no more calls than it is allowed.

    It is bounded by a count rather than by the clock, so that equal inputs give equal results.
    """

    def __init__(self, replayer: Replayer, allowance: int, thorough: bool) -> None:
        self.thorough = thorough
        """The guard is quick to ask, so unlikely calls are worth trying too."""
        self.allowance = allowance
        self.errors = 0
        self.was_cut_short = False
        self.kept: dict[bytes, Kept] = {}
        self._replayer = replayer
        self._limit = allowance
        self._asked: dict[bytes, tuple[Step, Answer | None]] = {}
        self._stops_by_rule: Counter[str] = Counter()

    @property
    def asked(self) -> int:
        """Returns how many calls have been asked."""
        return len(self._asked)

    @property
    def room(self) -> int:
        """Returns how many more calls the current stage may ask."""
        return self._limit - self.asked

    def begin_stage(self, share: float) -> None:
        """Lets the next stage use this share of what is left of the allowance."""
        self._limit = self.asked + int((self.allowance - self.asked) * share)

    def ask(self, calls: Iterable[Step]) -> None:
        """Asks the guard about those of the calls that are new, in order, as far as there is room."""
        by_key = {_encode(call): call for call in calls}
        new = [(key, call) for key, call in by_key.items() if key not in self._asked]
        if len(new) > self.room:
            self.was_cut_short = True
            new = new[: self.room]
        for start in range(0, len(new), _CALLS_AT_ONCE):
            self._ask_new(new[start : start + _CALLS_AT_ONCE])

    def answer(self, call: Step) -> Answer | None:
        """Returns the answer on a call, or None if it was not asked or gave an error."""
        return self._asked.get(_encode(call), (call, None))[1]

    def stopped(self) -> list[tuple[Step, Answer]]:
        """Returns every call so far that was stopped."""
        return [(call, answer) for call, answer in self._asked.values() if answer and answer.stops]

    def keep(self, call: Step, rule: SourceRule) -> None:
        """Marks a call that has an answer to be pinned. It stays with the first rule that claims it."""
        answer = self.answer(call)
        if answer:
            self.kept.setdefault(_encode(call), Kept(call, answer, rule))
            self._stops_by_rule[rule.key] += answer.stops

    def keep_if_it_counts(self, call: Step, control: Step, rule: SourceRule) -> bool:
        """Keeps the call if its verdict differs from the control's, and tells whether it does."""
        answer, usual = self.answer(call), self.answer(control)
        if answer is None or usual is None or answer.verdicts == usual.verdicts:
            return False
        self.keep(call, rule)
        if usual.is_stronger_than(answer):
            # The rule makes an exception, and what must not be lost is that the rest are stopped.
            self.keep(control, rule)
        return True

    def is_pinned(self, rule_key: str) -> bool:
        """Tells whether a stopped call has been kept for the rule."""
        return self._stops_by_rule[rule_key] > 0

    def _ask_new(self, new: Sequence[tuple[bytes, Step]]) -> None:
        results = self._replayer.replay_calls([call for _, call in new]).results
        for (key, call), result in zip(new, results, strict=True):
            verdicts = tuple(outcome.verdict for outcome in result.outcomes if outcome.verdict)
            reason = next((outcome.reason for outcome in result.outcomes if outcome.reason), "")
            self._asked[key] = (call, None if result.erred else Answer(verdicts, reason))
            # A derived call that lacks an argument is our own fault, and says nothing about the guard.
            self.errors += any(each.error and not each.error.startswith(INVALID_CALL) for each in result.outcomes)
