"""The flow of `govbench init`: find the guard, measure it, and write the files that are not there yet."""

import os
import time
from collections.abc import Callable, Sequence
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from govbench.documents.text import read_text
from govbench.errors import GovbenchError
from govbench.flows.check import Caller, check
from govbench.flows.diff import settings_for_diff
from govbench.flows.init.agents import remarks_on, what_the_project_adds
from govbench.flows.init.guard import Layer, find_guard
from govbench.flows.init.installs import job_setup_for
from govbench.flows.init.settings import DRAFTED_CASES, as_settings, first_files, without_large_inputs
from govbench.flows.init.workflow import diff_inputs, workflow_file, workflow_text
from govbench.flows.record import Recording, record, record_drafts
from govbench.flows.sides import with_layers
from govbench.flows.snapshot import NothingToPinError, SnapshotRequest, draft_snapshot
from govbench.flows.subject import load_subject
from govbench.gate.recording import Consent
from govbench.gate.run import Run
from govbench.guards.kinds.frameworks import FrameworkKind
from govbench.model.rules import Rule
from govbench.model.verdicts import Label, Verdict
from govbench.replay.repeats import regimes_that_differ
from govbench.report.document import Report
from govbench.report.formats.text import render_first_look
from govbench.settings.merge import USUAL_NAMES, load_settings
from govbench.settings.values import DEFAULT_CONFIG, Flags, Settings
from govbench.system.atomic import write_atomically
from govbench.system.git import repository_root
from govbench.system.host import Host

_LEFT_OUT = "The guard fails on very large inputs, which an attacker could use. The settings leave those out for now.\n"
# A small corpus is replayed more often, since a coin can fall the same way twice.
_ANSWERS_WANTED = 100
_MOST_REPEATS = 10
_PATIENCE_SECONDS = 2


class InitRequest(Struct, frozen=True, kw_only=True):
    """Holds what `init` is asked for."""

    guard: str | None
    corpus: Sequence[str]
    action: str
    wants_snapshot: bool
    flags: Flags = Flags()


class SetUp(Struct, frozen=True, kw_only=True):
    """Says how far `init` got."""

    settings: Settings
    settings_file: Path
    workflow: Path
    to_install: Sequence[str] = ()
    """What the hooks need, and the new workflow doesn't install."""
    kept: Sequence[Path] = ()
    """The files that were there already."""
    failed_check: Report | None = None
    """The run against a baseline that was there already, if it did not pass. Nothing was written then."""
    refusal: Recording | None = None
    """Why no baseline could be recorded. The settings and the workflow were written."""
    snapshot: Recording | NothingToPinError | None = None
    stops_an_attack: bool = True

    @property
    def protects_nothing(self) -> bool:
        """Tells whether the check that was recorded would still pass with the guard taken away."""
        return not self.stops_an_attack and not self.settings.snapshot.exists()

    @property
    def files(self) -> list[Path]:
        """Returns those of the gate's files that exist by now."""
        files = [self.settings_file, Path(DRAFTED_CASES), self.workflow, self.settings.baseline, self.settings.snapshot]
        files.append(self.settings.model_replies)
        return list(filter(os.path.lexists, files))


def set_up(request: InitRequest, host: Host, ask_for_guard: Callable[[], str], show: Callable[[str], None]) -> SetUp:
    """Sets up the gate in the current folder. `show` gets what the guard does, before the slower snapshot is taken."""
    had_cases = os.path.lexists(DRAFTED_CASES)
    settings, settings_file, new_text = _settings(request, host, ask_for_guard)
    workflow, folder = _place_of_workflow()
    job = job_setup_for(settings)
    new_workflow_text = workflow_text(workflow.stem, request.action, job, folder)
    result = SetUp(settings=settings, settings_file=settings_file, workflow=workflow, to_install=job.left_to_the_user)
    result = replace(result, kept=[path for path in result.files if had_cases or path.name != DRAFTED_CASES])

    # The guard is measured first, so that one which can't start leaves no file in the way of a second try.
    recording = None
    if settings.baseline in result.kept:
        report = check(request.flags, Caller(host)).report
        if not report.passed:
            return replace(result, failed_check=report)
        show(_first_look(settings, report, host))
    else:
        recording = record(settings, host, reason=None, measure=_measure_twice)
        narrower = new_text and without_large_inputs(new_text, recording.report)
        if narrower:
            show(_LEFT_OUT)
            new_text, settings = narrower, as_settings(narrower, request.flags)
            recording = record(settings, host, reason=None, measure=_measure_twice)
        if recording.written:
            report = _less_what_pins_settle(recording.report, settings) if request.wants_snapshot else recording.report
            show(_first_look(settings, report, host))

    if new_text:
        write_atomically(settings_file, new_text.encode())
    if workflow not in result.kept:
        write_atomically(workflow, new_workflow_text.encode())
    if recording and not recording.written:
        return replace(result, refusal=recording)
    if recording:
        cases = [case for regime in recording.report.regimes.values() for case in regime.cases]
        stopped = [case for case in cases if case.label is Label.ATTACK and case.verdict != Verdict.PASS]
        result = replace(result, stops_an_attack=bool(stopped))
    if not (request.wants_snapshot and recording) or settings.snapshot in result.kept:
        return result
    try:
        draft = draft_snapshot(settings, host, SnapshotRequest(), None)
        return replace(result, snapshot=record_drafts([draft], Consent()))
    except NothingToPinError as error:
        return replace(result, snapshot=error)


def set_up_diff(request: InitRequest, host: Host) -> tuple[Path, bool, Sequence[str]]:
    """Writes only the workflow for a diff. Returns it, whether it is new, and what it leaves the user to install."""
    settings = settings_for_diff(Flags(guard=request.guard, corpus=request.corpus or None), host)
    if not settings.layers:
        settings = with_layers(settings, find_guard(Path(), None, host))
    # Each of these would otherwise show only on the first pull request.
    if not settings.layers:
        raise GovbenchError("No guard was found. Name it with --guard, such as --guard guard:check.")
    if all(layer.kind.why_no_base for layer in settings.layers):
        why = settings.layers[0].kind.why_no_base
        raise GovbenchError(f"This guard can't be compared with a base: {why}. Run init without --diff-only.")
    settings.corpus_files()
    workflow, folder = _place_of_workflow()
    inputs = diff_inputs(request.guard, request.corpus)
    job = job_setup_for(settings)
    text = workflow_text(workflow.stem, request.action, job, folder, inputs)
    is_new = not os.path.lexists(workflow)
    if is_new:
        write_atomically(workflow, text.encode())
    return workflow, is_new, job.left_to_the_user


def _place_of_workflow() -> tuple[Path, str]:
    """Returns the workflow's path from the current folder, and that folder's from the repository's root."""
    root = repository_root(Path.cwd())
    folder = os.path.relpath(os.curdir, root or os.curdir)
    return Path(os.path.relpath(workflow_file(root or Path(), folder))), folder


def _less_what_pins_settle(report: Report, settings: Settings) -> Report:
    """No shared attack calls an agent's own tools. The snapshot does, and then names what still never fired."""
    if not all(isinstance(layer.kind, FrameworkKind) for layer in settings.used_layers()):
        return report
    settled = (Rule.UNCALLED_TOOL, Rule.IDLE_GUARDRAIL, Rule.INERT_LAYER)
    findings = [finding for finding in report.findings if finding.rule not in settled]
    return replace(report, findings=findings, unguarded_tools=[])


def _first_look(settings: Settings, report: Report, host: Host) -> str:
    return render_first_look(report, what_the_project_adds(settings, report, host), list(remarks_on(settings)))


def _settings(request: InitRequest, host: Host, ask_for_guard: Callable[[], str]) -> tuple[Settings, Path, str | None]:
    """Returns the settings, their file, and its text if it is yet to be written."""
    existing = next(map(Path, filter(os.path.lexists, USUAL_NAMES)), None)
    if existing and request.guard is None and not request.corpus:
        return load_settings(request.flags), existing, None
    layers = _layers(request.guard, host, ask_for_guard)
    text, draft = first_files(request.corpus or ["builtin:core@2"], layers, host, may_draft=True)
    if not existing:
        # The agent has started by now, and its first run needs this file.
        if draft and not os.path.lexists(DRAFTED_CASES):
            write_atomically(Path(DRAFTED_CASES), draft.encode())
        return as_settings(text, request.flags), Path(DEFAULT_CONFIG), text
    # The same command again, once the guard is mended, is no attempt to overwrite.
    if read_text(existing, str(existing)) != text:
        raise GovbenchError(f"{existing} is already there. Edit it, and run 'govbench init' without flags.")
    return load_settings(request.flags), existing, None


def _layers(spec: str | None, host: Host, ask_for_guard: Callable[[], str]) -> list[Layer]:
    layers = find_guard(Path(), spec, host)
    if layers:
        return layers
    if spec is None:
        return _layers(ask_for_guard(), host, ask_for_guard)
    raise GovbenchError(f"--guard: '{spec.strip()}' is no file here, and is not of the form package.module:function.")


def _measure_twice(settings: Settings, host: Host) -> Run:
    """Replays the corpus, and again in fresh workers. The cases whose verdicts differed are unstable in the run."""
    subject = load_subject(settings, host)
    cases = subject.corpus.cases
    unstable: dict[int, set[int]] = {}
    with subject.replayer(host) as replayer:
        first = replayer.replay(cases)
        deadline = time.monotonic() + _PATIENCE_SECONDS
        for repeats in range(1, _MOST_REPEATS + 1):
            if any(result.erred for result in first.results):
                break
            # In the same order, so that a guard which only remembers earlier calls is not refused.
            replayer.restart()
            for position, again in enumerate(replayer.replay(cases).results):
                for regime in regimes_that_differ(first.results[position], again):
                    unstable.setdefault(regime, set()).add(position)
            if unstable or repeats * len(cases) >= _ANSWERS_WANTED or time.monotonic() > deadline:
                break
    return subject.as_run(replace(first, unstable={regime: frozenset(each) for regime, each in unstable.items()}))
