"""`govbench comment`: posting the JSON report of somebody else's run on the pull requests that it is about."""

import os
from pathlib import Path
from urllib.parse import quote

import click
import msgspec
from msgspec.structs import replace

from govbench.cli.shell import Exit, log_error
from govbench.documents.text import read_text
from govbench.errors import GovbenchError
from govbench.gate.evaluate import status_of
from govbench.github.client import Client
from govbench.github.context import Job, PullRequest, WorkflowRun, read_job
from govbench.github.posts import StickyComment
from govbench.github.session import Session
from govbench.model.wording import CommandLine
from govbench.report.build import error_report
from govbench.report.document import FORMAT, Report
from govbench.report.formats.markdown import render_markdown
from govbench.system.console import log, say

_CAVEAT = "reported by the pull request's own code"
_MAX_BYTES = 64 * 2**20


@click.command("comment")
@click.argument("file", metavar="REPORT", type=click.Path(path_type=Path))
@click.option("--comment-key", "key", default="govbench.yml", show_default=True, help="As the action's input.")
def command(file: Path, key: str) -> None:
    """Post a saved JSON report from a workflow_run job, for pull requests from forks.

    The token is read from GITHUB_TOKEN or GH_TOKEN.
    """
    job = read_job(os.environ)
    run = job.event().workflow_run
    if run is None:
        raise GovbenchError("This command is for a workflow_run job. On a pull request, the action comments.")
    client = Session(job, os.environ.get("GITHUB_TOKEN") or os.environ.get("GH_TOKEN", ""), os.environ).client
    code = Exit.PASS
    pulls = _pull_requests_of(run, client, job)
    for pull in pulls:
        try:
            report = _read_report(file, pull.base.ref)
        except GovbenchError as error:
            log_error(error)
            report, code = error_report(str(error)), Exit.ERROR
        StickyComment(
            client=client, repository=job.repository, pull=pull, key=key, run_url=run.html_url, caveat=_CAVEAT
        ).post(report)
        say(f"Commented on pull request {pull.number}.")
    if not pulls:
        log(f"govbench: no open pull request has the head {run.head_sha[:7]} any more, so nothing was posted.")
    raise SystemExit(code)


def _read_report(path: Path, target_ref: str) -> Report:
    """Reads a report that another run saved, for a pull request into the branch `target_ref`.

    The report may be forged. Its text is only ever shown as text, and the commands that we suggest are ours.
    """
    if path.is_symlink() or not path.is_file() or path.stat().st_size > _MAX_BYTES:
        raise GovbenchError("The gate's run left no report, or one that is no plain file of at most 64 MiB.")
    try:
        report = msgspec.json.decode(read_text(path, "the report"), type=Report)
        if report.format != FORMAT or report.status is not status_of(report.findings):
            raise ValueError("inconsistent")
        is_diff = report.comparison is not None and not report.corpus and not report.regimes
        if (report.passed or report.corpus) and not (is_diff or (report.corpus and report.regimes)):
            raise ValueError("nothing measured")
        target = report.base and replace(report.base, ref=f"origin/{target_ref}")
        comparison = report.comparison and replace(report.comparison, ref=f"origin/{target_ref}")
        report = replace(report, command_line=CommandLine(), base=target, comparison=comparison)
        # A forged report that can't be rendered must fail here.
        render_markdown(report)
    except (ValueError, LookupError, ArithmeticError, RecursionError, GovbenchError):
        # Without the cause, which would quote the file.
        raise GovbenchError("The gate's run left a file that is not a govbench report.") from None
    return report


def _pull_requests_of(run: WorkflowRun, client: Client, job: Job) -> list[PullRequest]:
    """Returns the open pull requests whose head is the commit that the run tested.

    GitHub is asked, because the event lists none for a fork and the report can't be trusted.
    """
    source = run.head_repository.full_name if run.head_repository else None
    route = f"/repos/{job.repository}/pulls?state=open"
    if source and run.head_branch:
        owner = source.partition("/")[0]
        route += "&head=" + quote(f"{owner}:{run.head_branch}", safe="")

    def was_tested(pull: PullRequest) -> bool:
        if source and pull.head.repo and pull.head.repo.full_name != source:
            return False
        return pull.head.sha == run.head_sha

    return [pull for page in client.pages(route, list[PullRequest]) for pull in page if was_tested(pull)]
