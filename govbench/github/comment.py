"""The one comment that each gate keeps on a pull request."""

import hashlib
from functools import cache

from msgspec import Struct

from govbench.github.client import ApiError, Client
from govbench.github.context import Job, PullRequest
from govbench.report.document import Report
from govbench.report.escape import markdown_code, plain
from govbench.report.markdown import render_markdown

# GitHub's limit is reported both as 65,536 characters and as four times as many bytes. This fits both.
_COMMENT_BYTES = 65_536
_ACTIONS_BOT = "github-actions[bot]"


class _User(Struct):
    login: str


class _Comment(Struct):
    id: int
    body: str | None = None
    user: _User | None = None


def post_comment(client: Client, job: Job, pull: PullRequest, key: str, report: Report, all_cases: bool) -> None:
    marker = f"<!-- govbench:{hashlib.sha256(plain(key).encode()).hexdigest()[:16]} -->\n"
    footer = _footer(job, pull, key)
    body = marker + render_markdown(report, all_cases, _COMMENT_BYTES - len((marker + footer).encode())) + footer
    thread = f"/repos/{job.repository}/issues/{pull.number}/comments"
    own = _own_comments(client, thread, marker)
    try:
        # Two runs at once can each make one, and neither may stay green.
        for comment in own:
            client.send("PATCH", f"/repos/{job.repository}/issues/comments/{comment.id}", {"body": body})
    except ApiError as error:
        if error.status != 404:
            raise
        own = []
    if not own:
        client.send("POST", thread, {"body": body})


def _footer(job: Job, pull: PullRequest, key: str) -> str:
    parts = [markdown_code(plain(key, 200))]
    if pull.head.sha:
        parts.append(f"commit {markdown_code(plain(pull.head.sha[:7]))}")
    if job.run_url:
        parts.append(f"[job summary and log]({job.run_url})")
    return f"\n<sub>govbench: {', '.join(parts)}</sub>\n"


def _own_comments(client: Client, thread: str, marker: str) -> list[_Comment]:
    """Anyone can copy the marker, so the author must be ours too."""

    @cache
    def token_owner() -> str | None:
        try:
            return client.get("/user", _User).login
        except ApiError:
            # Only a personal token may ask who it is.
            return None

    return [
        comment
        for page in client.pages(thread, list[_Comment])
        for comment in page
        if (comment.body or "").startswith(marker.rstrip())
        and comment.user
        and (comment.user.login == _ACTIONS_BOT or comment.user.login == token_owner())
    ]
