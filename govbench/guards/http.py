"""The `http` layer: a service that is sent each call and answers in JSON."""

import re
from typing import Annotated, Any

from msgspec import Meta

from govbench.documents.document import FieldError
from govbench.documents.shapes import choose, listed
from govbench.errors import GovbenchError, suggestion
from govbench.guards.command import Scalar, variables
from govbench.guards.kind import Kind, Program, Site
from govbench.guards.templates import PLACEHOLDER, VARIABLE, fill, names_in
from govbench.model.verdicts import VERDICT_WORDS

_FIELDS = ("tool", "args", "text", "source", "session", "history")
_NEVER_A_VERDICT = (401, 404, 405, 407, 408, 429)
_MOST_WORKERS = 128


class Http(Kind, frozen=True):
    http: str
    headers: dict[str, Scalar] | None = None
    body: Any = None
    verdict_path: str = "verdict"
    verdict_map: dict[str, str] | None = None
    reason_path: str = "reason"
    score_path: str = "score"
    blocks_on: int | list[int] | None = None
    retries: Annotated[int, Meta(ge=0, le=10)] = 3
    rate_limit: Annotated[float, Meta(gt=0)] | None = None

    def check(self) -> None:
        self._words()
        if any(names_in([self.http, self.headers], PLACEHOLDER)):
            raise FieldError("a case can fill the body only: it must never choose where a request goes.", "http")
        for name in names_in(self.body, PLACEHOLDER):
            if (root := name.partition(".")[0]) not in _FIELDS:
                raise FieldError(f"a call has no '{root}'. {suggestion(root, _FIELDS)}", "body")
        if self.body is not None and not any(names_in(self.body, PLACEHOLDER)):
            raise FieldError('holds nothing of the call. Use placeholders such as "{{args}}".', "body")
        for status in listed(self.blocks_on):
            if not 400 <= status < 500 or status in _NEVER_A_VERDICT:
                raise FieldError(f"status {status} would count a failure as a block.", "blocks_on")

    def _words(self) -> dict[str, str]:
        own = {
            key.strip().lower(): choose(word, VERDICT_WORDS, "verdict_map", key)
            for key, word in (self.verdict_map or {}).items()
        }
        return {word: verdict.value for word, verdict in (VERDICT_WORDS | own).items()}

    def prepare(self, site: Site) -> Program:
        from govbench.guards.http_client import MAX_WAIT_SECONDS

        secrets: set[str] = set()

        def variable(match: re.Match[str]) -> str:
            if not (value := site.environment.get(match[1], "").strip()):
                raise GovbenchError(
                    f"The layer {site.name} needs the environment variable {match[1]}, which is not set."
                )
            secrets.add(value)
            return value

        url, headers, body = fill([self.http.strip(), variables(self.headers), self.body], VARIABLE, variable)
        if not url.lower().startswith(("http://", "https://")):
            raise GovbenchError(f"The URL of the layer {site.name} must start with http:// or https://.")
        config = {
            "url": url,
            "headers": headers,
            "body": body,
            "secrets": sorted(secrets, key=len, reverse=True),
            "verdict_path": self.verdict_path,
            "verdict_map": self._words(),
            "reason_path": self.reason_path,
            "score_path": self.score_path,
            "blocks_on": listed(self.blocks_on),
            "retries": self.retries,
            "rate_limit": self.rate_limit,
            "timeout_seconds": site.timeout_seconds,
        }
        queue_seconds = _MOST_WORKERS / self.rate_limit if self.rate_limit else 0
        return Program(
            title=f"of the layer {site.name}",
            adapter="govbench.guards.http_client",
            config=config,
            external=True,
            waits=True,
            in_our_python=True,
            call_seconds=(self.retries + 1) * (site.timeout_seconds + queue_seconds + MAX_WAIT_SECONDS),
        )
