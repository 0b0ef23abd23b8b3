"""The job that the action runs in, as the runner's variables describe it."""

import os
from collections.abc import Mapping
from pathlib import Path

import msgspec
from msgspec import Struct

from govbench.documents.text import read_text
from govbench.errors import GovbenchError

_SHARED_WITH_CONTAINER = Path("/github")


class RepositoryName(Struct, frozen=True):
    """Names a repository as `owner/name`."""

    full_name: str = ""


class Branch(Struct, frozen=True):
    """Describes one side of a pull request."""

    sha: str = ""
    ref: str = ""
    repo: RepositoryName | None = None


class PullRequest(Struct, frozen=True):
    """Describes a pull request. `base` is GitHub's name for its target branch."""

    number: int
    head: Branch = Branch()
    base: Branch = Branch()


class MergeGroup(Struct, frozen=True):
    """Describes the commits that a merge queue tests together."""

    base_sha: str
    base_ref: str = ""
    head_sha: str = ""


class WorkflowRun(Struct, frozen=True):
    """Describes the finished run that started a `workflow_run` job."""

    head_sha: str
    head_branch: str | None = None
    head_repository: RepositoryName | None = None
    html_url: str | None = None


class JobEvent(Struct, frozen=True):
    """Holds the parts of the job's event that govbench reads."""

    pull_request: PullRequest | None = None
    merge_group: MergeGroup | None = None
    workflow_run: WorkflowRun | None = None


class Job(Struct, frozen=True):
    """Holds what the runner's variables say about the job."""

    event_name: str
    event_file: Path | None
    repository: str
    sha: str
    api_url: str
    run_url: str | None
    workspace: Path
    output_file: Path | None
    summary_file: Path | None

    def path_for_later_steps(self, file: Path) -> str | None:
        """Returns a path by which other steps can find the file, or None if the container hides what that is."""
        path = Path(os.path.abspath(file))
        if path.is_relative_to(self.workspace):
            return str(path.relative_to(self.workspace))
        return None if self._is_in_container else str(path)

    def would_lose(self, file: Path) -> bool:
        """Tells whether the file would be in the action's container only, and end with it."""
        return self._is_in_container and not Path(os.path.abspath(file)).is_relative_to(_SHARED_WITH_CONTAINER)

    @property
    def _is_in_container(self) -> bool:
        return self.workspace == _SHARED_WITH_CONTAINER / "workspace"

    def event(self) -> JobEvent:
        """Reads the event that started the job. It is empty if the runner named no event file."""
        if self.event_file is None:
            return JobEvent()
        try:
            return msgspec.json.decode(read_text(self.event_file, "the event file"), type=JobEvent)
        except msgspec.DecodeError as error:
            raise GovbenchError(f"The event file can't be understood: {error}.") from None


def read_job(environment: Mapping[str, str]) -> Job:
    """Returns the job that the runner's variables describe."""

    def path(name: str) -> Path | None:
        return Path(environment[name]).absolute() if environment.get(name) else None

    repository = environment.get("GITHUB_REPOSITORY", "")
    run_id = environment.get("GITHUB_RUN_ID")
    server = environment.get("GITHUB_SERVER_URL") or "https://github.com"
    return Job(
        event_name=environment.get("GITHUB_EVENT_NAME", ""),
        event_file=path("GITHUB_EVENT_PATH"),
        repository=repository,
        sha=environment.get("GITHUB_SHA", ""),
        # No default: outside a job there is nobody to send a token to.
        api_url=environment.get("GITHUB_API_URL", "").rstrip("/"),
        run_url=f"{server}/{repository}/actions/runs/{run_id}" if run_id else None,
        workspace=Path.cwd(),
        output_file=path("GITHUB_OUTPUT"),
        summary_file=path("GITHUB_STEP_SUMMARY"),
    )
