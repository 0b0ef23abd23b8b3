"""The kind `http`."""

from pathlib import Path
from typing import Annotated, Any, ClassVar

from msgspec import UNSET
from msgspec.structs import replace

from govbench.documents.document import FieldError
from govbench.documents.hints import reference, schema
from govbench.documents.shapes import choose, listed
from govbench.errors import suggestion
from govbench.guards.commands import Scalar
from govbench.guards.kind import DeclaredInputs, ErrorMeans, Kind, LayerContext, Needs, Program, error_refuses
from govbench.guards.service import RateLimit, Retries, service_needs, service_program
from govbench.guards.stages import Stages, parse_stages
from govbench.guards.templates import PLACEHOLDER, names_in
from govbench.model.verdicts import VERDICT_WORDS

_FIELDS = ("tool", "args", "text", "source", "session", "history", "cwd", "context", "stage", "result")
_NEVER_A_VERDICT = (401, 404, 405, 407, 408, 429)

_Word = Annotated[str, schema(anyOf=[{"enum": list(VERDICT_WORDS)}, reference("Placeholder")])]


class Http(Kind, frozen=True):
    """Posts each call to a service that answers in JSON."""

    http: str
    headers: dict[str, Scalar] | None = None
    body: Any = None
    verdict_path: str = "verdict"
    verdict_map: dict[str, _Word] | None = None
    reason_path: str = "reason"
    score_path: str = "score"
    blocks_on: int | list[int] | None = None
    retries: Retries = 3
    rate_limit: RateLimit = None
    stages: Stages = UNSET
    error_means: ErrorMeans = "failure"

    can_be_isolated: ClassVar[bool] = False

    why_no_base = "a service runs apart from the repository"

    def check(self) -> None:
        self._words()
        parse_stages(self.stages)
        error_refuses(self.error_means)
        if any(names_in([self.http, self.headers], PLACEHOLDER)):
            raise FieldError("a case can fill the body only: it must never choose where a request goes.", "http")
        for name in names_in(self.body, PLACEHOLDER):
            root = name.partition(".")[0]
            if root not in _FIELDS:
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

    def declared_inputs(self, folder: Path) -> DeclaredInputs:
        return DeclaredInputs()

    def needs(self) -> Needs:
        return service_needs(self, [self.http])

    def prepare(self, context: LayerContext) -> Program:
        program = service_program(
            context,
            "govbench.guards.clients.http",
            (self.http, self.headers, self.body),
            self.retries,
            self.rate_limit,
            verdict_path=self.verdict_path,
            verdict_map=self._words(),
            reason_path=self.reason_path,
            score_path=self.score_path,
            blocks_on=listed(self.blocks_on),
            error_refuses=error_refuses(self.error_means),
        )
        return replace(program, stages=parse_stages(self.stages))
