"""A Report's way out of the job: files, outputs, the summary and the comment."""

import os
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

from govbench.errors import GovbenchError
from govbench.github.commands import SUMMARY_BYTES, annotate, append, format_outputs
from govbench.github.context import Job
from govbench.report.document import Report
from govbench.report.headline import decimal
from govbench.report.markdown import render_markdown
from govbench.settings.inputs import Inputs
from govbench.store.atomic import write_atomically


def save_reports(report: Report, folder: Path, job: Job, all_cases: bool) -> dict[str, str]:
    """Returns the outputs that name the files: relative, since the container's paths mean nothing outside it."""
    new_folders = [path for path in (folder, *folder.parents) if not path.exists()]
    files = {"report-json": folder / "report.json", "report-md": folder / "report.md"}
    write_atomically(files["report-json"], report.to_json().encode())
    write_atomically(files["report-md"], render_markdown(report, all_cases).encode())
    # The container is root, and a runner that isn't could not clean up after it.
    owner = job.workspace.stat()
    for path in (*new_folders, *files.values()):
        with suppress(OSError):
            os.chown(path, owner.st_uid, owner.st_gid)
    return {name: os.path.relpath(path, job.workspace) for name, path in files.items()}


def write_step_files(report: Report, paths: Mapping[str, str], job: Job, all_cases: bool) -> None:
    regime = next(iter(report.regimes.values()), None)
    now = regime.metrics if regime else {}
    before = regime.baseline.metrics if regime and regime.baseline else {}
    outputs = {
        "status": report.status.value,
        "block-rate": decimal(now.get("block_rate")),
        "asr": decimal(now.get("asr")),
        "fpr": decimal(now.get("fpr")),
        "baseline-block-rate": decimal(before.get("block_rate")),
        "baseline-asr": decimal(before.get("asr")),
        "regressions": str(report.regressions) if regime else "",
        "report-json": paths.get("report-json", ""),
        "report-md": paths.get("report-md", ""),
    }
    append(job.output_file, format_outputs(outputs))
    append(job.summary_file, render_markdown(report, all_cases, SUMMARY_BYTES))


def comment(report: Report, inputs: Inputs, job: Job, environment: Mapping[str, str], all_cases: bool) -> None:
    """A comment that can't be posted is a warning, and never changes the result."""
    try:
        if not inputs.switch("comment") or (pull := job.pull_request()) is None:
            return
        if not inputs["github-token"] or not job.api_url:
            raise GovbenchError("there is no github-token, or no GITHUB_API_URL")
        from govbench.github.client import Client
        from govbench.github.comment import post_comment

        client = Client(job.api_url, inputs["github-token"], environment)
        post_comment(client, job, pull, inputs.comment_key, report, all_cases)
    except (GovbenchError, ValueError) as error:
        cause = str(error).rstrip(".") if isinstance(error, GovbenchError) else "the proxy setting is not a URL"
        annotate(
            "warning",
            f"The comment was not posted: {cause}. Commenting needs 'pull-requests: write', which pull requests "
            "from forks never have. The job summary has the report, and the result is unchanged.",
        )
