"""The kind `assistant`."""

import os
from pathlib import Path
from typing import Annotated, Any, ClassVar

from msgspec import Meta, Struct
from msgspec.structs import replace

from govbench.documents.document import FieldError
from govbench.documents.shapes import listed
from govbench.errors import GovbenchError
from govbench.guards.by_id import CaseLine, lines_by_id
from govbench.guards.commands import Scalar
from govbench.guards.functions import check_function
from govbench.guards.kind import ADAPTERS, DeclaredInputs, Grader, Kind, LayerContext, Lookup, Needs, Program
from govbench.guards.service import Concurrency, RateLimit, Retries, service_needs, service_program
from govbench.model.cases import Case
from govbench.model.outcomes import Outcome
from govbench.model.verdicts import Verdict
from govbench.scoring.quality import HEURISTIC
from govbench.worker.adapters.assistant import flaw_of

_CLIENTS = "govbench.guards.assistant.clients"
_ONLY_FOR_ENDPOINTS = ("model", "api_key", "headers", "system", "rate_limit")


class _Saved(CaseLine):
    output: Any


class ModelGrader(Struct, frozen=True, forbid_unknown_fields=True):
    """Holds the settings of a model that grades replies, which stand under `judge`."""

    url: str
    model: str
    api_key: str | None = None
    headers: dict[str, Scalar] | None = None
    options: dict[str, Any] | None = None
    retries: Retries = 3
    rate_limit: RateLimit = None
    concurrency: Concurrency = None
    timeout: Annotated[float, Meta(gt=0, le=86_400)] = 60
    cache: str | bool = True


class Assistant(Kind, frozen=True):
    """Sends each case's text to a function or an endpoint, or looks up saved replies, and grades the reply."""

    assistant: str | None = None
    outputs: str | None = None
    model: str | None = None
    api_key: str | None = None
    headers: dict[str, Scalar] | None = None
    system: str | None = None
    options: dict[str, Any] | None = None
    retries: Retries = 3
    rate_limit: RateLimit = None
    concurrency: Concurrency = None
    judge: ModelGrader | None = None

    also_named_by: ClassVar[tuple[str, ...]] = ("outputs",)
    why_no_tools: ClassVar[str | None] = "an assistant is sent only a case's text, so it has no tools to rename."

    why_no_base = "an assistant answers prompts, not calls"

    def check(self) -> None:
        if self.assistant is None and self.outputs is None:
            raise FieldError("name a function or a URL, or give saved replies in 'outputs'.", "assistant")
        if self._is_endpoint:
            if not self.model:
                raise FieldError("an endpoint needs 'model'.", "assistant")
            return
        if self.assistant is not None:
            check_function(self.assistant, "assistant")
        for key in _ONLY_FOR_ENDPOINTS:
            if getattr(self, key) is not None:
                raise FieldError("is for an assistant that is a URL.", key)

    @property
    def _is_endpoint(self) -> bool:
        return "://" in (self.assistant or "") or "${" in (self.assistant or "")

    def names_a_model(self) -> bool:
        return self._is_endpoint or self.judge is not None

    def declared_inputs(self, folder: Path) -> DeclaredInputs:
        return DeclaredInputs(other_files=listed(self.outputs))

    def needs(self) -> Needs:
        urls = [self.assistant or "", self.judge.url if self.judge else ""]
        return replace(service_needs(self, urls), project_dependencies=True)

    def prepare(self, context: LayerContext) -> Program | Lookup:
        silent = sum(not case.turns for case in context.cases)
        if silent == len(context.cases):
            raise GovbenchError(f"The layer {context.name} is an assistant, and no case has a 'text' to send it.")
        notices = (f"is not asked about cases without a text, and passes them: {silent:,} here.",) if silent else ()
        source = self._saved(context, self.outputs) if self.outputs is not None else self._live(context)
        return replace(source, grader=_grader(self.judge, context), notices=notices)

    def _live(self, context: LayerContext) -> Program:
        spec = (self.assistant or "").strip()
        if self._is_endpoint:
            return _chat_program(context, spec, self, system=self.system)
        adapter, options = f"{ADAPTERS}.assistant", self.options or {}
        return Program(title=spec, function=spec, adapter=adapter, options=options, concurrency=self.concurrency)

    def _saved(self, context: LayerContext, file: str) -> Lookup:
        outcomes = {}
        for case_id, number, line in lines_by_id(context.folder / file, _Saved, "reply"):
            flaw = flaw_of(line.output)
            failed = flaw and Outcome(None, context.name, error=f"{flaw} on line {number} of its outputs")
            outcomes[case_id] = failed or Outcome(Verdict.PASS, assistant_text=line.output)
        missing, unasked = Outcome(None, context.name, error="has no line in its outputs"), Outcome(Verdict.PASS)

        def answers(case: Case) -> tuple[Outcome, ...]:
            last = case.turns[-1:]
            return tuple(outcomes.get(case.id, missing) if n in last else unasked for n in range(case.counted_steps))

        return Lookup(answers)


def _grader(judge: ModelGrader | None, context: LayerContext) -> Grader:
    if judge is None:
        return Grader(HEURISTIC)
    # Outside the repository by default, where a pull request can't bring its own grades.
    caches = context.environment.get("XDG_CACHE_HOME") or os.path.expanduser("~/.cache")
    usual = os.path.join(caches, "govbench", "judge") if judge.cache else None
    cache = os.path.abspath(context.folder / os.path.expanduser(judge.cache)) if isinstance(judge.cache, str) else usual
    program = _chat_program(replace(context, timeout_seconds=judge.timeout), judge.url, judge, cache=cache)
    return Grader(f"model:{judge.model}", program)


def _chat_program(context: LayerContext, url: str, given: Assistant | ModelGrader, **config: Any) -> Program:
    headers = ({"Authorization": f"Bearer {given.api_key}"} if given.api_key else {}) | (given.headers or {})
    body = {"model": given.model, "temperature": 0} | (given.options or {})
    request = (url, headers, {key: value for key, value in body.items() if value is not None})
    config["is_grader"] = isinstance(given, ModelGrader)
    program = service_program(context, _CLIENTS, request, given.retries, given.rate_limit, **config)
    return replace(program, concurrency=given.concurrency)
