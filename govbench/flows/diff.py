"""The flow of `govbench diff`: compare the guard with the base's, and judge what changed."""

from msgspec.structs import replace

from govbench.errors import GovbenchError
from govbench.flows.comparing import compare_with_base
from govbench.flows.init.guard import find_guard
from govbench.flows.sides import with_layers
from govbench.gate.evaluate import status_of
from govbench.gate.rules.access import access_findings
from govbench.model.changes import DiffState
from govbench.report.changes import with_changes
from govbench.report.document import Report
from govbench.settings.merge import read_settings
from govbench.settings.values import Flags, Settings
from govbench.store.commit import Commit
from govbench.system.host import Host


def check_diff(flags: Flags, commit: Commit, host: Host, budget_seconds: float) -> Report:
    """Returns the report of a comparison. Where nothing could be compared, it raises GovbenchError."""
    settings = settings_for_diff(flags, host)
    diff = compare_with_base(settings, flags, commit, host, budget_seconds)
    if diff.state in (DiffState.NO_BASE, DiffState.BASE_BROKEN):
        raise GovbenchError(diff.cause)
    fail_on = settings.policy.fail_on
    findings = list(access_findings(diff, fail_on))
    report = Report(status=status_of(findings), findings=findings, command_line=settings.command_line)
    return with_changes(report, diff, fail_on, reasons={}, with_payloads=settings.show_reasons)


def settings_for_diff(flags: Flags, host: Host) -> Settings:
    """Reads the settings if there are any. `--guard` takes whatever `init` does, such as the path of a hook."""
    settings = read_settings(replace(flags, guard=None))
    if not isinstance(flags.guard, str):
        return settings
    # The change may have deleted the script, and the base's copy then says what it was.
    found = find_guard(settings.folder, flags.guard, host)
    if not found:
        raise GovbenchError(f"--guard: {flags.guard} is no file here. Name a script, a command or module:function.")
    options = (*settings.command_line.options, "--guard", flags.guard)
    return replace(with_layers(settings, found), command_line=replace(settings.command_line, options=options))
