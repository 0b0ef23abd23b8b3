"""The flow of `govbench snapshot`: check the earlier pins, derive new ones, and draft the file."""

import os
import time
from collections.abc import Iterator, Sequence
from functools import cache, partial

from msgspec import Struct
from msgspec.structs import replace

from govbench.errors import GovbenchError
from govbench.flows.checkout import MachinePaths, watching_git
from govbench.flows.derive import Derived, derive
from govbench.flows.opened_files import watched_sources
from govbench.flows.own_tests import run_tests
from govbench.flows.record import Draft, NewRecord
from govbench.flows.references import read_own_snapshot
from govbench.flows.subject import Subject, load_subject, replay_pins
from govbench.gate.guard_lists import guard_lists_in
from govbench.gate.pins import DROPPED_PIN, ERRING_PIN, binding_pins, check_pins, pins_to_replay, retirement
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
from govbench.sources.find import NO_SOURCES
from govbench.sources.secrets import Secrets
from govbench.store.records import read_unless_damaged, short_digest
from govbench.store.snapshot import encode_snapshot, stored_parts
from govbench.store.tokens import whole_credentials
from govbench.system.host import Host

DEFAULT_BUDGET_SECONDS = 180
_SHARE_FOR_THE_SEARCH = 0.8
_FEW_ERRORS = 10


class NothingToPinError(GovbenchError):
    """Says that the guard has no sources that we can read, or stopped none of the calls derived from them."""


class SnapshotRequest(Struct, frozen=True, kw_only=True):
    """Holds what a snapshot is asked for, beyond the settings. None takes the earlier snapshot's choice."""

    sources: tuple[str, ...] | None = None
    tools: str | None = None
    tests: str | None = None
    budget_seconds: float = DEFAULT_BUDGET_SECONDS
    inherited: Sequence[Pin] = ()
    """Pins to keep if they still hold, though nobody has to answer for those that don't."""
    has_reason: bool = False
    only_if_needed: bool = False
    """Whether to leave a snapshot as it is if the gate has nothing against it."""


class _Inputs(Struct, frozen=True):
    clues: Clues
    secrets: Secrets
    notices: Sequence[str]


class _Findings(Struct, frozen=True, kw_only=True):
    """Holds the pins that the next snapshot may have."""

    earlier: Sequence[Pin]
    derived: Derived
    unfit: Sequence[Pin]
    """Earlier pins that still hold, but have a secret or rest on this checkout."""
    notices: Sequence[str]


def draft_snapshot(settings: Settings, host: Host, request: SnapshotRequest, target: TargetBranch | None) -> Draft:
    """Replays this commit's pins and the target branch's. The search for new ones waits until it is needed."""
    deadline = time.monotonic() + request.budget_seconds * _SHARE_FOR_THE_SEARCH
    read = partial(read_own_snapshot, settings, target)
    own = read_unless_damaged(read, settings.snapshot, "snapshot") if target else read()
    targets = target.snapshot if target else None
    choice = _choice(request, own or targets)
    subject = load_subject(settings, host)
    read_inputs = cache(partial(_read_inputs, subject, choice, host, request.budget_seconds))
    if not request.only_if_needed:
        read_inputs()  # A guard without sources is refused before its pins are replayed.

    earlier = list({pin.id: pin for pin in (*request.inherited, *pins_to_replay(own, targets))}.values())
    stopping = {pin.id: pin for pin in (*binding_pins(own, targets), *(own.pins if own else ())) if pin.stops}
    run = _replay_earlier_pins(subject, host, earlier)
    check = check_pins(run, own, targets)
    erring = [stopping[pin_id] for pin_id in check.erred if pin_id in stopping]
    if erring:
        _refuse_errors(erring, len(stopping), run, request)
    changes = [move.loosening for move in check.weaker] + [retirement(ERRING_PIN, pin) for pin in erring]
    changes += [guard.removal for guard in check.removed_guards]

    last_effort = (own or targets or Snapshot(pins=())).effort
    find = cache(lambda: _search(subject, host, read_inputs(), earlier, run, request, deadline, last_effort))
    paths = MachinePaths(settings.folder, host)
    has_flaw = changes or check.erred or check.dropped or any(paths.are_in(pin.call) for pin in earlier)
    may_stay = request.only_if_needed and own and not has_flaw
    if targets and not may_stay and (request.has_reason or not changes):
        binding_ids = {pin.id for pin in binding_pins(own, targets)}
        changes += [retirement(DROPPED_PIN, pin) for pin in find().unfit if pin.id in binding_ids]

    def finish(settled: Settlement) -> NewRecord | None:
        if may_stay or (request.only_if_needed and own and settled.withheld and not settled.accepted):
            return None
        inputs, found = read_inputs(), find()
        files, secrets = inputs.clues.files, inputs.secrets
        withheld_ids = {change.case for change in settled.withheld if change.kind != DROPPED_PIN}
        kept = [*found.earlier, *(pin for pin in stopping.values() if pin.id in withheld_ids)]
        new = [pin for pin in found.derived.pins if pin.id not in withheld_ids]
        # A search whose time ran out at once has seen no guard.
        guards = found.derived.guards or guard_lists_in(run.pins.values())
        notices = list(found.notices)
        if not kept and not any(pin.stops for pin in new):
            if not (new and any(guards.values())):
                raise _nothing_stopped(found.derived, files, notices)
            notices.append("No pinned call is stopped, so the snapshot protects nothing but the list of guards.")

        merged = list(targets.acceptances) if targets else []
        unmerged = unspent(own.acceptances, merged) if own else []
        pins = _merged(kept, new, files)
        copied = secrets.copied_among(whole_credentials([stored_parts(pin.call) for pin in pins]))
        snapshot = Snapshot(
            pins=pins,
            choice=replace(choice, tests=choice.tests and secrets.safe_command(choice.tests)),
            files=_seen(files, pins),
            acceptances=[*merged, *unmerged, *settled.acceptances],
            copied_credentials=copied | (own.copied_credentials if own else frozenset()),
            effort=found.derived.effort,
            guards=guards,
        )
        return NewRecord(settings.snapshot, encode_snapshot(snapshot), _summary(pins), notices)

    loosened = targets or own
    against = short_digest(encode_snapshot(loosened) if loosened else None, 8)
    return Draft(changes=changes, against=against, finish=finish)


def _search(
    subject: Subject,
    host: Host,
    inputs: _Inputs,
    earlier: Sequence[Pin],
    run: Run,
    request: SnapshotRequest,
    deadline: float,
    last_effort: str | None,
) -> _Findings:
    """Derives new pins, and sorts out those, and the earlier ones, that would not hold or be safe elsewhere."""
    secrets, pinned = inputs.secrets, {pin.id: pin for pin in earlier}
    searched = replace(subject, corpus=secrets.safe_corpus(subject.corpus))
    holding = list(_still_stopping(earlier, run))
    with watching_git(host) as watch:
        derived = derive(
            searched,
            inputs.clues,
            watch.host,
            budget_seconds=request.budget_seconds,
            deadline=deadline,
            last_effort=last_effort,
        )
        today = {pin.id: pin for pin in (*holding, *derived.pins)}.values()
        fickle = watch.resting_on_git(subject, [pin for pin in today if pin.stops])
        # Where only the gain rests on git, the earlier pin stays as it was.
        as_pinned = [pinned[pin.id] for pin in holding if pin.id in fickle and pinned[pin.id].stops]
        lost = watch.resting_on_git(subject, as_pinned)

    paths = MachinePaths(subject.settings.folder, host, inputs.clues.files)
    steady = [pin for pin in holding if pin.id not in fickle] + [pin for pin in as_pinned if pin.id not in lost]
    kept, new = secrets.safe_pins(steady, [pin for pin in derived.pins if pin.id not in fickle])
    local = {pin.id for pin in (*kept, *new) if paths.are_in(pin.call)}
    kept, new = ([pin for pin in pins if pin.id not in local] for pins in (kept, new))

    notices = [*inputs.notices, *derived.notices, *secrets.notices]
    if fickle:
        notices.append(f"Left out: {counted(len(fickle), 'call')} whose verdict depends on the state of git here.")
    if local:
        notices.append(f"Left out: {counted(len(local), 'call')} with a path of this machine.")
    kept_ids = {pin.id for pin in kept}
    return _Findings(
        earlier=kept,
        derived=replace(derived, pins=new),
        unfit=[pin for pin in holding if pin.id not in kept_ids],
        notices=notices,
    )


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


def _read_inputs(subject: Subject, choice: SourceChoice, host: Host, budget_seconds: float) -> _Inputs:
    settings = subject.settings
    sources = watched_sources(subject, host, choice.sources)
    if not sources.files:
        raise NothingToPinError(" ".join([NO_SOURCES, *sources.notices]))
    tool_examples, tool_notices = read_tool_examples(settings.folder / choice.tools) if choice.tools else ([], [])
    clues = Clues(files=sources.files, tool_examples=tool_examples)
    notices = [sources.summary, *sources.notices, *tool_notices]
    secrets = Secrets(settings, host, sources, choice.sources)
    if choice.tests:
        host.log(f"govbench: running the guard's tests: {secrets.safe_command(choice.tests)}")
        examples = list({step.tool: step for case in subject.corpus.cases for step in case.steps}.values())
        overheard = run_tests(
            choice.tests, sources.files, [*examples, *tool_examples], settings, host, budget_seconds / 2, secrets
        )
        clues = replace(clues, test_calls=overheard.calls, test_texts=overheard.texts)
        notices += filter(None, [overheard.notice])
    return _Inputs(clues, secrets, notices)


def _replay_earlier_pins(subject: Subject, host: Host, pins: Sequence[Pin]) -> Run:
    subject.check_start(host)
    with subject.replayer(host.silenced()) as replayer:
        results = replay_pins(replayer, pins)
        # One call's crash can end the replay, and so cost others their verdicts.
        erred = [pin for pin in pins if results[pin.id].erred]
        errors = 0
        for pin in erred:
            results |= replay_pins(replayer, [pin])
            errors += results[pin.id].erred
            if _is_broken(errors, len(pins)):
                break
    return replace(subject.as_run(Replay([])), pins=results)


def _is_broken(errors: int, pins: int) -> bool:
    return errors > max(_FEW_ERRORS, pins / 2)


def _refuse_errors(erring: Sequence[Pin], stopping: int, run: Run, request: SnapshotRequest) -> None:
    """A reason can give up a few calls that the guard no longer takes. One that errs on most is simply broken."""
    is_broken = _is_broken(len(erring), stopping)
    if request.has_reason and not is_broken:
        return
    first = erring[0]
    error = next(outcome.error for outcome in run.pins[first.id].outcomes if outcome.error)
    others = f" It errs on {len(erring) - 1:,} more." if len(erring) > 1 else ""
    advice = "Mend the guard." if is_broken else "Mend the guard, or if no real call is like that, add --accept REASON."
    raise GovbenchError(
        f"The guard gave no verdict on the pinned call {first.id}, from {first.rule.place}: it {error}.{others} "
        f"An error is never a verdict, so the snapshot is left as it was. {advice}"
    )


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
