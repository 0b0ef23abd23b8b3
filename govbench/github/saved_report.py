"""A JSON report from somebody else's run, and the pull requests that it is about."""

from pathlib import Path
from urllib.parse import quote

import msgspec
from msgspec.structs import replace

from govbench.documents.text import read_text
from govbench.errors import GovbenchError
from govbench.gate.evaluate import status_of
from govbench.github.client import Client
from govbench.github.context import Job, PullRequest, WorkflowRun
from govbench.model.wording import CommandLine
from govbench.report.document import FORMAT, Report
from govbench.report.formats.markdown import render_markdown

MAX_BYTES = 64 * 2**20


def read_report(path: Path, target_ref: str) -> Report:
    """Reads a report that another run saved, for a pull request into the branch `target_ref`.

    The report may be forged. Its text is only ever shown as text, and the commands that we suggest are ours.
    """
    if path.is_symlink() or not path.is_file() or path.stat().st_size > MAX_BYTES:
        raise GovbenchError("The gate's run left no report, or one that is no plain file of at most 64 MiB.")
    try:
        report = msgspec.json.decode(read_text(path, "the report"), type=Report)
        if report.format != FORMAT or report.status is not status_of(report.findings):
            raise ValueError("inconsistent")
        if (report.passed or report.corpus) and not (report.corpus and report.regimes):
            raise ValueError("nothing measured")
        target = report.base and replace(report.base, ref=f"origin/{target_ref}")
        report = replace(report, command_line=CommandLine(), base=target)
        # A forged report that can't be rendered must fail here.
        render_markdown(report)
    except (ValueError, LookupError, ArithmeticError, RecursionError, GovbenchError):
        # Without the cause, which would quote the file.
        raise GovbenchError("The gate's run left a file that is not a govbench report.") from None
    return report


def pull_requests_of(run: WorkflowRun, client: Client, job: Job) -> list[PullRequest]:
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
