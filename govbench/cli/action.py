"""The GitHub Action: `govbench run` or `diff` on the inputs, published. The container and the composite start here."""

import os
import traceback
from collections.abc import Mapping, Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path

import click

from govbench.cli import run
from govbench.cli.outputs import Outputs
from govbench.cli.overwrites import refuse_overwrites
from govbench.cli.shell import Exit, collect_garbage_rarely, orderly_end
from govbench.cli.terminal import exit_for
from govbench.errors import GovbenchError
from govbench.flows.check import Caller, check
from govbench.flows.shards import measure_shard
from govbench.github import publish
from govbench.github.commands import commands_stopped
from govbench.github.context import read_job
from govbench.github.inputs import ActionInputs, install
from govbench.github.session import Session
from govbench.github.target import event_target
from govbench.model.shards import ShardSpec
from govbench.report.build import error_report
from govbench.report.document import Report
from govbench.report.formats.intoto import Evidence
from govbench.report.formats.registry import BY_SUFFIX, render
from govbench.settings.merge import load_settings
from govbench.settings.values import Flags, Settings
from govbench.store.commit import Commit, find_commit
from govbench.store.ownership import holds_foreign_data
from govbench.system.atomic import new_files_owned_like
from govbench.system.console import log, say, show
from govbench.system.host import Host
from govbench.system.progress import show_progress


def main(guard_python: str | None) -> int:
    """Runs the action's step, and returns its exit code. `guard_python` runs guards that name no interpreter."""
    collect_garbage_rarely()
    # The container is root, and a runner that isn't could not clean up after it.
    with orderly_end(), new_files_owned_like(Path.cwd()):
        return _ActionStep(dict(os.environ), guard_python).perform()


class _ActionStep(Caller):
    """One step of a workflow, which takes its flags from the inputs and its target branch from the event."""

    def __init__(self, environment: Mapping[str, str], guard_python: str | None) -> None:
        self._inputs = ActionInputs(environment)
        self._job = read_job(environment)
        token = self._inputs["github-token"]
        self._session = Session(self._job, token, environment)
        # The job may have passed the token on under other names too, such as GH_TOKEN.
        without_token = {name: value for name, value in environment.items() if not token or value != token}
        super().__init__(
            Host(without_token, log, python=guard_python, workspace=self._job.workspace, progress=show_progress)
        )
        self._outputs = Outputs(formats=BY_SUFFIX)
        self._saved_reports = Outputs(formats=BY_SUFFIX)
        """The files in `report-dir`. Like `_outputs`, it is empty until they are known to replace no input."""
        self._all_cases = False
        self._evidence: Evidence | None = None
        self._misused = False

    def perform(self) -> Exit:
        """Runs the gate, a shard or a diff, and tells GitHub the result."""
        with commands_stopped():
            report = self._run_or_report_failure()
        if report is None:
            return Exit.PASS
        publish.comment(report, self._inputs, self._job, self._session, self._all_cases)
        publish.commit_status(report, self._inputs, self._job, self._session)
        code = Exit.USAGE if self._misused else exit_for(report)
        if code is Exit.GATE_FAILED and not self._inputs.switch("fail-on-regression"):
            code = Exit.PASS
        publish.annotate_report(report, "error" if code else "warning")
        return code

    def find_base(self, flags: Flags) -> Commit | None:
        environment = self.host.guard_environment()
        if flags.base is not None:
            return find_commit(flags.base, environment, trusted=True)
        commit = event_target(self._job, self._session, environment)
        if commit is None:
            log("govbench: this event names no base commit, so loosening is not checked.")
            return None
        # A pull request could turn the folder into a link to one that the base lacks, and so start afresh.
        if os.path.normpath(self._job.workspace / self._inputs["working-directory"]) != os.getcwd():
            raise GovbenchError("working-directory: leads through a symbolic link. Name the real folder.")
        return commit

    def set_up(self, settings: Settings) -> None:
        packages = self._inputs.words("install")
        if packages:
            install(packages, self.host.interpreter(settings.interpreter), self.host)

    def note_inputs(self, flags: Flags, settings: Settings) -> None:
        self._evidence = self._outputs.evidence(flags, settings, self.host, self._saved_reports.files)

    def deliver(self, report: Report) -> None:
        render_report = partial(render, report, all_cases=self._all_cases, evidence=self._evidence)
        self._outputs.write_files(render_report)
        self._saved_reports.write_files(render_report)
        show(render_report(self._outputs.format_name))
        publish.write_step_files(report, self._saved_reports.files, self._job, self._all_cases)

    def _run_or_report_failure(self) -> Report | None:
        """Whatever goes wrong becomes a report, so that no green comment outlives it. A shard gives none."""
        try:
            return self._run()
        except GovbenchError as error:
            cause = str(error)
        except click.UsageError as error:
            self._misused = True
            cause = f"The input 'args' or 'report-dir' is wrong: {error.format_message()}"
        except Exception as error:  # noqa: BLE001
            for line in traceback.format_exc().splitlines():
                log(line)
            cause = f"govbench has a bug ({type(error).__name__}). The job's log has the traceback."
        report = error_report(cause)
        self._deliver_failure(report)
        return report

    def _run(self) -> Report | None:
        self._enter_working_directory()
        # Until the flags are known to be sound, a failure may replace only our own earlier reports.
        report_files = publish.report_files(Path(self._inputs["report-dir"]).absolute())
        if not any(map(holds_foreign_data, report_files)):
            self._saved_reports = Outputs(files=report_files, formats=BY_SUFFIX)
        self._refuse_unsafe_job()

        command = self._command()
        # Without --help, which would end the step green with nothing measured.
        given = command.make_context(command.name, self._inputs.arguments(), help_option_names=[]).params
        outputs = Outputs(format_name=given.pop("format_name"), files=given.pop("files"), formats=BY_SUFFIX)
        self._all_cases = given.pop("all_cases", False)
        shard: ShardSpec | None = given.pop("shard", None)
        budget_seconds: float = given.pop("budget_seconds", 0)
        flags = Flags(**given, working_directory=os.path.relpath(os.curdir, self._job.workspace))
        shard_files = self._inputs.shard_files()
        if shard:
            run.refuse_misused_shard(flags, outputs.files, shard_files)
        refuse_overwrites(flags, [*outputs.files, *report_files], shard_files)
        self._refuse_lost_files([*outputs.files, *report_files, flags.manifest, flags.promote_failures])
        self._outputs = outputs
        self._saved_reports = Outputs(files=report_files, formats=BY_SUFFIX)
        self._outputs.withdraw_earlier_reports(run.render_failure)
        self._saved_reports.withdraw_earlier_reports(run.render_failure)

        if shard:
            self._run_shard(shard, flags)
            return None
        if self._inputs.is_diff:
            return self._run_diff(flags, budget_seconds)
        return check(flags, self, shard_files).report

    def _command(self) -> click.Command:
        if not self._inputs.is_diff:
            return run.command
        # Imported here, so that a run without a base loads no search.
        from govbench.cli import diff

        return diff.command

    def _enter_working_directory(self) -> None:
        folder = self._inputs["working-directory"]
        try:
            os.chdir(folder)
        except OSError as error:
            raise GovbenchError(f"working-directory: {folder}: {error.strerror}. Is the code checked out?") from None

    def _refuse_unsafe_job(self) -> None:
        self._inputs.check()
        if self._job.event_name == "pull_request_target":
            raise GovbenchError(
                "Guards are not run on pull_request_target, where a pull request's code would get the "
                "repository's secrets. Use pull_request."
            )

    def _refuse_lost_files(self, files: Sequence[Path | None]) -> None:
        for file in files:
            if file and self._job.would_lose(file):
                raise GovbenchError(
                    f"{file}: is outside the folders that the action's container shares with the job, and would be "
                    "lost. Name a path in the workspace, or use the composite action."
                )

    def _run_shard(self, shard: ShardSpec, flags: Flags) -> None:
        settings = load_settings(flags)
        self.set_up(settings)
        line = measure_shard(shard, self._outputs.files[0], flags, settings, self.host, self.find_base)
        say(line)
        publish.write_shard_files(line, self._job)

    def _run_diff(self, flags: Flags, budget_seconds: float) -> Report:
        from govbench.flows.diff import check_diff

        base = self.find_base(flags)
        if base is None:
            raise GovbenchError(
                "This event names no base to compare with. Use pull_request and merge_group, or give --base in 'args'."
            )
        report = check_diff(flags, base, self.host, budget_seconds, set_up=self.set_up)
        self.deliver(report)
        return report

    def _deliver_failure(self, report: Report) -> None:
        """Tries every output, since the failure may be that one of them can't be written."""
        render_report = partial(render, report)
        self._outputs.write_failure(render_report)
        saved = self._saved_reports.write_failure(render_report)
        show(render_report(self._outputs.format_name))
        with suppress(GovbenchError):
            publish.write_step_files(report, saved, self._job, all_cases=False)
