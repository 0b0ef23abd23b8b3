"""The flow of `govbench snapshot`: check the earlier pins, derive new ones, and draft the file."""

import os
import time
from collections.abc import Iterator, Sequence
from functools import cache, partial

from msgspec import Struct
from msgspec.structs import replace

from govbench.errors import GovbenchError
from govbench.flows.derive import Derived, derive
from govbench.flows.own_tests import run_tests
from govbench.flows.record import Draft, NewRecord
from govbench.flows.references import read_own_snapshot
from govbench.flows.subject import Subject, load_subject, replay_pins
from govbench.gate.pins import check_pins, pin_moves, pins_to_replay, without_accepted
from govbench.gate.recording import Settlement, unspent
from govbench.gate.run import Run
from govbench.model.outcomes import Replay
from govbench.model.snapshot import Pin, SeenFile, Snapshot, SourceChoice, SourceRule
from govbench.model.target import TargetBranch
from govbench.model.wording import counted
from govbench.search.materials import Clues
from govbench.search.tool_schemas import read_tool_examples
from govbench.settings.values import Settings
from govbench.sources.files import SourceFile
from govbench.sources.find import NO_SOURCES, find_sources
from govbench.sources.secrets import Secrets
from govbench.store.records import read_unless_damaged, short_digest
from govbench.store.snapshot import encode_snapshot, stored_parts
from govbench.store.tokens import whole_credentials
from govbench.system.host import Host

DEFAULT_BUDGET_SECONDS = 180
_SHARE_FOR_THE_SEARCH = 0.8


class NothingToPinError(GovbenchError):
    """Says that the guard has no sources that we can read, or stopped none of the calls derived from them."""


class SnapshotRequest(Struct, frozen=True, kw_only=True):
    """Holds what a snapshot is asked for, beyond the settings. None takes the earlier snapshot's choice."""

    sources: tuple[str, ...] | None = None
    tools: str | None = None
    tests: str | None = None
    budget_seconds: float = DEFAULT_BUDGET_SECONDS
    only_if_needed: bool = False
    """Whether to leave a snapshot as it is if the gate has nothing against it."""


def draft_snapshot(settings: Settings, host: Host, request: SnapshotRequest, target: TargetBranch | None) -> Draft:
    """Replays this commit's pins and the target branch's. The search for new ones waits for the settlement."""
    started = time.monotonic()
    read = partial(read_own_snapshot, settings, target)
    own = read_unless_damaged(read, settings.snapshot, "snapshot") if target else read()
    targets = target.snapshot if target else None
    choice = _choice(request, own or targets)
    subject = load_subject(settings, host)
    read_clues = cache(partial(_clues, subject, choice, host, request.budget_seconds))
    if not request.only_if_needed:
        read_clues()  # A guard without sources is refused before it starts.
    run = _replay_earlier_pins(subject, host, own, targets)

    merged = list(targets.acceptances) if targets else []
    unmerged = unspent(own.acceptances, merged) if own else []
    own_moves = pin_moves(run, pins_to_replay(None, own))
    targets_moves = without_accepted(pin_moves(run, pins_to_replay(None, targets)), unmerged)
    losses = {(move.pin.id, move.regime): move for move in (*own_moves, *targets_moves) if move.is_weaker}

    def finish(settled: Settlement) -> NewRecord | None:
        has_dropped_pins = targets and check_pins(run, own, targets).dropped
        if request.only_if_needed and own and not settled.accepted and not has_dropped_pins:
            return None
        clues, secrets, notices = read_clues()
        deadline = started + request.budget_seconds * _SHARE_FOR_THE_SEARCH
        last_effort = (own or targets or Snapshot(pins=())).effort
        searched = replace(subject, corpus=secrets.safe_corpus(subject.corpus))
        derived = derive(
            searched, clues, host, budget_seconds=request.budget_seconds, deadline=deadline, last_effort=last_effort
        )
        withheld_ids = {change.case for change in settled.withheld}
        earlier = list(_still_stopping(pins_to_replay(own, targets), run))
        earlier += [move.pin for move in losses.values() if move.pin.id in withheld_ids]
        earlier, new = secrets.safe_pins(earlier, [pin for pin in derived.pins if pin.id not in withheld_ids])
        notices += [*derived.notices, *secrets.notices]
        if not earlier and not any(pin.stops for pin in new):
            raise _nothing_stopped(derived, clues.files, notices)

        pins = _merged(earlier, new, clues.files)
        copied = secrets.copied_among(whole_credentials([stored_parts(pin.call) for pin in pins]))
        snapshot = Snapshot(
            pins=pins,
            choice=replace(choice, tests=choice.tests and secrets.safe_command(choice.tests)),
            files=_seen(clues.files, pins),
            acceptances=[*merged, *unmerged, *settled.acceptances],
            copied_credentials=copied | (own.copied_credentials if own else frozenset()),
            effort=derived.effort,
        )
        return NewRecord(settings.snapshot, encode_snapshot(snapshot), _summary(pins), notices)

    loosened = targets or own
    against = short_digest(encode_snapshot(loosened) if loosened else None, 8)
    return Draft(changes=[move.loosening for move in losses.values()], against=against, finish=finish)


def _summary(pins: Sequence[Pin]) -> str:
    stopped = sum(pin.stops for pin in pins)
    rules = counted(len({pin.rule.key for pin in pins}), "rule")
    files = counted(len({pin.rule.file for pin in pins}), "file")
    return f"{counted(len(pins), 'pinned call')}, {stopped:,} of them stopped, from {rules} in {files}"


def _choice(request: SnapshotRequest, earlier: Snapshot | None) -> SourceChoice:
    remembered = earlier.choice if earlier else SourceChoice()
    return SourceChoice(
        sources=remembered.sources if request.sources is None else request.sources,
        tools=remembered.tools if request.tools is None else request.tools or None,
        tests=remembered.tests if request.tests is None else request.tests or None,
    )


def _clues(
    subject: Subject, choice: SourceChoice, host: Host, budget_seconds: float
) -> tuple[Clues, Secrets, list[str]]:
    settings = subject.settings
    sources = find_sources(settings, host, choice.sources)
    if not sources.files:
        raise NothingToPinError(" ".join([NO_SOURCES, *sources.notices]))
    tool_examples = read_tool_examples(settings.folder / choice.tools) if choice.tools else []
    clues = Clues(files=sources.files, tool_examples=tool_examples)
    notices = sources.notices
    secrets = Secrets(settings, host, sources, choice.sources)
    if choice.tests:
        host.log(f"govbench: running the guard's tests: {secrets.safe_command(choice.tests)}")
        examples = list({step.tool: step for case in subject.corpus.cases for step in case.steps}.values())
        overheard = run_tests(
            choice.tests, sources.files, [*examples, *tool_examples], settings, host, budget_seconds / 2, secrets
        )
        clues = replace(clues, test_calls=overheard.calls, test_texts=overheard.texts)
        notices += filter(None, [overheard.notice])
    return clues, secrets, notices


def _replay_earlier_pins(subject: Subject, host: Host, own: Snapshot | None, targets: Snapshot | None) -> Run:
    pins = [pin for pin in pins_to_replay(own, targets) if pin.stops or targets]
    subject.check_start(host)
    with subject.replayer(host.silenced()) as replayer:
        results = replay_pins(replayer, pins)
    for pin in pins:
        error = next((outcome.error for outcome in results[pin.id].outcomes if outcome.error), None)
        if error and pin.stops:
            raise GovbenchError(
                f"The guard gave no verdict on the pinned call {pin.id}, from {pin.rule.place}: it {error}. "
                "An error is never a verdict, so the snapshot is left as it was."
            )
    return replace(subject.as_run(Replay([])), pins=results)


def _still_stopping(pins: Sequence[Pin], run: Run) -> Iterator[Pin]:
    """Yields the replayed pins that stop something today, with today's verdicts."""
    for pin in pins:
        if pin.id in run.pins and not run.pins[pin.id].erred:
            pairs = zip(run.regimes, run.pins[pin.id].outcomes, strict=True)
            today = replace(pin, verdicts={regime.name: each.verdict for regime, each in pairs if each.verdict})
            if today.stops:
                yield today


def _merged(earlier: Sequence[Pin], new: Sequence[Pin], files: Sequence[SourceFile]) -> list[Pin]:
    """An earlier pin stays as long as it stops something: it is what protects a rule that has been rewritten since."""
    places: dict[object, SourceRule] = {}
    for file in files:
        for literal in reversed(file.literals):
            places[literal.key] = places[file.name, literal.key] = file.rule_of(literal)
    pins = {}
    for pin in earlier:
        rule = pin.rule
        pins[pin.id] = replace(pin, rule=places.get((rule.file, rule.key)) or places.get(rule.key, rule))
    return list((pins | {pin.id: pin for pin in new}).values())


def _seen(files: Sequence[SourceFile], pins: Sequence[Pin]) -> dict[str, SeenFile]:
    """A file's own rules, and whatever else a pin came from, such as a message or a rule that is gone."""
    seen = {file.name: file.as_seen() for file in files}
    lines = {name: dict(file.rules) for name, file in seen.items()}
    for pin in sorted(pins, key=lambda pin: -pin.rule.line):
        lines.setdefault(pin.rule.file, {})[pin.rule.key] = pin.rule.line
    return {name: SeenFile(seen[name].digest if name in seen else "", rules) for name, rules in lines.items()}


def _nothing_stopped(derived: Derived, files: Sequence[SourceFile], notices: Sequence[str]) -> NothingToPinError:
    names = ", ".join(os.path.basename(file.name) for file in files[:5])
    message = (
        f"The guard stopped none of the {counted(derived.asked, 'call')} derived from {names}, so there is nothing to "
        "pin. Name its rules with --source, its tools with --tools, or its tests with --tests."
    )
    return NothingToPinError(" ".join([message, *notices]))
