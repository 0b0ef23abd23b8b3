"""The target branch of a pull request or a merge queue's group, found with what a default checkout leaves."""

import os
from base64 import b64encode
from collections.abc import Mapping
from pathlib import Path
from urllib.parse import quote

from msgspec import Struct

from govbench.errors import GovbenchError
from govbench.github.context import Job, PullRequest
from govbench.github.session import Session
from govbench.store.commit import Commit, CommitFiles, FilesInClone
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

    files: CommitFiles = _FilesOnGitHub(job, session, sha)
    if repository and repository.resolve(sha):
        files = _CloneOrElseGitHub(FilesInClone(repository, sha), files)
    ref = f"origin/{branch.removeprefix('refs/heads/')}" if branch else sha
    server = environment.get("GITHUB_SERVER_URL")
    return Commit(
        ref=ref,
        sha=sha,
        root=root or _unpacked_root(job, files),
        repository=repository,
        files=files,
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


def _unpacked_root(job: Job, files: CommitFiles) -> Path:
    """Without git, a checkout is an archive unpacked at any `path`. Its root has most of the commit's files."""
    here = Path.cwd()
    folders = [folder for folder in (*reversed(here.parents), here) if folder.is_relative_to(job.workspace)]
    if len(folders) < 2:
        return job.workspace
    paths = files.paths()
    return max(folders, key=lambda folder: sum(os.path.lexists(folder / path) for path in paths))


class _CloneOrElseGitHub(Struct, frozen=True):
    """A sparse checkout has the commit without its files, and git can't fetch them if it was left no credentials."""

    clone: CommitFiles
    github: CommitFiles

    def read(self, path: str) -> bytes | None:
        try:
            return self.clone.read(path)
        except GovbenchError:
            return self.github.read(path)

    def paths(self) -> list[str]:
        try:
            return self.clone.paths()
        except GovbenchError:
            return self.github.paths()


class _FilesOnGitHub:
    """Reads one commit's files through the API."""

    def __init__(self, job: Job, session: Session, sha: str) -> None:
        self._route = f"/repos/{job.repository}"
        self._session = session
        self._sha = sha
        self._commit_is_visible = False
        self._paths: list[str] | None = None

    def read(self, path: str) -> bytes | None:
        data = self._fetch(path)
        # GitHub also answers 404 for a commit that it lacks, or a repository that the token can't see.
        if data is None and not self._commit_is_visible and self._fetch("") is None:
            raise _unreadable(f"GitHub does not show commit {self._sha[:7]} to this token")
        self._commit_is_visible = True
        return data

    def paths(self) -> list[str]:
        if self._paths is None:
            self._paths = self._list()
        return self._paths

    def _list(self) -> list[str]:
        try:
            tree = self._session.client.find(f"{self._route}/git/trees/{quote(self._sha)}?recursive=1", _Tree)
        except GovbenchError as error:
            raise _unreadable(str(error)) from None
        if tree is None:
            # That is GitHub's answer for a commit without files, and for one that it doesn't show, which this refuses.
            self.read("")
            return []
        if tree.truncated:
            raise _unreadable("it has more files than GitHub lists, so a moved gate could be overlooked")
        return [entry.path for entry in tree.tree if entry.type == "blob"]

    def _fetch(self, path: str) -> bytes | None:
        try:
            return self._session.client.raw(f"{self._route}/contents/{quote(path)}?ref={quote(self._sha)}")
        except GovbenchError as error:
            raise _unreadable(str(error)) from None


def _unreadable(cause: str) -> GovbenchError:
    return GovbenchError(
        f"it can't be read: {cause}. Give the job 'contents: read' and a 'github-token', "
        "or check out with 'fetch-depth: 2'."
    )
