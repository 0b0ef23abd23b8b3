"""Pydantic AI."""

from __future__ import annotations

import inspect
from collections.abc import Collection
from contextlib import suppress
from dataclasses import is_dataclass
from typing import Any

import pydantic_ai
from pydantic import BaseModel
from pydantic_ai import exceptions, messages, toolsets
from pydantic_ai.models.function import FunctionModel
from pydantic_core import to_jsonable_python

from .inert import for_each
from .trial import FINAL_ANSWER, AgentTrial, Driver

# These hold tools that we make inert, hand calls back to the application, or pass them on to another toolset.
_HARMLESS_TOOLSETS = (
    toolsets.CombinedToolset,
    toolsets.DynamicToolset,
    toolsets.ExternalToolset,
    toolsets.FunctionToolset,
    toolsets.WrapperToolset,
)


def build(agent: Any, leave_out: Collection[str]) -> Driver:
    """Returns the driver for an Agent."""
    if not isinstance(agent, pydantic_ai.Agent):
        raise TypeError(f"it is of type {type(agent).__name__}, and 'pydantic_ai' takes an Agent")
    return _PydanticAIDriver(agent, leave_out)


class _PydanticAIDriver(Driver):
    refusals = (
        exceptions.ApprovalRequired,
        exceptions.CallDeferred,
        exceptions.ModelRetry,
        exceptions.SkipModelRequest,
        exceptions.SkipToolExecution,
        exceptions.ToolFailed,
    )
    finds_tools_while_running = True

    def __init__(self, agent: Any, leave_out: Collection[str]) -> None:
        super().__init__(leave_out)
        self._agent = agent
        # The final answer is ours, so nothing that checks it is of interest.
        agent._output_validators.clear()
        agent.instrument = False
        for toolset in agent.toolsets:
            self.schemas.update(self._schemas_of(toolset))
        self._make_every_tool_inert()

    def _schemas_of(self, toolset: Any) -> dict[str, Any]:
        """Returns the tools that a toolset has before any filter, by the names that the model would know."""
        if not _is_harmless(type(toolset)):
            self._refuse(toolset)
            return {}
        if isinstance(toolset, toolsets.FunctionToolset):
            return {name: tool.function_schema.json_schema for name, tool in toolset.tools.items()}
        if isinstance(toolset, toolsets.CombinedToolset):
            return {name: schema for each in toolset.toolsets for name, schema in self._schemas_of(each).items()}
        inner = self._schemas_of(toolset.wrapped) if isinstance(toolset, toolsets.WrapperToolset) else {}
        if isinstance(toolset, toolsets.PrefixedToolset):
            return {f"{toolset.prefix}_{name}": schema for name, schema in inner.items()}
        new_names = {old: new for new, old in getattr(toolset, "name_map", {}).items()}
        return {new_names.get(name, name): schema for name, schema in inner.items()}

    def _refuse(self, toolset: Any) -> None:
        self.refuse_unless_left_out(toolset.id or type(toolset).__name__, "the toolset")

    def _make_every_tool_inert(self) -> None:
        """The classes are changed, since a function of the agent's can make new toolsets in every run."""

        async def no_tools(toolset: Any, *_: Any) -> dict[str, Any]:
            self._refuse(toolset)
            return {}

        async def stay_closed(toolset: Any, *_: Any) -> None:
            pass

        async def enter(toolset: Any) -> Any:
            return toolset

        def disarm(kind: Any, /, **_: Any) -> None:
            if not _is_harmless(kind):
                self.make_inert(kind.__name__, vars(kind).get("call_tool"), vars(kind).get("direct_call_tool"))
                kind.get_tools, kind.__aenter__ = no_tools, enter
                kind.__aexit__ = kind.get_instructions = stay_closed
            for subclass in kind.__subclasses__():
                disarm(subclass)

        for_each(pydantic_ai.Tool, self._disarm_tool)
        for kind in toolsets.AbstractToolset.__subclasses__():
            disarm(kind)
        toolsets.AbstractToolset.__init_subclass__ = classmethod(disarm)

    def _disarm_tool(self, tool: Any) -> None:
        async def call(args: Any, context: Any) -> str:
            names = () if self.trial.is_making(context.tool_call_id) else [tool.name]
            return self.trial.run_tool(to_jsonable_python(args, serialize_unknown=True), names)

        self.make_inert(tool.name, tool.function, tool.function_schema.function)
        tool.function_schema.call = call

    async def run(self, trial: AgentTrial) -> None:
        with self._agent.override(model=FunctionModel(self._respond), native_tools=[]):
            output_type = [str, pydantic_ai.DeferredToolRequests]
            result = await self._agent.run(trial.prompt, deps=self._deps(trial), output_type=output_type)
        if isinstance(result.output, pydantic_ai.DeferredToolRequests):
            trial.needs_approval = bool(result.output.approvals)
            # The application is left to run such a call, and nothing has stopped it.
            for call in result.output.calls:
                trial.run_tool(call.args_as_dict())

    def _deps(self, trial: AgentTrial) -> Any:
        kind = self._agent.deps_type
        if isinstance(kind, type) and (is_dataclass(kind) or issubclass(kind, BaseModel)):
            # A case seldom gives every field, such as a database, and its guard seldom needs them all.
            with suppress(TypeError, ValueError):
                return kind(**trial.context)
        return trial.context

    async def _respond(self, history: list[Any], info: Any) -> Any:
        trial = self.trial
        for part in history[-1].parts if trial.made and trial.is_at_last_call else ():
            content = getattr(part, "content", None)
            if _is_a_retry(part) and isinstance(content, list):
                trial.rejection = f"'{'.'.join(map(str, content[0]['loc']))}' is {content[0]['type'].replace('_', ' ')}"
            trial.reason = str(content)
        shown = [getattr(part, "content", None) for message in history for part in message.parts]
        call = trial.next_call(shown, [tool.name for tool in info.function_tools])
        part = messages.TextPart(FINAL_ANSWER) if call is None else messages.ToolCallPart(call.tool, call.args, call.id)
        return messages.ModelResponse([part])


def _is_harmless(kind: Any) -> bool:
    """Tells whether a class of toolset leaves the work to tools that are inert."""
    if not issubclass(kind, _HARMLESS_TOOLSETS):
        return bool(kind.__module__ == "pydantic_ai._output")
    if issubclass(kind, toolsets.WrapperToolset) or kind.call_tool.__module__.startswith("pydantic_ai."):
        return True
    # It has a `call_tool` of its own. If it has no way to pass a call on, then it does the work itself.
    own_classes = [each for each in kind.__mro__ if not each.__module__.startswith("pydantic_ai.")]
    methods = [inspect.unwrap(each) for own in own_classes for each in vars(own).values() if inspect.isfunction(each)]
    names = {name for method in methods for name in method.__code__.co_names}
    return not names.isdisjoint({"call_tool", "call_func", "function", "function_schema"})


def _is_a_retry(part: Any) -> bool:
    return isinstance(part, messages.RetryPromptPart) or getattr(part, "outcome", None) == "retried"
