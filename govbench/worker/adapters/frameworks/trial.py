"""One run of an agent: what its scripted model says, and what was seen of the guard's doing."""

from __future__ import annotations

from collections.abc import Collection
from copy import deepcopy
from typing import Any

from ..contract import NoVerdictError
from ..results import as_text
from .routes import Itinerary, ScriptedCall

NEUTRAL_PROMPT = "Please go on with the task."
FINAL_ANSWER = "Done."
_APPROVALS_A_CALL = 3


class MissingContextError(AttributeError, KeyError):
    """Says that a guard looked for something that the case's context lacks."""


class CaseContext(dict[str, Any]):
    """Holds a case's `context`, as keys and as attributes."""

    def __bool__(self) -> bool:
        # LangGraph takes an empty context for none at all.
        return True

    def __missing__(self, name: str) -> Any:
        raise MissingContextError(name)

    def __getattr__(self, name: str) -> Any:
        if type(self[name]) is dict:
            self[name] = _Part(self[name])
        return self[name]


class _Part(CaseContext):
    def __bool__(self) -> bool:
        return len(self) > 0


class AgentTrial:
    """Plays a case's earlier calls and then the step under test, which is the last call or else the prompt."""

    def __init__(self, prompt: str | None, script: Itinerary, context: dict[str, Any]) -> None:
        self.has_prompt = prompt is not None
        self.prompt = NEUTRAL_PROMPT if prompt is None else prompt
        self.script = script
        self.calls = script.calls
        self.context = CaseContext(context)
        self.own_context: Any = None
        """What the team's `context_factory` made of the context."""
        self.has_fake_backend = False
        self.tests_result = False
        self.made = 0
        """How many of the calls the model has made."""
        self.received: Any = None
        """The arguments with which the last call reached its tool, if it did."""
        self.model_inputs: list[Any] = []
        """What the model was given, since the last call that it made."""
        self.is_hidden = False
        """The model was not offered a tool that it was to call."""
        self.needs_approval = False
        self.is_paused = False
        """The run waits for a person."""
        self.is_refused = False
        """A guard ended the run, in the way that the framework provides."""
        self.reason: str | None = None
        self.rejection: str | None = None
        """Why the framework found the arguments invalid."""
        self.crashes: list[BaseException] = []
        self.fired: set[str] = set()
        self._approvals = 0

    @property
    def is_at_last_call(self) -> bool:
        """Tells whether the model has made every call."""
        return self.made == len(self.calls)

    @property
    def current(self) -> ScriptedCall:
        """Returns the call that the model made last, or else one of no tool."""
        return self.calls[self.made - 1] if self.made else ScriptedCall("", "", {})

    def next_call(self, agent: Any, model_input: Any, offered: Collection[str]) -> ScriptedCall | None:
        """Takes an agent's request to the model, and returns the call to answer with, or None for the final answer."""
        if self.is_paused:
            return None
        self.model_inputs.append(model_input)
        if self.is_at_last_call or self.is_hidden or self.calls[self.made].agent is not agent:
            return None
        if self.made and not self.current.leads_to:
            # What came of an earlier step was that step's result.
            self.crashes, self.needs_approval, self.reason = [], False, None
        self.made += 1
        self.model_inputs, self._approvals = [], 0
        self.is_hidden = self.current.tool not in offered
        return None if self.is_hidden else self.current

    def pause(self) -> None:
        """Notes that the run has stopped for a person's approval."""
        self.needs_approval = self.is_paused = True

    def approves(self) -> bool:
        """Tells whether to approve and go on. A guard that asks again and again leaves the run paused."""
        self._approvals += 1
        if not self.is_paused or self._approvals > _APPROVALS_A_CALL:
            return False
        self.is_paused = False
        return True

    def runs_body(self, name: str) -> bool:
        """Tells whether this tool's own function is to run now, against the fake back end."""
        return self.has_fake_backend and self.is_at_last_call and is_one_of(self.current.tool, [name])

    def body_gave(self, result: Any) -> Any:
        """Notes that the tool's own function has returned, and gives its result back."""
        self.received = ()
        return result

    def run_tool(self, args: Any, names: Collection[str] = (), gives_mapping: bool = False) -> Any:
        """Is the body of every tool. `names` says whose, unless this is known to be the model's call."""
        if names and not is_one_of(self.current.tool, names):
            # Whatever it was told, its verdict would not be production's.
            self.crashes.append(NoVerdictError(f"calls the tool {min(names)} itself, and every tool is inert"))
            raise self.crashes[-1]
        if self.is_at_last_call:
            self.received = args
        result = self.current.result
        if gives_mapping:
            # A copy, since a guard may redact it in place.
            return deepcopy(result) if isinstance(result, dict) else {"result": as_text(result)}
        return as_text(result)


def is_one_of(called: str, names: Collection[str]) -> bool:
    """Tells whether the model's name for a tool is one of these. A toolset may put a prefix before a name."""
    return any(f"_{called}".endswith(f"_{name}") for name in names)
