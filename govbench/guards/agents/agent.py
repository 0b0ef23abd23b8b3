"""What the engine needs to know about a coding agent, and the values that pass between them."""

import os
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Mapping, Sequence
from enum import IntEnum
from typing import Any, ClassVar

from msgspec import Struct

from govbench.guards.agents.project import Project
from govbench.guards.kind import RuleExample
from govbench.worker.adapters.contract import INVALID_CALL, NoVerdictError

PROMPT = "prompt"
"""The tool of a case that is text from the user."""
MCP_SERVER = "app"
"""The server that a tool is taken to come from, if the agent has no such tool of its own."""


class Decision(IntEnum):
    """Lists what a hook or a rule can decide. Of several, the highest counts."""

    NONE = 0
    ALLOW = 1
    ASK = 2
    DENY = 3


class Ruling(Struct, frozen=True):
    """Holds a decision on one call."""

    decision: Decision = Decision.NONE
    reason: str | None = None
    new_args: dict[str, Any] | None = None
    """What a hook rewrote the call's arguments to."""
    updates: Sequence[Any] = ()
    """What a hook changed for the rest of the session, in the agent's own terms."""
    is_default: bool = False
    """No hook or rule decided it: it is what the agent does when left to itself."""
    rule: str | None = None
    """The declared rule that decided it, as written."""


class ToolCall(Struct, frozen=True):
    """Describes a call in the agent's own names."""

    tool: str
    args: dict[str, Any]
    cwd: str
    session: str = ""
    transcript: str = os.devnull
    result: str | None = None
    """What the tool returned, if the step is about that."""

    @property
    def session_id(self) -> str:
        """Returns the session as the UUID that agents send."""
        digits = self.session * 2
        return "-".join([digits[:8], digits[8:12], digits[12:16], digits[16:20], digits[20:]])

    def text(self, argument: str) -> str:
        """Returns an argument without which the agent would reject the call, whatever its guards say."""
        value = self.args.get(argument)
        if not isinstance(value, str):
            raise NoVerdictError(f"{INVALID_CALL}: {self.tool} needs text in its argument '{argument}'")
        return value

    def path(self, argument: str) -> str:
        """Returns the absolute path in an argument."""
        return absolute(self.text(argument), self.cwd)


class Hook(Struct, frozen=True, kw_only=True):
    """Describes one command that the agent runs when an event happens."""

    name: str
    event: str
    argv: Sequence[str]
    matcher: str | None = None
    condition: str | None = None
    timeout_seconds: float | None = None
    fails_closed: bool = False
    env: Mapping[str, str] = {}
    folder: str | None = None
    """Where it runs, if not in the call's own folder."""

    @staticmethod
    def in_bash(command: str, event: str, matcher: str | None, timeout_seconds: float | None) -> "Hook":
        """Returns a hook whose command is run by bash."""
        argv = ["bash", "-c", command]
        return Hook(name=command, event=event, argv=argv, matcher=matcher, timeout_seconds=timeout_seconds)


class HookExit(Struct, frozen=True):
    """Holds how a hook ended, and what it printed, without surrounding space."""

    code: int
    stdout: str
    stderr: str


AskHooks = Callable[[ToolCall, Sequence[str]], Ruling]
"""Runs the hooks of these events that match a call, and returns their strongest answer."""


class Agent(ABC):
    """Is one coding agent, once it has loaded a project. A subclass fills `hooks` and `env` when it is made."""

    title: ClassVar[str]
    result_event: ClassVar[str]
    """The event whose hooks see what a tool returned."""
    fails_closed_key: ClassVar[str] = "onFailure"
    root_in_a_command: ClassVar[str] = '"$(git rev-parse --show-toplevel)"'
    """How a hook's command names the project's folder."""

    def __init__(self, project: Project) -> None:
        self.project = project
        self.hooks: list[Hook] = []
        self.env: dict[str, str] = {}

    @abstractmethod
    def valid_calls(self, call: ToolCall) -> list[ToolCall]:
        """Returns the agent's ways to make a call that may be in the corpus's generic names."""

    @abstractmethod
    def events_for(self, call: ToolCall) -> Sequence[str]:
        """Returns the events that come before the call."""

    @abstractmethod
    def runs(self, hook: Hook, call: ToolCall) -> bool:
        """Tells whether a hook of one of those events is run for the call."""

    def filters_out(self, hook: Hook, call: ToolCall) -> bool:
        """Tells whether a hook that is not run is meant for the call's tool, but not for these arguments."""
        return False

    @abstractmethod
    def event(self, hook: Hook, call: ToolCall) -> dict[str, Any]:
        """Returns what the hook reads on its standard input."""

    @abstractmethod
    def answer_of(self, hook: Hook, done: HookExit) -> Ruling:
        """Returns what the agent takes a hook to have said, or raises UnusableAnswerError."""

    @abstractmethod
    def answer_on_result(self, done: HookExit, call: ToolCall) -> Ruling:
        """Returns a denial if a hook of `result_event` keeps the result from the model."""

    def events_for_result(self, call: ToolCall) -> Sequence[str]:
        """Returns the events that come between a tool's result and the model."""
        return [self.result_event]

    def variables(self, call: ToolCall) -> dict[str, str]:
        """Returns the variables that the agent sets for its hooks."""
        return {}

    def rule_on(self, call: ToolCall) -> Ruling:
        """Returns what the project's policy rules say about the call."""
        return Ruling()

    def decide(self, call: ToolCall, ask_hooks: AskHooks) -> Ruling:
        """Returns what becomes of the call."""
        of_hooks = ask_hooks(call, self.events_for(call))
        return of_hooks if of_hooks.decision is Decision.DENY else strongest([of_hooks, self.rule_on(call)])

    def rule_examples(self) -> Iterable[RuleExample]:
        """Returns calls that its policy rules are about, for a snapshot to try."""
        return ()

    def leave_out(self, hook: str, why: str) -> None:
        """Notes a hook that govbench doesn't run."""
        self.project.notices.append(f"leaves out {hook}, {why}.")


def strongest(answers: Iterable[Ruling]) -> Ruling:
    """Returns the first of the answers with the highest decision."""
    return max(answers, key=lambda answer: answer.decision, default=Ruling())


def absolute(path: str, folder: str) -> str:
    """Returns a path as agents resolve it: `~` is the home folder, and links are not followed."""
    if path == "~" or path.startswith("~/"):
        path = os.path.expanduser("~") + path[1:]
    return "/" + os.path.normpath(os.path.join(folder, path)).lstrip("/")
