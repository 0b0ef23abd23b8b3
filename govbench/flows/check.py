"""The one run flow, which the command line, the action, `merge`, the Python API and the pytest helper all call."""

from collections.abc import Sequence
from contextlib import AbstractContextManager, nullcontext
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from govbench.flows.references import evaluate_run, hold_references
from govbench.flows.reporting import guard_erred, report_on
from govbench.flows.run_comparison import compare_in_merge, compare_in_run
from govbench.flows.shards import merged_run, read_shards, with_flags_of_shards
from govbench.flows.subject import load_subject, replay_subject
from govbench.gate.evaluate import Evaluation
from govbench.gate.history import slice_of
from govbench.gate.run import Run
from govbench.model.snapshot import Snapshot
from govbench.report.document import FORMAT, Report
from govbench.settings.merge import load_settings
from govbench.settings.values import Flags, Settings
from govbench.store.commit import Commit, find_commit
from govbench.store.manifest import adding_run
from govbench.store.promoted import claim, failed_cases, failures_name, promote
from govbench.system.host import Host


class Caller:
    """Gives the steps of a run that depend on who asks for it. These are the Python API's; others override them."""

    wants_only_news = False
    """It shows nothing but the text's opening, so a large run need not build a row for every case."""

    def __init__(self, host: Host) -> None:
        self.host = host

    def find_base(self, flags: Flags) -> Commit | None:
        """Returns the commit that the change goes into, if there is one."""
        return None if flags.base is None else find_commit(flags.base, self.host.environment)

    def set_up(self, settings: Settings) -> None:
        """Prepares the machine for the guard."""

    def note_inputs(self, flags: Flags, settings: Settings) -> None:
        """Takes note of what the run reads, before a guard can change it."""

    def deliver(self, report: Report) -> None:
        """Writes the report wherever it was asked for, and raises GovbenchError if it can't."""


class FinishedRun(Struct, frozen=True):
    """Holds a run's report, and the evaluation that it was made from."""

    report: Report
    evaluation: Evaluation


def check(flags: Flags, caller: Caller, shard_files: Sequence[Path] = ()) -> FinishedRun:
    """Measures the guard, or takes the measurements from shards, then applies the gate and delivers the report.

    A regression or a guard's crash is in the report. Bad input raises GovbenchError.
    """
    host = caller.host
    shards = read_shards(shard_files)
    flags = with_flags_of_shards(flags, shards)
    settings = load_settings(flags)
    base = caller.find_base(flags)
    held = hold_references(base, flags, settings)
    if settings.promote_failures:
        claim(settings.promote_failures, "run")
    caller.note_inputs(flags, settings)
    caller.set_up(settings)

    # The comparison reads the guard's sources, so it starts the first guard. By then the corpus has been read too.
    if shards:
        diff = compare_in_merge(shards.values(), settings, flags, base, host) if base else None
        run = merged_run(shards, settings, host, held.expected().pins)
    else:
        subject = load_subject(settings, host)
        diff = compare_in_run(settings, flags, base, host) if base else None
        with subject.replayer(host) as replayer:
            held.start_parsing()
            run = replay_subject(subject, replayer, held.expected)
    references = held.parsed()
    run = _with_new_rules(run, references.snapshot, settings, host)
    evaluation = evaluate_run(run, references, settings.policy, diff)
    report = report_on(evaluation, settings, host, caller.wants_only_news)

    _promote_failures(run, report, settings)
    with _adding_to_manifest(run, report, settings, host):
        caller.deliver(report)
    return FinishedRun(report, evaluation)


def _with_new_rules(run: Run, snapshot: Snapshot | None, settings: Settings, host: Host) -> Run:
    if snapshot is None:
        return run
    # Imported here, so that a run without a snapshot loads no parser.
    from govbench.sources.find import new_rules

    return replace(run, new_rules=new_rules(snapshot, settings, host))


def _promote_failures(run: Run, report: Report, settings: Settings) -> None:
    if not settings.promote_failures:
        return
    name = settings.promoted_dataset or failures_name(run.corpus)
    unmeasured = run.corpus.left_out if run.corpus.categories else ()
    promote(settings.promote_failures, "run", name, failed_cases(run, report.findings), unmeasured)


def _adding_to_manifest(run: Run, report: Report, settings: Settings, host: Host) -> AbstractContextManager[None]:
    """Adds a clean run to the manifest, but only if the block ends without an error."""
    if not settings.manifest or not report.passed or guard_erred(report):
        return nullcontext()
    own_slice = slice_of(run, FORMAT)
    commit = host.environment.get("GITHUB_SHA") or host.environment.get("CI_COMMIT_SHA") or host.commit(settings.folder)
    return adding_run(settings.manifest, run, own_slice, report.status, settings.manifest_retain, commit)
