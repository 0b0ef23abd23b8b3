"""GitHub's REST API."""

import re
from collections.abc import Iterator, Mapping
from typing import Any, TypeVar

import msgspec
import urllib3

from govbench.errors import GovbenchError
from govbench.network import pool_for

T = TypeVar("T")

_NEXT_PAGE = re.compile(r'<([^>]+)>\s*;\s*rel="next"')
_MAX_PAGES = 100
_TIMEOUT_SECONDS = 20
# POST is not repeated: a 502 may hide a comment that was made. A job isn't held up for a Retry-After.
_RETRY = urllib3.Retry(
    total=2,
    backoff_factor=0.5,
    status_forcelist=(500, 502, 503, 504),
    allowed_methods=("GET", "PATCH"),
    respect_retry_after_header=False,
    raise_on_status=False,
)


class ApiError(GovbenchError):
    def __init__(self, message: str, status: int | None = None) -> None:
        super().__init__(message)
        self.status = status


class Client:
    def __init__(self, api_url: str, token: str, environment: Mapping[str, str]) -> None:
        self._api_url = api_url
        self._headers = {
            "Accept": "application/vnd.github+json",
            "Authorization": f"Bearer {token}",
            "User-Agent": "govbench",
            "X-GitHub-Api-Version": "2022-11-28",
        }
        self._pool = pool_for(api_url, environment)

    def get(self, route: str, shape: type[T]) -> T:
        return _decode(self._request("GET", self._api_url + route), shape)

    def send(self, method: str, route: str, body: Mapping[str, Any]) -> None:
        self._request(method, self._api_url + route, body)

    def pages(self, route: str, shape: type[T]) -> Iterator[T]:
        url = f"{self._api_url}{route}?per_page=100"
        for _ in range(_MAX_PAGES):
            response = self._request("GET", url)
            yield _decode(response, shape)
            if not (link := _NEXT_PAGE.search(response.headers.get("Link", ""))):
                return
            if not (url := link[1]).startswith(f"{self._api_url}/"):
                raise ApiError("the next page is on another host, which is not sent the token")
        raise ApiError(f"the list has more than {_MAX_PAGES} pages")

    def _request(self, method: str, url: str, body: Mapping[str, Any] | None = None) -> urllib3.BaseHTTPResponse:
        try:
            response = self._pool.request(
                method,
                url,
                json=body,
                headers=self._headers,
                timeout=_TIMEOUT_SECONDS,
                retries=_RETRY,
                redirect=False,
            )
        except (urllib3.exceptions.HTTPError, ValueError) as error:
            # Only the kind: a message about a malformed header would hold the token.
            raise ApiError(f"GitHub could not be reached ({type(getattr(error, 'reason', error)).__name__})") from None
        if response.status >= 300:
            raise ApiError(f"GitHub answered {response.status}", response.status)
        return response


def _decode(response: urllib3.BaseHTTPResponse, shape: type[T]) -> T:
    try:
        return msgspec.json.decode(response.data, type=shape)
    except ValueError:
        raise ApiError("GitHub's answer could not be understood") from None
