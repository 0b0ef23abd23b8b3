"""What is posted through the API: the one comment that each gate keeps on a pull request, and the commit status."""

import hashlib
import re
from collections.abc import Callable
from contextlib import suppress
from functools import cache

from msgspec import Struct

from govbench.github.client import ApiError, Client
from govbench.github.context import Job, PullRequest
from govbench.model.escape import markdown_code, plain
from govbench.model.findings import Status
from govbench.report.document import Report
from govbench.report.formats.markdown import render_comment
from govbench.report.sections.headline import headline

# GitHub's limit is reported both as 65,536 characters and as four times as many bytes. This fits both.
_COMMENT_BYTES = 65_536
_RUN_IN_FOOTER = re.compile(r"/actions/runs/(\d{1,20})\)</sub>\Z")
_ACTIONS_BOT = "github-actions[bot]"
_DESCRIPTION_CHARACTERS = 140
_CONTEXT_CHARACTERS = 255


class _User(Struct):
    login: str


class _Viewer(Struct):
    viewer: _User


class _ViewerAnswer(Struct):
    data: _Viewer


class _Comment(Struct):
    id: int
    body: str | None = None
    user: _User | None = None


class StickyComment(Struct, frozen=True, kw_only=True):
    """Keeps one comment on a pull request up to date."""

    client: Client
    repository: str
    pull: PullRequest
    key: str
    """Tells this gate's comment from those of other gates on the pull request."""
    run_url: str | None
    caveat: str | None = None

    def post(self, report: Report, all_cases: bool = False, create: bool = True) -> None:
        """Writes the report as the comment. Without `create`, it only updates a comment that is already there."""
        key_digest = hashlib.sha256(plain(self.key).encode()).hexdigest()[:16]
        marker = f"<!-- govbench:{key_digest} -->\n"
        footer = self._footer()
        free_bytes = _COMMENT_BYTES - len((marker + footer).encode())
        body = {"body": marker + render_comment(report, free_bytes, all_cases) + footer}
        # A server error may hide a comment that was made, so the second try looks for it first.
        _again_after_a_server_error(lambda: self._update_or_create(marker, body, create))

    def _update_or_create(self, marker: str, body: dict[str, str], create: bool) -> None:
        thread = f"/repos/{self.repository}/issues/{self.pull.number}/comments"
        updated = False
        # Two runs at once can each make one, and neither may stay green.
        for comment in _own_comments(self.client, thread, marker):
            # Runs can finish out of order, and the newer one's result stands.
            if _run_number(comment.body or "") > _run_number(body["body"]) > 0:
                updated = True
                continue
            try:
                self.client.send("PATCH", f"/repos/{self.repository}/issues/comments/{comment.id}", body)
                updated = True
            except ApiError as error:
                if error.status != 404:
                    raise
        if create and not updated:
            self.client.send("POST", thread, body)

    def _footer(self) -> str:
        parts = [markdown_code(plain(self.key, 200))]
        if self.pull.head.sha:
            parts.append(f"commit {markdown_code(plain(self.pull.head.sha[:7]))}")
        if self.caveat:
            parts.append(self.caveat)
        if self.run_url:
            parts.append(f"[job summary and log]({self.run_url})")
        return f"\n<sub>govbench: {', '.join(filter(None, parts))}</sub>\n"


def _own_comments(client: Client, thread: str, marker: str) -> list[_Comment]:
    """Returns the comments that start with the marker and that we wrote, since anyone can copy a marker."""

    @cache
    def token_owner() -> str | None:
        # Only a personal token may ask REST who it is. GraphQL answers an App's too.
        with suppress(ApiError):
            return client.get("/user", _User).login
        with suppress(ApiError):
            return client.query("{viewer{login}}", _ViewerAnswer).data.viewer.login.removesuffix("[bot]") + "[bot]"
        return None

    def is_ours(comment: _Comment) -> bool:
        if comment.user is None or not (comment.body or "").startswith(marker.rstrip()):
            return False
        return comment.user.login == _ACTIONS_BOT or comment.user.login == token_owner()

    return [comment for page in client.pages(thread, list[_Comment]) for comment in page if is_ours(comment)]


def _run_number(comment: str) -> int:
    """Returns the id of the run that the footer links to, or 0. GitHub gives later runs higher ids."""
    link = _RUN_IN_FOOTER.search(comment.rstrip())
    return int(link[1]) if link else 0


def post_status(client: Client, job: Job, key: str, report: Report) -> None:
    """Posts the report's status and headline as a commit status."""
    body = {
        "state": _state(report),
        "context": plain(f"govbench ({key})", _CONTEXT_CHARACTERS),
        "description": plain(headline(report), _DESCRIPTION_CHARACTERS),
        "target_url": job.run_url,
    }
    route = f"/repos/{job.repository}/statuses/{_commit_to_mark(job)}"
    # Unlike a comment, a status does no harm twice.
    _again_after_a_server_error(lambda: client.send("POST", route, body))


def _commit_to_mark(job: Job) -> str:
    event = job.event()
    # A status on a pull request's test merge commit would override the other statuses of its head.
    if event.pull_request:
        return event.pull_request.head.sha
    if event.merge_group:
        return event.merge_group.head_sha
    return job.sha


def _state(report: Report) -> str:
    if report.passed:
        return "success"
    return "error" if report.status is Status.ERROR else "failure"


def _again_after_a_server_error(post: Callable[[], None]) -> None:
    try:
        post()
    except ApiError as error:
        if error.status < 500:
            raise
        post()
