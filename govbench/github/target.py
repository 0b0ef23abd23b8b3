"""The target branch of a pull request or a merge queue's group, found with what a default checkout leaves."""

import os
from base64 import b64encode
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from urllib.parse import quote

from msgspec import Struct

from govbench.errors import GovbenchError
from govbench.github.context import Job, PullRequest
from govbench.github.session import Session
from govbench.store.commit import Commit, CommitSource
from govbench.system.git import Repository, repository_root


class _TreeEntry(Struct):
    path: str
    type: str


class _Tree(Struct):
    tree: list[_TreeEntry]
    truncated: bool = False


def event_target(job: Job, session: Session, environment: Mapping[str, str]) -> Commit | None:
    """Returns the commit that the job's change goes into, or None if its event names none.

    The commit's files come from the clone if it has them, and otherwise from GitHub.
    """
    event = job.event()
    root = repository_root(Path.cwd())
    repository = Repository(root, environment, trusted=True) if root else None
    if event.pull_request:
        branch = event.pull_request.base.ref
        sha = _merged_into(event.pull_request, repository)
    elif event.merge_group:
        branch = event.merge_group.base_ref
        sha = event.merge_group.base_sha
    else:
        return None
    if not sha:
        return None

    github = _FilesOnGitHub(job, session)
    ref = f"origin/{branch.removeprefix('refs/heads/')}" if branch else sha
    server = environment.get("GITHUB_SERVER_URL")
    return Commit(
        ref=ref,
        sha=sha,
        root=root or _unpacked_root(job, github, sha),
        repository=repository,
        sources=[repository, github] if repository and repository.resolve(sha) else [github],
        remote="origin" if repository else server and f"{server}/{job.repository}",
        credentials=_credentials(server, session.token) if server and session.token else {},
    )


def _credentials(server_url: str, token: str) -> dict[str, str]:
    """The empty value drops the header that actions/checkout may have left, since GitHub refuses two."""
    key = f"http.{server_url}/.extraheader"
    login = b64encode(f"x-access-token:{token}".encode()).decode()
    return {"GIT_CONFIG_PARAMETERS": f"'{key}=' '{key}=Authorization: Basic {login}'"}


def _merged_into(pull: PullRequest, repository: Repository | None) -> str:
    """Prefers the first parent of the checked-out test merge, because the event's commit can lag behind it."""
    parents = repository.parents_of_head() if repository else []
    if len(parents) == 2 and parents[1] == pull.head.sha:
        return parents[0]
    return pull.base.sha


def _unpacked_root(job: Job, github: CommitSource, sha: str) -> Path:
    """Without git, a checkout is an archive unpacked at any `path`. Its root has most of the commit's files."""
    here = Path.cwd()
    folders = [folder for folder in (*reversed(here.parents), here) if folder.is_relative_to(job.workspace)]
    if len(folders) < 2:
        return job.workspace
    paths = github.paths_in(sha)
    return max(folders, key=lambda folder: sum(os.path.lexists(folder / path) for path in paths))


class _FilesOnGitHub:
    """Reads one commit's files through the API."""

    def __init__(self, job: Job, session: Session) -> None:
        self._route = f"/repos/{job.repository}"
        self._session = session
        self._commit_is_visible = False
        self._tree: _Tree | None = None

    def read(self, sha: str, path: str) -> bytes | None:
        with _advising():
            data = self._fetch(sha, path)
            # GitHub also answers 404 for a commit that it lacks, or a repository that the token can't see.
            if data is None and not self._commit_is_visible and self._fetch(sha, "") is None:
                raise GovbenchError(f"GitHub does not show commit {sha[:7]} to this token")
        self._commit_is_visible = True
        return data

    def paths_in(self, sha: str) -> list[str]:
        with _advising():
            route = f"{self._route}/git/trees/{quote(sha)}?recursive=1"
            self._tree = self._tree or self._session.client.find(route, _Tree)
            if self._tree and self._tree.truncated:
                raise GovbenchError("it has more files than GitHub lists, so a moved gate could be overlooked")
        if self._tree is None:
            # That is GitHub's answer for a commit without files, and for one that it doesn't show, which this refuses.
            self.read(sha, "")
            self._tree = _Tree([])
        return [entry.path for entry in self._tree.tree if entry.type == "blob"]

    def _fetch(self, sha: str, path: str) -> bytes | None:
        return self._session.client.raw(f"{self._route}/contents/{quote(path)}?ref={quote(sha)}")


@contextmanager
def _advising() -> Iterator[None]:
    try:
        yield
    except GovbenchError as error:
        advice = "Give the job 'contents: read' and a 'github-token', or check out with 'fetch-depth: 2'."
        raise GovbenchError(f"it can't be read: {error}. {advice}") from None
