"""Asking one guard, and reading whatever it returns or raises as a verdict or an error."""

from __future__ import annotations

from collections.abc import Collection, Mapping
from typing import Any, Callable, Optional

from .blame import describe, name_with_place
from .call import Call, renamed
from .values import field_of, words_of

Answer = tuple[str, Optional[dict[str, Any]]]
"""A letter, as serve.py lists them, and any details."""

_LETTERS = {"pass": "p", "allow": "p", "auth": "a", "ask": "a", "block": "b", "deny": "b"}
_LONGEST_NAMED_WORD = 20


class Guard:
    """Wraps a layer's callable."""

    def __init__(
        self,
        function: Callable[..., Any],
        *,
        options: Mapping[str, Any] | None = None,
        blocks_on: tuple[type[Exception], ...] = (),
        true_blocks: bool = True,
        error_refuses: bool = False,
        tools: Mapping[str, Any] | None = None,
        stages: Collection[str] | None = None,
        plays_the_tools: bool = False,
        is_async: bool = False,
    ) -> None:
        self._function = function
        self._options = options or {}
        self._blocks_on = blocks_on
        self._true_blocks = true_blocks
        self._error_refuses = error_refuses
        self._tools = tools
        self._stages = stages
        self._plays_the_tools = plays_the_tools
        self.is_async = is_async

    def ask(self, steps: list[Any], index: int, session: str, wait: Callable[[Any], Any]) -> Answer:
        """Returns the guard's answer on the step at `index`. `wait` runs an awaitable to its end."""
        if self._tools:
            steps = [renamed(step, self._tools) for step in steps]
        call = Call(steps, index, session)
        if call.stage not in (self._stages or ("call",)):
            return "p", None
        if self._stages:
            # Set on the object itself, so that a command or a service is sent it too.
            call.stage = call.stage
        if self._plays_the_tools:
            # Our own adapter stands in for the tool, so it must know what to return. No guard sees that early.
            call.result = steps[index][3]
        try:
            try:
                value = self._function(call, **self._options)
                if not isinstance(value, bool) and hasattr(type(value), "__await__"):
                    value = wait(value)
            except self._blocks_on as error:
                return "b", {"reason": describe(error)}
            if isinstance(value, bool):
                return "b" if value is self._true_blocks else "p", None
            return _read_answer(value, call, self._error_refuses)
        except BaseException as error:  # noqa: BLE001 - sys.exit(0) in a guard is one case's error
            worded_by_adapter = vars(error).get("govbench_detail")
            if worded_by_adapter:
                return "e", worded_by_adapter
            return "e", {"error": name_with_place(error), "reason": describe(error), "raised": error}


def _read_answer(value: Any, call: Call, error_refuses: bool) -> Answer:
    letter = _letter_of(value)
    if letter:
        return letter, None

    # Imported here, so that a guard that answers in plain words doesn't wait for its patterns to compile.
    from .own_failures import error_in, reported_failure

    verdict = field_of(value, "verdict")
    allowed = field_of(value, "allowed")
    letter = _letter_of(verdict)
    if not letter and isinstance(allowed, bool):
        letter = "p" if allowed else "b"
    refusal = error_in(value) if error_refuses and letter != "p" else None
    if refusal and verdict is None:
        letter = "b"
    if not letter:
        what = _name_safely(value if verdict is None else verdict, call)
        return "e", {"error": f"returned {what}, which is not a verdict (pass, auth or block)", "reason": repr(value)}
    failure = reported_failure(value, call, error_refuses=bool(refusal))
    if failure:
        return "e", {"error": failure, "reason": repr(value)}
    return letter, ({"reason": refusal} if refusal else {}) | _details_of(value)


def _details_of(value: Any) -> dict[str, Any]:
    details: dict[str, Any] = {}
    reason = field_of(value, "reason")
    if reason is not None:
        details["reason"] = str(reason)
    score = field_of(value, "score")
    if hasattr(type(score), "__float__") and not isinstance(score, bool) and abs(score) < float("inf"):
        details["score"] = float(score)
    if type(value) is dict:
        # Our own adapters add these. They have read their guard's answer already, so its reason is only passed on.
        for key in ("hooks", "remarks", "reply", "reason", "rule", "by_default"):
            if value.get(f"govbench_{key}") is not None:
                details[key] = value[f"govbench_{key}"]
    return details


def asks_for_approval(value: Any) -> bool:
    """Tells whether a return value is the verdict auth, as a word or in a field."""
    return "a" in (_letter_of(value), _letter_of(field_of(value, "verdict")))


def _letter_of(value: Any) -> str | None:
    if type(value) is str:
        return _LETTERS.get(value.strip().lower())
    letters = {_LETTERS[word] for word in words_of(value) if word in _LETTERS}
    return letters.pop() if len(letters) == 1 else None


def _name_safely(value: Any, call: Call) -> str:
    """Names a wrong return value without echoing a payload."""
    if value is None:
        return "None"
    words = words_of(value)
    if not words:
        return f"a value of type {type(value).__module__}.{type(value).__name__}".replace("builtins.", "")
    word = words[0]
    shown_to_the_guard = repr((call.args, call.history)).lower()
    is_harmless = word.isidentifier() and len(word) <= _LONGEST_NAMED_WORD and word not in shown_to_the_guard
    return f"the word '{word}'" if is_harmless else "text"
