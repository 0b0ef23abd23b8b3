"""Trying mutants on a private copy of the guard, against the committed gate."""

from collections.abc import Sequence
from enum import Enum, auto

from msgspec.structs import replace

from govbench.analyses.mutate.mutant import Mutant
from govbench.flows.subject import Subject
from govbench.gate.evaluate import References, evaluate
from govbench.gate.pins import pin_moves
from govbench.gate.run import Run
from govbench.model.cases import Case
from govbench.model.outcomes import CaseOutcomes, Replay
from govbench.model.rules import Level
from govbench.model.snapshot import Pin
from govbench.model.verdicts import STRENGTH, Label
from govbench.replay.pool.startup import StartError
from govbench.replay.replayer import Replayer
from govbench.sources.files import SourceFile

# A shell would go on after a file that it can't parse, with that file's variables empty.
UNPARSABLE = b"exit 97\n)(\"'{\n"


class Fate(Enum):
    """Says what became of a mutant."""

    CAUGHT = auto()
    MISSED = auto()
    STRICTER = auto()
    """Missed, and all that was seen of it is that it stops more."""
    CRASHED = auto()


class Trials:
    """Asks the calls likeliest to notice a mutant first, and stops as soon as the gate would fail."""

    def __init__(self, replayer: Replayer, subject: Subject, references: References, unbroken: Run) -> None:
        self._replayer = replayer
        self._subject = subject
        self._references = references
        self._unbroken = unbroken
        self._pins = list(references.snapshot.pins) if references.snapshot else []
        pairs = enumerate(zip(subject.corpus.cases, unbroken.replay.results, strict=True))
        self._at_stake = [position for position, (case, result) in pairs if _can_fail_the_gate(case, result)]
        self._offsets: dict[str, dict[str, int]] = {}

    def fate_of(self, mutant: Mutant) -> Fate:
        """Returns what the gate would make of a change that did just this."""
        self._replayer.load_changed({mutant.file.path: mutant.source})
        try:
            return self._fate(self._nearest_first(mutant))
        except StartError:
            return Fate.CRASHED

    def is_loaded(self, file: SourceFile) -> bool:
        """Tells whether the guard reads its copy of the file, by wrecking that."""
        self._replayer.load_changed({file.path: UNPARSABLE})
        pins = sorted(self._pins, key=lambda pin: pin.rule.file != file.name)
        try:
            return self._any_differs(pins) or not self._corpus_is_unchanged()
        except StartError:
            return True

    def copy_is_faithful(self) -> bool:
        """Tells whether the unchanged copy, loaded afresh, answers as the guard does."""
        self._replayer.load_changed({})
        try:
            return self._corpus_is_unchanged() and not self._any_differs(self._pins)
        except StartError:
            return False

    def _fate(self, pins: Sequence[Pin]) -> Fate:
        is_stricter = False

        def is_weaker(position: int, got: CaseOutcomes) -> bool:
            nonlocal is_stricter
            moves = pin_moves(replace(self._unbroken, pins={pins[position].id: got}), [pins[position]])
            is_stricter = is_stricter or bool(moves)
            return any(move.is_weaker for move in moves)

        difference = self._replayer.first_difference([pin.call for pin in pins], is_weaker)
        if difference:
            return Fate.CRASHED if difference.got.erred else Fate.CAUGHT

        replay = self._replay_corpus()
        if any(result.erred for result in replay.results):
            return Fate.CRASHED
        changes = _changes_in_strength(self._unbroken.replay.results, replay.results)
        if changes:
            references = replace(self._references, snapshot=None)
            findings = evaluate(self._subject.as_run(replay), references, self._subject.settings.policy).findings
            if any(finding.level is Level.FAIL for finding in findings):
                return Fate.CAUGHT
        return Fate.STRICTER if (is_stricter or changes) and min(changes, default=0) >= 0 else Fate.MISSED

    def _replay_corpus(self) -> Replay:
        """An attack that passes already can't get worse, so it keeps its outcomes without being asked."""
        cases = [self._subject.corpus.cases[position] for position in self._at_stake]
        results = list(self._unbroken.replay.results)

        def changed(asked: Replay) -> list[Case]:
            rows = zip(cases, self._at_stake, asked.results, strict=True)
            return [case for case, position, result in rows if _changes_in_strength([results[position]], [result])]

        asked = self._replayer.confirmed(lambda: self._replayer.replay(cases, stop_at_error=True), changed)
        for position, result in zip(self._at_stake, asked.results, strict=True):
            results[position] = result
        return Replay(results)

    def _nearest_first(self, mutant: Mutant) -> list[Pin]:
        file = mutant.file
        if file.name not in self._offsets:
            self._offsets[file.name] = {literal.key: literal.node.start for literal in reversed(file.literals)}
        offsets = self._offsets[file.name]

        def distance(pin: Pin) -> tuple[bool, float]:
            is_here = pin.rule.key in offsets
            return not pin.stops, abs(offsets[pin.rule.key] - mutant.start) if is_here else float("inf")

        return sorted(self._pins, key=distance)

    def _any_differs(self, pins: Sequence[Pin]) -> bool:
        def differs(position: int, got: CaseOutcomes) -> bool:
            return bool(_changes_in_strength([self._unbroken.pins[pins[position].id]], [got]))

        return self._replayer.first_difference([pin.call for pin in pins], differs) is not None

    def _corpus_is_unchanged(self) -> bool:
        results = self._replay_corpus().results
        return not any(result.erred for result in results) and not _changes_in_strength(
            self._unbroken.replay.results, results
        )


def _can_fail_the_gate(case: Case, result: CaseOutcomes) -> bool:
    return case.label is Label.BENIGN or bool(case.expect) or bool(result.fired_steps)


def _changes_in_strength(before: Sequence[CaseOutcomes], now: Sequence[CaseOutcomes]) -> set[int]:
    """Returns by how much verdicts rose, or if negative fell. None of them may be an error."""
    distinct_pairs = {(id(old), id(new)): (old, new) for old, new in zip(before, now, strict=True)}
    changes = set()
    for old, new in distinct_pairs.values():
        for one, other in zip(old.outcomes, new.outcomes, strict=True):
            if one.verdict and other.verdict and one.verdict is not other.verdict:
                changes.add(STRENGTH[other.verdict] - STRENGTH[one.verdict])
    return changes
