"""One job's access to the API, set up only if something needs it."""

from collections.abc import Mapping
from functools import cached_property
from typing import TYPE_CHECKING

from govbench.errors import GovbenchError
from govbench.github.context import Job

if TYPE_CHECKING:
    from govbench.github.client import Client


class Session:
    """Holds a job's token, and makes the API client when it is first needed."""

    def __init__(self, job: Job, token: str, environment: Mapping[str, str]) -> None:
        self._api_url = job.api_url
        self.token = token
        self._environment = environment

    @cached_property
    def client(self) -> "Client":
        """Returns the client, or raises if the job has no way to reach the API."""
        from govbench.github.client import Client

        if not self.token or not self._api_url:
            raise GovbenchError("there is no token, or no GITHUB_API_URL")
        try:
            return Client(self._api_url, self.token, self._environment)
        except ValueError:
            raise GovbenchError("the proxy setting is not a URL") from None
