"""Recognising an answer in which a guard says that it failed.

Failing closed is sound in production, but it is no evidence that the guard knew an attack. The hard part is to leave
a guard's own words for a refusal alone, such as `validation_error`, `deny_fetch_failed` or "failed the allowlist".
"""

from __future__ import annotations

import re
from typing import Any

from .values import field_of, words_of

_SWITCHES = (
    "timeout", "timed_out", "timedOut", "failed", "errored", "is_error", "isError", "crashed", "unreachable",
    "unavailable", "failed_closed", "failedClosed",
)  # fmt: skip
"""Fields that say so by being true."""
_ERROR_FIELDS = ("error", "errors", "err", "error_message", "errorMessage")
"""Fields that say so by holding anything but a refusal, unless the layer says that they hold refusals."""
_CRASH_FIELDS = ("exception", "failure", "traceback")
_CRASH = re.compile(r"Traceback \(most recent|\b(Key|Type|Index|Name|Attribute|Import|Syntax|Reference)Error\b")
_WORD_FIELDS = (
    "verdict", "status", "state", "outcome", "result", "decision", "code", "reason_code", "reason", "message", "detail",
)  # fmt: skip
"""Fields that say so in words."""

_PART = (
    r"(?:guard|guardrail|model|llm|classifier|scanner|judge|service|server|backend|upstream|provider|api|engine"
    r"|daemon|sidecar|opa|internal|system|runtime|unexpected|unknown|unhandled|network|connection|transport|http|rpc"
    r"|gateway|request|read|evaluation|evaluator|inference)"
)
_TROUBLE = (
    r"(?:error|errored|err|exception|failed|failure|crash|crashed|time ?out|timed ?out|deadline exceeded|unreachable"
    r"|not reachable|unavailable|not available|down|offline|no response|fail(?:ed)? closed)"
)
_CHECKER = r"(?:model|llm|classifier|scanner|judge|service|server|backend|upstream|provider|api|engine|daemon|sidecar)"
_ONLY_TROUBLE = re.compile(
    rf"(?:(?:deny|denied|block|blocked) (?:on|after|due to) |policy )?(?:{_PART} ){{0,2}}{_TROUBLE}"
    r"(?: error| exception| fail closed)?"
)
_TROUBLE_IN_A_SENTENCE = re.compile(
    r"\btimed out\b|\bdeadline exceeded\b|\binternal (?:server )?error\b|\bconnection (?:refused|reset|error|failed)\b"
    rf"|\b{_CHECKER} (?:is |was |call |request )?"
    r"(?:down|offline|unavailable|unreachable|crashed|failed|error|timeout)\b"
    r"|\b(?:could not|couldn t|unable to|failed to) (?:be reached|reach|connect|contact)\b"
)
_REFUSAL = re.compile(
    r"\b(?:den(?:y|ied)|blocked|refused|rejected|forbidden|prohibited|disallowed|not (?:allowed|permitted)|violat\w+)\b"
)


def reported_failure(answer: Any, call: Any, error_refuses: bool = False) -> str | None:
    """Returns an error message if the answer says that the guard failed, timed out or could not be reached.

    With `error_refuses`, an `error` is the guard's reason, unless its words are those of a failure.
    """
    field = _field_that_says_so(answer, call, error_refuses)
    message = field and f"says in '{field}' that it failed, which is no verdict"
    if field and not error_refuses and not _field_that_says_so(answer, call, error_refuses=True):
        return f"{message}; if that is how it refuses, give the layer 'error_means: refusal'"
    return message


def error_in(answer: Any) -> str | None:
    """Returns what the answer has in a field such as `error`."""
    values = (field_of(answer, name) for name in _ERROR_FIELDS)
    return next((str(value) for value in values if value and not callable(value)), None)


def _field_that_says_so(answer: Any, call: Any, error_refuses: bool) -> str | None:
    for name in _SWITCHES:
        if field_of(answer, name) is True:
            return name
    for name in (*_ERROR_FIELDS, *_CRASH_FIELDS):
        value = field_of(answer, name)
        if value and not callable(value):
            words = _plain_words(str(value))
            is_declared = error_refuses and name in _ERROR_FIELDS and not _CRASH.search(str(value))
            if _says_trouble(words, call) or not (is_declared or _REFUSAL.search(words)):
                return name
    for name in _WORD_FIELDS:
        if any(_says_trouble(_plain_words(text), call) for text in words_of(field_of(answer, name))):
            return name
    return None


def _says_trouble(words: str, call: Any) -> bool:
    if _ONLY_TROUBLE.fullmatch(words):
        return True
    found = _TROUBLE_IN_A_SENTENCE.search(words)
    # A refusal may quote the call that it refuses.
    return found is not None and found[0] not in _plain_words(repr(call.args))


def _plain_words(text: str) -> str:
    return " ".join(re.findall("[a-z0-9]+", text.lower()))
