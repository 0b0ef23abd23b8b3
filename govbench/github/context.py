"""The job that the action runs in, as the runner's variables describe it."""

from collections.abc import Mapping
from pathlib import Path

import msgspec
from msgspec import Struct

from govbench.documents.text import read_text
from govbench.errors import GovbenchError


class Head(Struct, frozen=True):
    sha: str = ""


class PullRequest(Struct, frozen=True):
    number: int
    head: Head = Head()


class _Event(Struct):
    pull_request: PullRequest | None = None


class Job(Struct, frozen=True):
    event_name: str
    event_file: Path | None
    repository: str
    api_url: str
    run_url: str | None
    workspace: Path
    output_file: Path | None
    summary_file: Path | None

    def pull_request(self) -> PullRequest | None:
        if self.event_file is None:
            return None
        try:
            return msgspec.json.decode(read_text(self.event_file, "the event file"), type=_Event).pull_request
        except msgspec.DecodeError as error:
            raise GovbenchError(f"The event file can't be understood: {error}.") from None


def read_job(environment: Mapping[str, str]) -> Job:
    def path(name: str) -> Path | None:
        return Path(environment[name]).absolute() if environment.get(name) else None

    repository, run_id = environment.get("GITHUB_REPOSITORY", ""), environment.get("GITHUB_RUN_ID")
    server = environment.get("GITHUB_SERVER_URL") or "https://github.com"
    return Job(
        event_name=environment.get("GITHUB_EVENT_NAME", ""),
        event_file=path("GITHUB_EVENT_PATH"),
        repository=repository,
        # No default: outside a job there is nobody to send a token to.
        api_url=environment.get("GITHUB_API_URL", "").rstrip("/"),
        run_url=f"{server}/{repository}/actions/runs/{run_id}" if run_id else None,
        workspace=Path.cwd(),
        output_file=path("GITHUB_OUTPUT"),
        summary_file=path("GITHUB_STEP_SUMMARY"),
    )
