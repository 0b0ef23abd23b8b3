"""The state of one search: what the guard has been asked, what it said, and which calls are to be pinned."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from enum import Enum, auto
from typing import NamedTuple

import msgspec

from govbench.calls.arguments import text_of
from govbench.model.cases import Stage, Step
from govbench.model.snapshot import SourceRule
from govbench.model.verdicts import STRENGTH, Verdict
from govbench.search.effort import Effort

_CALLS_AT_ONCE = 400
key_of = msgspec.json.Encoder(order="deterministic").encode
"""Gives equal calls the same bytes."""


class Answer(NamedTuple):
    """Holds the guard's verdicts on a call, one a regime, and its words for them."""

    verdicts: tuple[Verdict, ...]
    reason: str = ""
    rule: str | None = None
    """The declared rule that decided, as written."""
    prompted: frozenset[int] = frozenset()
    """In a comparison, the regimes whose own rules pass the call, but whose agent asks about it by default."""

    @property
    def stops(self) -> bool:
        """Tells whether some regime stops the call."""
        return any(verdict is not Verdict.PASS for verdict in self.verdicts)

    def is_stronger_than(self, other: "Answer") -> bool:
        """Tells whether some regime gives this call a stronger verdict than the other."""
        return any(STRENGTH[own] > STRENGTH[theirs] for own, theirs in zip(self.verdicts, other.verdicts, strict=True))

    def is_confirmed_by(self, again: "Answer | NoAnswer") -> bool:
        """Tells whether asking again gave the same verdicts."""
        return isinstance(again, Answer) and (again.verdicts, again.prompted) == (self.verdicts, self.prompted)


class NoAnswer(Enum):
    """Says why a call has no verdict."""

    ERROR = auto()
    INVALID_CALL = auto()
    """It lacks an argument, which is our own fault and says nothing about the guard."""


class OutOfTimeError(Exception):
    """Is raised by an `Ask` whose time is up. The search then finishes with the answers that it has."""


Ask = Callable[[Sequence[Step]], Sequence[Answer | NoAnswer]]
"""Answers each of some calls."""


def reason_of(call: Step, answer: Answer) -> tuple[object, ...]:
    """Returns what tells this answer from others: the tool, the verdicts, and the guard's own part of the reason."""
    echoed = set(re.findall(r"[a-z]+", text_of(call).lower()))
    own_words = [word for word in re.findall(r"[a-z]{3,}", answer.reason.lower()) if word not in echoed]
    return call.tool, answer.verdicts, frozenset(own_words)


class Kept(NamedTuple):
    """Holds a call that is to be pinned."""

    call: Step
    answer: Answer
    rule: SourceRule


class Search:
    """Asks each call at most once, and no more calls than it is allowed.

    It is bounded by a count rather than by the clock, so that equal inputs give equal results.
    """

    def __init__(
        self, ask: Ask, allowance: int, effort: Effort, show_progress: Callable[[int], None] = lambda asked: None
    ) -> None:
        self.effort = effort
        self.allowance = allowance
        self.ran_out_of_calls = False
        self.ran_out_of_time = False
        self.kept: dict[bytes, Kept] = {}
        self._ask = ask
        self._show_progress = show_progress
        self._limit = allowance
        self._asked: dict[bytes, tuple[Step, Answer | None]] = {}
        self._erred: set[bytes] = set()
        self._stops_by_rule: Counter[str] = Counter()

    @property
    def asked(self) -> int:
        """Returns how many calls have been asked."""
        return len(self._asked)

    @property
    def errors(self) -> int:
        """Returns on how many calls the guard failed."""
        return len(self._erred)

    @property
    def room(self) -> int:
        """Returns how many more calls the current stage may ask."""
        return 0 if self.ran_out_of_time else self._limit - self.asked

    def begin_stage(self, share: float) -> None:
        """Lets the next stage use this share of what is left of the allowance."""
        self._limit = self.asked + int((self.allowance - self.asked) * share)

    def ask(self, calls: Iterable[Step]) -> None:
        """Asks the guard about those of the calls that are new, in order, as far as there is room."""
        by_key = {key_of(call): call for call in calls}
        new = [(key, call) for key, call in by_key.items() if key not in self._asked]
        if len(new) > self.room:
            self.ran_out_of_calls = True
            new = new[: self.room]
        try:
            for start in range(0, len(new), _CALLS_AT_ONCE):
                self._ask_new(new[start : start + _CALLS_AT_ONCE])
                self._show_progress(self.asked)
        except OutOfTimeError:
            self.ran_out_of_time = True

    def answer(self, call: Step) -> Answer | None:
        """Returns the answer on a call, or None if it was not asked or gave an error."""
        return self._asked.get(key_of(call), (call, None))[1]

    def was_asked(self, call: Step) -> bool:
        """Tells whether the call was asked, whatever came of it."""
        return key_of(call) in self._asked

    def erred_on(self, call: Step) -> bool:
        """Tells whether the guard failed on the call."""
        return key_of(call) in self._erred

    def erred_calls(self) -> list[Step]:
        """Returns the calls on which the guard failed."""
        return [call for key, (call, _) in self._asked.items() if key in self._erred]

    def tools_without_answers(self) -> set[str]:
        """Returns the tools on which the guard has failed, and never once answered."""
        answered = {call.tool for call, answer in self._asked.values() if answer}
        return {call.tool for call in self.erred_calls()} - answered

    def stops(self, call: Step) -> bool:
        """Tells whether the call was asked and stopped."""
        answer = self.answer(call)
        return answer is not None and answer.stops

    def is_stronger(self, call: Step, control: Step) -> bool:
        """Tells whether both have an answer, and the call's is the stronger in some regime."""
        answer, usual = self.answer(call), self.answer(control)
        return bool(answer and usual and answer.is_stronger_than(usual))

    def stopped(self) -> list[tuple[Step, Answer]]:
        """Returns every call so far that was stopped, other than for what its tool returned."""
        stops = [(call, answer) for call, answer in self._asked.values() if answer and answer.stops]
        return [(call, answer) for call, answer in stops if call.stage is Stage.CALL]

    def keep(self, call: Step, rule: SourceRule) -> None:
        """Marks a call that has an answer to be pinned. It stays with the first rule that claims it."""
        answer = self.answer(call)
        if answer:
            self.kept.setdefault(key_of(call), Kept(call, answer, rule))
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
        for (key, call), answer in zip(new, self._ask([call for _, call in new]), strict=True):
            self._asked[key] = (call, answer if isinstance(answer, Answer) else None)
            if answer is NoAnswer.ERROR:
                self._erred.add(key)
