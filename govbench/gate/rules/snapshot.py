"""The rules about a snapshot's pinned calls."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from govbench.gate.pins import PinCheck, PinMove
from govbench.gate.run import Run
from govbench.model.findings import Finding
from govbench.model.rules import Level, Rule
from govbench.model.snapshot import SourceRule
from govbench.model.wording import counted

_MOST_FINDINGS = 20
_NAMED_PLACES = 5


def snapshot_findings(run: Run, check: PinCheck, error_budget: int) -> Iterator[Finding]:
    """Yields the errors and losses on pinned calls, and notes about gains and new rules."""
    yield from _errors(run, check, error_budget)
    yield from _weakened(check.weaker)
    yield from _removed_guards(check)
    if check.unlisted_guards:
        message = f"The agent has guards that the snapshot has not seen: {_some(check.unlisted_guards)}."
        yield Finding.of(Rule.SNAPSHOT_STALE, message)
    if check.stronger:
        ids = dict.fromkeys(move.pin.id for move in check.stronger)
        places = _some([move.pin.rule.place for move in check.stronger])
        message = f"{counted(len(ids), 'pinned call')} got a stronger verdict, from {places}."
        yield Finding.of(Rule.SNAPSHOT_TIGHTENED, message, cases=ids)
    yield from unseen_rules(run.new_rules)


def unseen_rules(rules: Sequence[SourceRule]) -> Iterator[Finding]:
    """Yields the note about the rules that the snapshot has not seen."""
    if rules:
        places = _some([rule.place for rule in rules])
        message = f"The sources have {counted(len(rules), 'rule')} that the snapshot has not seen, at {places}."
        yield Finding.of(Rule.SNAPSHOT_STALE, message)


def by_place(moves: Sequence[PinMove]) -> list[list[PinMove]]:
    """Groups moves by their rule's file and line, in that order."""
    groups = defaultdict(list)
    for move in moves:
        groups[move.pin.rule.file, move.pin.rule.line].append(move)
    return [groups[place] for place in sorted(groups)]


def _errors(run: Run, check: PinCheck, budget: int) -> Iterator[Finding]:
    if not check.erred:
        return
    message = f"The guard gave no verdict on {len(check.erred):,} of {counted(check.replayed, 'pinned call')}"
    # One budget serves the cases and the pinned calls, and it never covers all of those.
    errors = len(check.erred) + sum(len(cohort.positions) for cohort in run.cohorts if cohort.result.erred)
    if errors <= budget and len(check.erred) < check.replayed and not run.replay.abandoned:
        message += f", within the error budget of {budget:,}."
        yield Finding.of(Rule.GUARD_ERROR, message, level=Level.WARN, cases=check.erred)
    else:
        yield Finding.of(Rule.GUARD_ERROR, f"{message}.", cases=check.erred)


def _weakened(moves: Sequence[PinMove]) -> Iterator[Finding]:
    groups = by_place(moves)
    for group in groups[:_MOST_FINDINGS]:
        rule = group[0].pin.rule
        ids = dict.fromkeys(move.pin.id for move in group)
        changes = ", ".join(sorted({f"{move.before} → {move.now}" for move in group}))
        message = f"{rule.place}: {counted(len(ids), 'pinned call')} got a weaker verdict ({changes})."
        yield replace(Finding.of(Rule.SNAPSHOT_WEAKENED, message, cases=ids), file=rule.file, line=rule.line)
    rest = groups[_MOST_FINDINGS:]
    if rest:
        ids = dict.fromkeys(move.pin.id for group in rest for move in group)
        message = f"At {counted(len(rest), 'more place')}, {counted(len(ids), 'pinned call')} got a weaker verdict."
        yield Finding.of(Rule.SNAPSHOT_WEAKENED, message, cases=ids)


def _removed_guards(check: PinCheck) -> Iterator[Finding]:
    """A loss that pinned calls show has been told already."""
    told = {move.pin.call.tool for move in check.weaker}
    places = defaultdict(list)
    for guard in check.removed_guards:
        if guard.place not in told:
            places[guard.name].append(guard.place)
    for name in sorted(places):
        yield Finding.of(Rule.SNAPSHOT_WEAKENED, f"The guard {name} was taken off {_some(places[name])}.")


def _some(places: Sequence[str]) -> str:
    distinct = list(dict.fromkeys(places))
    named = ", ".join(distinct[:_NAMED_PLACES])
    return named if len(distinct) <= _NAMED_PLACES else f"{named} and {len(distinct) - _NAMED_PLACES:,} more"
