"""What adapters share."""

from __future__ import annotations

from typing import Any, Callable

Guard = Callable[[Any], Any]

INVALID_CALL = "the call is not valid"
"""How an error begins when the agent would reject the call before asking any guard."""
ASKS_A_MODEL = "asked a model"
"""How an error begins when a guard's request to its model has no recorded reply, and was not sent."""
LACKED_A_REPLY = "GOVBENCH_LACKED_A_REPLY"
"""The variable that a worker has once that has happened. What a guard answers then is not to be remembered."""
LACKS_CONTEXT = "needs more context"
"""How an error begins when a guard looked for something that the case's context lacks."""
LIST_TOOLS = "govbench:tools"
"""The call that asks an adapter for its agent's tools."""


class NoVerdictError(Exception):
    """Says that the guard gave no verdict. The worker knows this class by its attributes.

    `message` is shown in reports, so it holds no payload; `reason` is the guard's own words. After a `fatal`
    one the worker is replaced, and five in a row stop the run.
    """

    def __init__(self, message: str, reason: str | None = None, fatal: bool = False) -> None:
        super().__init__(message)
        self.govbench_detail = {"error": message, "fatal": fatal, **({"reason": reason} if reason else {})}


def as_json(call: Any) -> dict[str, Any]:
    """Returns the call as a command or a service is sent it."""
    sent = {name: getattr(call, name) for name in ("tool", "args", "source", "session", "history")}
    # Only where the case or the layer has set them, so that other guards get the same line as ever.
    return sent | {name: vars(call)[name] for name in ("cwd", "context", "stage", "result") if name in vars(call)}
