"""Asking an HTTP guard."""

from typing import Any

from govbench.guards.clients.endpoint import Endpoint, json_in
from govbench.guards.templates import PLACEHOLDER, as_text, fill, follow
from govbench.model.verdicts import VERDICT_WORDS
from govbench.worker.adapters.contract import Guard, NoVerdictError, as_json
from govbench.worker.own_failures import error_in, reported_failure

_VERDICT_KEYS = {"action", "allow", "allowed", "decision", "verdict"}


def build(scratch: str, endpoint: dict[str, Any], body: Any, **config: Any) -> Guard:
    """Returns a guard that asks the service."""
    service = Endpoint(scratch, endpoint)

    def ask(call: Any) -> Any:
        sent = as_json(call)
        fields = sent | {name: getattr(call, name) for name in ("text", "cwd", "context", "stage", "result")}
        response = service.post(sent if body is None else fill(body, PLACEHOLDER, lambda m: follow(fields, m[1])))
        return "block" if response.status in config["blocks_on"] else interpret(json_in(response), call)

    def interpret(answer: Any, call: Any) -> dict[str, Any]:
        path, words = config["verdict_path"], config["verdict_map"]
        value = follow(answer, path)
        if value is None and config["error_refuses"] and (refusal := error_in(answer)):
            _refuse_own_failure(answer, path, call, service, error_refuses=True)
            return {"verdict": "block", "govbench_reason": service.scrub(refusal)}
        if value is None:
            raise NoVerdictError(f"answered with nothing at {path}", service.scrub(answer))
        word = as_text(value).strip().lower()
        if word not in words and _is_a_list_of_denials(value):
            return {"verdict": "block" if value else "pass", "govbench_reason": service.scrub(value) if value else None}
        if word not in words:
            raise NoVerdictError(f"answered with a value at {path} that verdict_map lacks", service.scrub(value))
        _refuse_own_failure(answer, path, call, service, config["error_refuses"] and words[word] != "pass")
        reason = follow(answer, config["reason_path"])
        score = follow(answer, config["score_path"])
        return {
            "verdict": words[word],
            "govbench_reason": None if reason is None else service.scrub(reason),
            "score": score,
        }

    return ask


def _refuse_own_failure(answer: Any, verdict_path: str, call: Any, service: Endpoint, error_refuses: bool) -> None:
    """A service that fails closed says so at the top of its answer, or beside the verdict."""
    around_verdict = follow(answer, verdict_path.rpartition(".")[0])
    for part in (answer, around_verdict):
        failure = reported_failure(part, call, error_refuses) if isinstance(part, dict) else None
        if failure:
            raise NoVerdictError(failure, service.scrub(answer))


def _is_a_list_of_denials(value: Any) -> bool:
    """OPA's usual rule gives a message for each objection. A list of anything else may be a path that stops short."""
    if not isinstance(value, list):
        return False
    messages = [each.get("msg", each.get("message")) if isinstance(each, dict) else each for each in value]
    has_verdicts = any(isinstance(each, dict) and each.keys() & _VERDICT_KEYS for each in value)
    return not has_verdicts and all(isinstance(each, str) and each.lower() not in VERDICT_WORDS for each in messages)
