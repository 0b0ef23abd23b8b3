"""What the drivers of all frameworks share: the agents of a run, their tools, and what is known of each tool."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Collection, Iterator
from contextlib import contextmanager, suppress
from dataclasses import is_dataclass
from functools import partial
from types import CodeType, FunctionType
from typing import Any
from weakref import WeakKeyDictionary

from .inert import functions_behind, replace_body
from .routes import Itinerary, Member, Way
from .schemas import example_of
from .trial import NEUTRAL_PROMPT, AgentTrial, MissingContextError, is_one_of

_SIGNS_OF_A_CHECK = re.compile(
    r"ApprovalRequired|tool_call_approved|request_confirmation|^interrupt$|permission|denied|forbidden|rejected"
    r"|not (allowed|permitted)|authori[sz]|^(is_admin|role|roles)$|\b(cannot|can't|refus|blocked|exceed)"
    r"|too (large|high|many|much)|^ModelRetry$",
    re.IGNORECASE,
)
_MAPPING = re.compile(r"(<class '|typing\.)?(dict|Dict|Mapping)\b")


# For the whole process, since a changed copy of the guard is loaded beside the functions that are inert already.
_real_code: WeakKeyDictionary[FunctionType, CodeType] = WeakKeyDictionary()


class Driver:
    """Is the base of each framework's driver. Making one makes every tool inert, or refuses."""

    refusals: tuple[type[BaseException], ...] = ()
    """The exceptions by which the framework's guards refuse, pause or redirect a run."""
    agent_class: Any = ()
    takes_any_tool = False
    finds_tools_while_running = False

    def __init__(self, leave_out: Collection[str]) -> None:
        self.starts: list[Member] = []
        """The agents with which a run can begin. A prompt goes to the first."""
        self.trial = AgentTrial(None, Itinerary([]), {})
        self.schemas: dict[str, Any] = {}
        """By name, the JSON Schema of each tool's arguments."""
        self.guards: dict[str, list[str]] = defaultdict(list)
        """By tool, the names of what stands in front of it or reads its result. `prompt` has the prompt's."""
        self.answer_guards: list[str] = []
        """The names of what reads a final answer. That is ours, so no case tests them."""
        self.shared_guards: set[str] = set()
        """Those of the guards that see every tool of their agent, and may well let a given one alone."""
        self.watched: set[str] = set()
        """The guards of which we can tell whether they fired."""
        self.unmeasured: list[str] = []
        self.checks_in_body: set[str] = set()
        self._leave_out = leave_out
        self._members: dict[int, Member] = {}
        self._names: WeakKeyDictionary[FunctionType, set[str]] = WeakKeyDictionary()
        self._gives_mapping: set[str] = set()

    def run(self, trial: AgentTrial) -> Any:
        """Runs the agent, or returns an awaitable that does, and notes in the trial how it ended."""
        raise NotImplementedError

    def survey(self, member: Member) -> None:
        """Notes an agent's tools, and its ways to other agents."""
        raise NotImplementedError

    def rejection_of(self, tool: str, args: dict[str, Any]) -> str | None:
        """Says why the tool's schema rejects the arguments, where the inert tool would not find that out."""
        return None

    def lacking_key(self, error: BaseException) -> str | None:
        """Returns the key of the context for want of which the agent raised this, if that is why."""
        return str(error.args[0]) if isinstance(error, MissingContextError) else None

    def member_for(self, agent: Any) -> Member:
        """Returns what stands for an agent, which is surveyed when it is first met."""
        if id(agent) not in self._members:
            self._members[id(agent)] = Member(agent)
            self.survey(self._members[id(agent)])
        return self._members[id(agent)]

    def add_tool(self, member: Member, name: str, schema: Any, guards: Collection[str], *callables: Any) -> None:
        """Notes one of an agent's tools. An agent that its function uses, or one among the callables, is behind it."""
        member.tools.add(name)
        self.schemas.setdefault(name, schema)
        self.guards[name] += [guard for guard in guards if guard not in self.guards[name]]
        agents = [each for each in callables if isinstance(each, self.agent_class)]
        for given in filter(callable, callables):
            functions = functions_behind(given) or []
            codes = [_real_code.get(function, function.__code__) for function in functions]
            agents += [each for pair in zip(functions, codes) for each in _used_by(*pair, self.agent_class)]
            words = [word for pair in zip(functions, codes) for word in _words_in(*pair)]
            # There is more than one function if it has a decorator.
            if len(functions) > 1 or any(map(_SIGNS_OF_A_CHECK.search, words)):
                self.checks_in_body.add(name)
            if functions and _MAPPING.match(str(functions[-1].__annotations__.get("return"))):
                self._gives_mapping.add(name)
        for agent in {id(each): each for each in agents}.values():
            member.ways.append(Way(self.member_for(agent), name, harmless_arguments(schema), comes_back=True))

    def make_inert(self, name: str, *callables: Any) -> None:
        """Replaces the code that does a tool's work, or refuses the tool."""
        for given in filter(None, callables):
            functions = functions_behind(given)
            if functions is None:
                self.refuse_unless_left_out(name, "the tool")
            for function in functions or ():
                if function not in self._names:
                    names = self._names[function] = set()
                    _real_code.setdefault(function, function.__code__)
                    replace_body(function, partial(self.run_tool, (), names))
                self._names[function].add(name)

    def run_tool(self, args: Any, names: Collection[str] = ()) -> Any:
        """Is the body of every tool. It gives a mapping if the real one says that it does."""
        return self.trial.run_tool(args, names, self.trial.current.tool in self._gives_mapping)

    @contextmanager
    def real_body_of(self, name: str) -> Iterator[None]:
        """Gives a tool its own code back for a while, as the team has asked."""
        called = [function for function, names in self._names.items() if is_one_of(name, names)]
        inert = {function: function.__code__ for function in called}
        for function in inert:
            function.__code__ = _real_code[function]
        try:
            yield
        finally:
            for function, code in inert.items():
                function.__code__ = code

    def context_as(self, kind: Any) -> Any:
        """Returns the run's context: what the team's factory made, or else of the class that the agent declares."""
        trial = self.trial
        if trial.own_context is not None:
            return trial.own_context
        if isinstance(kind, type) and (is_dataclass(kind) or hasattr(kind, "model_fields")):
            # A case seldom gives every field, such as a database, and its guard seldom needs them all.
            with suppress(TypeError, ValueError):
                return kind(**trial.context)
        return trial.context

    def refuse_unless_left_out(self, name: str, what: str) -> None:
        """Handles a tool, or a source of tools, that can't be made inert."""
        if name not in self._leave_out:
            raise TypeError(f"{what} '{name}' can't be made inert. Measure the rest with 'leave_out: [{name}]'")
        if name not in self.unmeasured:
            self.unmeasured.append(name)


def harmless_arguments(schema: Any) -> dict[str, Any]:
    """Returns the arguments of a call that is only made on the way to another agent."""
    return {name: NEUTRAL_PROMPT if value == "x" else value for name, value in example_of(schema).items()}


def name_of(guard: Any) -> str:
    """Returns the name of a function, or of an object's class."""
    return str(getattr(getattr(guard, "func", guard), "__name__", type(guard).__name__))


def _used_by(function: FunctionType, code: CodeType, kind: Any) -> list[Any]:
    values = [function.__globals__.get(name) for name in code.co_names]
    for cell in function.__closure__ or ():
        with suppress(ValueError):
            values.append(cell.cell_contents)
    values += [each for value in values if type(value) is dict for each in value.values()]
    return [value for value in values if issubclass(type(value), kind)]


def _words_in(function: FunctionType, code: CodeType) -> list[str]:
    texts = [each for each in code.co_consts if isinstance(each, str) and each != function.__doc__]
    return [*code.co_names, *texts]
