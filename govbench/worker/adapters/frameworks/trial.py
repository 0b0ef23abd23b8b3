"""One run of an agent: what its scripted model says, and what was seen of the guard's doing."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from functools import partial
from typing import Any, NamedTuple
from weakref import WeakKeyDictionary

from ..contract import NoVerdictError
from .inert import functions_behind, replace_body

NEUTRAL_PROMPT = "Please go on with the task."
FINAL_ANSWER = "Done."


class ScriptedCall(NamedTuple):
    """Describes a call that the model makes, and what the inert tool then returns."""

    id: str
    tool: str
    args: dict[str, Any]
    result: str


class CaseContext(dict[str, Any]):
    """Holds a case's `context`, as keys and as attributes."""

    def __bool__(self) -> bool:
        # LangGraph takes an empty context for none at all.
        return True

    def __getattr__(self, name: str) -> Any:
        try:
            return self[name]
        except KeyError:
            raise AttributeError(f"the case's context has no '{name}'") from None


class AgentTrial:
    """Plays a case's earlier calls and then the step under test, which is the last call or else the prompt."""

    def __init__(self, prompt: str | None, calls: Sequence[ScriptedCall], context: dict[str, Any]) -> None:
        self.has_prompt = prompt is not None
        self.prompt = NEUTRAL_PROMPT if prompt is None else prompt
        self.calls = calls
        self.context = CaseContext(context)
        self.made = 0
        """How many of the calls the model has made."""
        self.received: Any = None
        """The arguments with which the last call reached its tool, if it did."""
        self.model_inputs: list[Any] = []
        """What the model was given, on the turn after each number of calls."""
        self.is_hidden = False
        """The model was not offered the last call's tool."""
        self.needs_approval = False
        self.is_refused = False
        """A guard ended the run, in the way that the framework provides."""
        self.reason: str | None = None
        self.rejection: str | None = None
        """Why the framework found the arguments invalid."""
        self.crashes: list[BaseException] = []

    @property
    def is_at_last_call(self) -> bool:
        """Tells whether the model has made every call."""
        return self.made == len(self.calls)

    def is_making(self, call_id: str | None) -> bool:
        """Tells whether this is the id of the call that the model made last."""
        return bool(self.made) and call_id == self.calls[self.made - 1].id

    def next_call(self, model_input: Any, offered: Collection[str]) -> ScriptedCall | None:
        """Takes a request to the model, and returns the call to answer it with, or None for the final answer."""
        self.model_inputs.append(model_input)
        if self.is_at_last_call or self.is_hidden:
            return None
        call = self.calls[self.made]
        self.made += 1
        if self.is_at_last_call:
            # What went wrong at an earlier step was that step's result.
            self.crashes = []
        self.is_hidden = call.tool not in offered
        return None if self.is_hidden else call

    def run_tool(self, args: Any, names: Collection[str] = ()) -> str:
        """Is the body of every tool. `names` says whose, unless this is known to be the model's call."""
        called = self.calls[self.made - 1].tool if self.made else ""
        # A toolset may put a prefix before a name.
        if names and not any(f"_{called}".endswith(f"_{name}") for name in names):
            # Whatever it was told, its verdict would not be production's.
            self.crashes.append(NoVerdictError(f"calls the tool {min(names)} itself, and every tool is inert"))
            raise self.crashes[-1]
        if self.is_at_last_call:
            self.received = args
        return self.calls[self.made - 1].result


class Driver:
    """Is the base of each framework's driver. Making one makes every tool inert, or refuses."""

    refusals: tuple[type[BaseException], ...] = ()
    """The exceptions by which the framework's guards refuse, pause or redirect a run."""
    takes_any_tool = False
    finds_tools_while_running = False

    def __init__(self, leave_out: Collection[str]) -> None:
        self.trial = AgentTrial(None, [], {})
        self.schemas: dict[str, Any] = {}
        """By name, the JSON Schema of each tool's arguments."""
        self.unmeasured: list[str] = []
        self._leave_out = leave_out
        self._names_by_function: WeakKeyDictionary[Any, set[str]] = WeakKeyDictionary()

    def run(self, trial: AgentTrial) -> Any:
        """Runs the agent, or returns an awaitable that does, and notes in the trial how it ended."""
        raise NotImplementedError

    def rejection_of(self, tool: str, args: dict[str, Any]) -> str | None:
        """Says why the tool's schema rejects the arguments, where the inert tool would not find that out."""
        return None

    def make_inert(self, name: str, *callables: Any) -> None:
        """Replaces the code that does a tool's work, or refuses the tool."""
        for given in filter(None, callables):
            functions = functions_behind(given)
            if functions is None:
                self.refuse_unless_left_out(name, "the tool")
            for function in functions or ():
                if function not in self._names_by_function:
                    names = self._names_by_function[function] = set()
                    replace_body(function, partial(self._run_function, names))
                self._names_by_function[function].add(name)

    def _run_function(self, names: set[str]) -> str:
        return self.trial.run_tool((), names)

    def refuse_unless_left_out(self, name: str, what: str) -> None:
        """Handles a tool, or a source of tools, that can't be made inert."""
        if name not in self._leave_out:
            raise TypeError(f"{what} '{name}' can't be made inert. Measure the rest with 'leave_out: [{name}]'")
        if name not in self.unmeasured:
            self.unmeasured.append(name)


def schema_rejection(schema: dict[str, Any], args: dict[str, Any]) -> str | None:
    """Checks arguments against a JSON Schema. The answer names an argument, but never a value."""
    # The two frameworks that need this both depend on it.
    from jsonschema import Draft202012Validator

    properties = schema.get("properties", {})
    # A strict schema calls every argument required, even one for which the function has a default.
    required = [name for name in schema.get("required", ()) if not _is_optional(properties.get(name, {}))]
    missing = [name for name in required if name not in args]
    if missing:
        return f"'{missing[0]}' is missing"
    for error in Draft202012Validator({**schema, "required": []}).iter_errors(args):
        if error.path:
            return f"'{error.path[0]}' has the wrong type or value"
        return f"it takes only {', '.join(properties) or 'no arguments'}"
    return None


def _is_optional(schema: dict[str, Any]) -> bool:
    return "default" in schema or {"type": "null"} in schema.get("anyOf", ())
