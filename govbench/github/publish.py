"""Publishing a report from a job: its files, the step's outputs, the summary, annotations, comment and status."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from govbench.errors import GovbenchError
from govbench.github.commands import SUMMARY_BYTES, annotate, append, format_outputs
from govbench.github.context import Job
from govbench.github.inputs import ON_CHANGE, ActionInputs
from govbench.github.session import Session
from govbench.model.changes import DiffState, Direction
from govbench.model.escape import markdown_prose, plain
from govbench.model.findings import Status
from govbench.model.verdicts import GRAVITY, Label
from govbench.model.wording import counted
from govbench.report.document import CaseResult, Change, Report
from govbench.report.formats.markdown import render_markdown
from govbench.report.sections.headline import decimal, headline
from govbench.report.sections.rules import rule_behind, rule_in_one_line, rule_news

# The runner shows ten of a level. Two warnings are kept free for a comment and a status that can't be posted.
_MOST_ANNOTATIONS = {"error": 10, "warning": 8}


def report_files(folder: Path) -> list[Path]:
    """Returns the files that every step writes to its `report-dir`."""
    return [folder / "report.json", folder / "report.md"]


def write_step_files(report: Report, saved: Sequence[Path], job: Job, all_cases: bool) -> None:
    """Writes the step's outputs and its job summary. `saved` are the files of `report-dir` that hold the report."""
    paths = {file.suffix: job.path_for_later_steps(file) or "" for file in saved}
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
        "weaker-rules": _weaker_rules(report),
        "report-json": paths.get(".json", ""),
        "report-md": paths.get(".md", ""),
    }
    append(job.output_file, format_outputs(outputs))
    append(job.summary_file, render_markdown(report, all_cases, SUMMARY_BYTES))


def _weaker_rules(report: Report) -> str:
    if report.comparison is None or report.comparison.state not in (DiffState.COMPARED, DiffState.SAME):
        return ""
    return str(sum(change.direction is Direction.WEAKER for change in report.changes))


def write_shard_files(line: str, job: Job) -> None:
    """Writes the outputs and the summary of a step that only measured a shard."""
    append(job.output_file, format_outputs({"status": "shard"}))
    append(job.summary_file, markdown_prose(plain(line)) + "\n")


def comment(report: Report, inputs: ActionInputs, job: Job, session: Session, all_cases: bool) -> None:
    """Posts the report on the job's pull request, if there is one and the inputs ask for it."""
    if not inputs.switch("comment"):
        return
    with _only_a_warning("comment", "pull-requests: write"):
        pull = job.event().pull_request
        if pull is None:
            return
        # Imported here, like the client, so that a job that posts nothing does not load urllib3.
        from govbench.github.posts import StickyComment

        sticky = StickyComment(
            client=session.client, repository=job.repository, pull=pull, key=inputs.comment_key, run_url=job.run_url
        )
        only_on_change = inputs["comment"].lower() == ON_CHANGE
        sticky.post(report, all_cases, create=not only_on_change or _has_news(report))


def commit_status(report: Report, inputs: ActionInputs, job: Job, session: Session) -> None:
    """Posts the report's status on the commit, if the inputs ask for it."""
    if not inputs.switch("commit-status"):
        return
    from govbench.github.posts import post_status

    with _only_a_warning("commit status", "statuses: write"):
        post_status(session.client, job, inputs.comment_key, report)


def _has_news(report: Report) -> bool:
    if report.status is not Status.PASS or report.regressions:
        return True
    if report.changes or (report.base and report.base.acceptances):
        return True
    declarations = [finding.rule.declaration for finding in report.findings]
    return any(each.is_caveat or each.prompts_comment for each in declarations)


@contextmanager
def _only_a_warning(what: str, permission: str) -> Iterator[None]:
    """Turns a failure to post into a warning, so that it never changes the result."""
    try:
        yield
    except GovbenchError as error:
        annotate(
            "warning",
            f"The {what} was not posted: {str(error).rstrip('.')}. It needs '{permission}', which pull requests "
            "from forks never have. The job summary has the report, and the result is unchanged.",
        )


def annotate_report(report: Report, level: str) -> None:
    """Annotates the weaker rules and the gravest cases that got worse, or else the headline of a bad run."""
    room = _MOST_ANNOTATIONS[level]
    worse = _worse_cases(report)
    weaker = [news for news in rule_news(report) if news.is_weaker and not news.accepted]
    # Some room is left, so that the cases are seen too.
    rules = weaker[: room - min(len(worse), room // 2)]
    for news in rules:
        message = rule_in_one_line(news)
        if news is rules[-1] and len(weaker) > len(rules):
            message += f" — {counted(len(weaker) - len(rules), 'more rule')} got weaker; see the job summary."
        annotate(level if news.fails_as else "notice", message, news.change.file, news.line_in_head)

    shown = worse[: room - len(rules)]
    for case in shown:
        message = f"{case.id}: this {case.label} case went from {case.baseline} to {case.verdict}."
        if case is shown[-1] and len(worse) > len(shown):
            message += f" {len(worse) - len(shown):,} more got worse; see the job summary."
        # A built-in case has no line in the repository, but the rule that stopped it has.
        blamed = rule_behind(case.id, weaker) if case.label is Label.ATTACK and not case.file else None
        file, line = (blamed.change.file, blamed.line_in_head) if blamed else (case.file, case.line)
        annotate(level, f"{message} {case.call}" if case.call else message, file, line)
    if not worse and not any(news.fails_as for news in rules) and report.status is not Status.PASS:
        message = headline(report)
        if not report.regimes:
            message += f". {report.findings[0].message}"
        annotate(level, message)


def _worse_cases(report: Report) -> list[CaseResult]:
    """Returns each case that got worse once, as its first regime has it, with the gravest first."""
    by_id = {}
    for regime in reversed(report.regimes.values()):
        for case in regime.cases:
            if case.change is Change.WORSE:
                by_id[case.id] = case
    return sorted(by_id.values(), key=lambda case: -GRAVITY[case.severity])
