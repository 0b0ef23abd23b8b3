"""The flow of `govbench snapshot`: check the earlier pins, derive new ones, and write the file."""

import os
import time
from collections.abc import Sequence

from msgspec import Struct
from msgspec.structs import replace

from govbench.errors import GovbenchError
from govbench.flows.derive import Derived, derive
from govbench.flows.own_tests import run_tests
from govbench.flows.references import read_own_snapshot
from govbench.flows.subject import Subject, load_subject, replay_pins
from govbench.gate.pins import pin_moves, pins_to_replay, without_accepted
from govbench.gate.recording import unspent
from govbench.model.baseline import Acceptance, Loosening
from govbench.model.outcomes import CaseOutcomes, Replay
from govbench.model.snapshot import Pin, SeenFile, Snapshot, SourceChoice, SourceRule
from govbench.model.target import TargetBranch
from govbench.model.verdicts import Verdict
from govbench.model.wording import counted
from govbench.search.materials import Clues
from govbench.search.tool_schemas import read_tool_examples
from govbench.settings.values import Settings
from govbench.sources.files import SourceFile
from govbench.sources.find import NO_SOURCES, find_sources
from govbench.sources.secrets import Secrets
from govbench.store.ownership import could_be_damaged_copy
from govbench.store.snapshot import encode_snapshot, snapshot_digest
from govbench.store.tokens import whole_credentials
from govbench.store.versions import LaterFormatError
from govbench.system.atomic import write_atomically
from govbench.system.host import Host

DEFAULT_BUDGET_SECONDS = 180
_SHARE_FOR_THE_SEARCH = 0.8


class NothingToPinError(GovbenchError):
    """Says that the guard has no sources that we can read, or stopped none of the calls derived from them."""


class Request(Struct, frozen=True, kw_only=True):
    """Holds what a snapshot is asked for, beyond the settings. None takes the earlier snapshot's choice."""

    sources: tuple[str, ...] | None = None
    tools: str | None = None
    tests: str | None = None
    budget_seconds: float = DEFAULT_BUDGET_SECONDS
    reason: str | None = None


class Taken(Struct, frozen=True, kw_only=True):
    """Says what came of an attempt to take a snapshot."""

    snapshot: Snapshot | None
    """None if it was not written, because the losses need a reason."""
    losses: Sequence[Loosening]
    notices: Sequence[str] = ()


def take_snapshot(settings: Settings, host: Host, request: Request, target: TargetBranch | None = None) -> Taken:
    """Pins the guard's verdicts. A target branch's pins are kept too, and a loss against either needs a reason."""
    started = time.monotonic()
    own = _own_snapshot(settings, target)
    targets = target.snapshot if target else None
    choice = _choice(request, own or targets)
    subject = load_subject(settings, host)
    clues, secrets, notices = _clues(subject, choice, host, request.budget_seconds)

    earlier = _replay_earlier_pins(subject, host, own, targets)
    if earlier.losses and request.reason is None:
        return Taken(snapshot=None, losses=earlier.losses)
    acceptances = list(earlier.acceptances)
    if earlier.losses and request.reason:
        acceptances.append(Acceptance(request.reason, snapshot_digest(targets or own), tuple(earlier.losses)))

    deadline = started + request.budget_seconds * _SHARE_FOR_THE_SEARCH
    last_effort = (own or targets or Snapshot(pins=())).effort
    searched = replace(subject, corpus=secrets.safe_corpus(subject.corpus))
    derived = derive(
        searched, clues, host, budget_seconds=request.budget_seconds, deadline=deadline, last_effort=last_effort
    )
    earlier_pins, new_pins = secrets.safe_pins(earlier.pins, derived.pins)
    notices += [*derived.notices, *secrets.notices]
    if not earlier_pins and not any(pin.stops for pin in new_pins):
        raise _nothing_stopped(derived, clues.files, notices)

    pins = _merged(earlier_pins, new_pins, clues.files)
    copied = secrets.copied_among(whole_credentials([[pin.call.tool, pin.call.args] for pin in pins]))
    snapshot = Snapshot(
        pins=pins,
        choice=replace(choice, tests=choice.tests and secrets.safe_command(choice.tests)),
        files=_seen(clues.files, pins),
        acceptances=acceptances,
        copied_credentials=copied | (own.copied_credentials if own else frozenset()),
        effort=derived.effort,
    )
    write_atomically(settings.snapshot, encode_snapshot(snapshot))
    return Taken(snapshot=snapshot, losses=earlier.losses, notices=notices)


class _Earlier(Struct, frozen=True, kw_only=True):
    pins: Sequence[Pin]
    """Those that stopped something, with today's verdicts."""
    losses: Sequence[Loosening]
    acceptances: Sequence[Acceptance]


def _own_snapshot(settings: Settings, target: TargetBranch | None) -> Snapshot | None:
    """Starting again from the target branch is how a snapshot with conflict markers is mended."""
    try:
        return read_own_snapshot(settings, target)
    except GovbenchError as error:
        if target and could_be_damaged_copy(settings.snapshot) and not isinstance(error, LaterFormatError):
            return None
        raise


def _choice(request: Request, earlier: Snapshot | None) -> SourceChoice:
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


def _replay_earlier_pins(subject: Subject, host: Host, own: Snapshot | None, targets: Snapshot | None) -> _Earlier:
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

    run = replace(subject.as_run(Replay([])), pins=results)
    merged = list(targets.acceptances) if targets else []
    new = unspent(own.acceptances, merged) if own else []
    own_moves = pin_moves(run, [pin for pin in own.pins if pin.stops]) if own else []
    targets_moves = without_accepted(pin_moves(run, pins_to_replay(None, targets)), new)
    losses = {(move.pin.id, move.regime): move.loosening for move in (*own_moves, *targets_moves) if move.is_weaker}
    today = [replace(pin, verdicts=_verdicts(results[pin.id], subject)) for pin in pins if not results[pin.id].erred]
    return _Earlier(pins=[pin for pin in today if pin.stops], losses=list(losses.values()), acceptances=[*merged, *new])


def _verdicts(result: CaseOutcomes, subject: Subject) -> dict[str, Verdict]:
    pairs = zip(subject.settings.regimes, result.outcomes, strict=True)
    return {regime.name: outcome.verdict for regime, outcome in pairs if outcome.verdict}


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
