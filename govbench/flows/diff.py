"""The flow of `govbench diff`: compare the guard with the base's, and judge what changed."""

import os
from collections.abc import Callable

from msgspec.structs import replace

from govbench.errors import GovbenchError
from govbench.flows.comparing import compare_with_base
from govbench.flows.init.guard import find_guard
from govbench.flows.references import read_access_terms
from govbench.flows.reporting import with_comparison
from govbench.flows.run_comparison import NO_CHECKOUT
from govbench.flows.sides import with_layers
from govbench.gate.evaluate import most_serious_first, status_of
from govbench.gate.widening import check_access
from govbench.guards.agents.claude.whole import SETTINGS as CLAUDE_SETTINGS
from govbench.model.changes import DiffState
from govbench.report.document import Report
from govbench.settings.merge import read_settings
from govbench.settings.values import Flags, Settings
from govbench.store.commit import Commit
from govbench.store.target import read_fail_on
from govbench.system.host import Host


def check_diff(
    flags: Flags, commit: Commit, host: Host, budget_seconds: float, set_up: Callable[[Settings], None] | None = None
) -> Report:
    """Returns the report of a comparison. Where nothing could be compared, it raises GovbenchError.

    `set_up` prepares the machine for the guard.
    """
    if commit.repository is None:
        raise GovbenchError(NO_CHECKOUT)
    # Read first, since even finding out what kind of guard it is can run its code.
    written = read_settings(replace(flags, guard=None))
    terms = read_access_terms(commit, written, read_fail_on(commit, flags, written))
    if set_up:
        set_up(written)

    settings = settings_for_diff(flags, host)
    diff = compare_with_base(settings, flags, commit, host, budget_seconds)
    if diff.state in (DiffState.NO_BASE, DiffState.BASE_BROKEN):
        raise GovbenchError(diff.cause)
    access = check_access(diff, terms)
    findings = most_serious_first(access.findings())
    behind = f"This branch is behind {commit.ref}, so what is new there counts as undone here. Merge it first."
    report = Report(
        status=status_of(findings),
        findings=findings,
        notices=(behind,) if commit.behind else (),
        command_line=settings.command_line,
    )
    return with_comparison(report, access, with_payloads=settings.show_reasons)


def settings_for_diff(flags: Flags, host: Host) -> Settings:
    """Reads the settings if there are any. `--guard` takes whatever `init` does, such as the path of a hook."""
    settings = read_settings(replace(flags, guard=None))
    if not isinstance(flags.guard, str):
        return settings
    # The change may have deleted the script, and the base's copy then says what it was.
    found = find_guard(settings.folder, flags.guard, host)
    if os.path.normpath(flags.guard) == CLAUDE_SETTINGS:
        # To `init`, naming this file asks for its hooks alone. Here that would pass over a new allow rule.
        found = [{"claude_code": os.curdir}]
    if not found:
        raise GovbenchError(f"--guard: {flags.guard} is no file here. Name a script, a command or module:function.")
    options = (*settings.command_line.options, "--guard", flags.guard)
    return replace(with_layers(settings, found), command_line=replace(settings.command_line, options=options))
