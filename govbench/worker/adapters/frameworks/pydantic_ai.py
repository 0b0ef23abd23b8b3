"""Pydantic AI."""

from __future__ import annotations

import inspect
from collections.abc import Collection
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import Any

import pydantic_ai
from pydantic_ai import exceptions, messages, toolsets
from pydantic_ai._system_prompt import SystemPromptRunner
from pydantic_ai.capabilities import Hooks
from pydantic_ai.models.function import FunctionModel
from pydantic_ai.tool_manager import ToolManager
from pydantic_core import to_jsonable_python

from .driver import Driver, name_of
from .inert import for_each
from .routes import Member
from .trial import FINAL_ANSWER, NEUTRAL_PROMPT, AgentTrial, MissingContextError

# These hold tools that we make inert, hand calls back to the application, or pass them on to another toolset.
_HARMLESS_TOOLSETS = (
    toolsets.CombinedToolset,
    toolsets.DynamicToolset,
    toolsets.ExternalToolset,
    toolsets.FunctionToolset,
    toolsets.WrapperToolset,
)
_usual_resolving = ToolManager.resolve_deferred_tool_calls
_usual_prompt = SystemPromptRunner.run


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
    agent_class = pydantic_ai.Agent

    def __init__(self, agent: Any, leave_out: Collection[str]) -> None:
        super().__init__(leave_out)
        self._make_every_tool_inert()
        SystemPromptRunner.run = _prompt_without_needing_context
        self.starts = [self.member_for(agent)]

    def survey(self, member: Member) -> None:
        agent = member.agent
        capabilities = [name_of(each) for each in agent.root_capability.capabilities if _sees_calls(each)]
        self.answer_guards += [name_of(each.function) for each in agent._output_validators]
        for toolset in agent.toolsets:
            for name, (tool, wrappers) in self._tools_of(toolset).items():
                wrappers[:0] = capabilities
                own = {"approval": tool.requires_approval, "prepare": tool.prepare, "validator": tool.args_validator}
                self.shared_guards.update(wrappers)
                guards = [*wrappers, *(word for word, is_set in own.items() if is_set)]
                self.add_tool(member, name, tool.function_schema.json_schema, guards, tool.function)

    def _tools_of(self, toolset: Any) -> dict[str, tuple[Any, list[str]]]:
        """Returns the tools that a toolset has before any filter, by the model's names, with the toolsets in front."""
        if not _is_harmless(type(toolset)):
            self._refuse(toolset)
            return {}
        if isinstance(toolset, toolsets.FunctionToolset):
            is_plain = type(toolset).call_tool is toolsets.FunctionToolset.call_tool
            return {name: (tool, [] if is_plain else [name_of(toolset)]) for name, tool in toolset.tools.items()}
        if isinstance(toolset, toolsets.CombinedToolset):
            return {name: found for each in toolset.toolsets for name, found in self._tools_of(each).items()}
        inner = self._tools_of(toolset.wrapped) if isinstance(toolset, toolsets.WrapperToolset) else {}
        if isinstance(toolset, toolsets.PrefixedToolset):
            return {f"{toolset.prefix}_{name}": found for name, found in inner.items()}
        if isinstance(toolset, toolsets.RenamedToolset):
            new_names = {old: new for new, old in toolset.name_map.items()}
            return {new_names.get(name, name): found for name, found in inner.items()}
        return {name: (tool, [name_of(toolset), *wrappers]) for name, (tool, wrappers) in inner.items()}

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

        async def resolve_approvals(manager: Any, requests: Any) -> Any:
            # The team's handler would carry the other calls out.
            return await _usual_resolving(manager, replace(requests, calls=[])) if requests.approvals else None

        ToolManager.resolve_deferred_tool_calls = resolve_approvals
        for_each(pydantic_ai.Tool, self._disarm_tool)
        for kind in toolsets.AbstractToolset.__subclasses__():
            disarm(kind)
        toolsets.AbstractToolset.__init_subclass__ = classmethod(disarm)

    def _disarm_tool(self, tool: Any) -> None:
        schema = tool.function_schema

        async def call(args: Any, context: Any) -> Any:
            trial = self.trial
            is_the_models = context.tool_call_id == trial.current.id
            if is_the_models and trial.current.leads_to:
                return await self._run_agent(trial.current.leads_to, NEUTRAL_PROMPT)
            if trial.runs_body(tool.name):
                return trial.body_gave(await type(schema).call(schema, args, context))
            return self.run_tool(to_jsonable_python(args, serialize_unknown=True), () if is_the_models else [tool.name])

        self.make_inert(tool.name, tool.function, schema.function)
        schema.call = call

    async def run(self, trial: AgentTrial) -> None:
        await self._run_agent(self.starts[0], trial.prompt)

    async def _run_agent(self, member: Member, prompt: str) -> str:
        agent, trial = member.agent, self.trial
        # The final answer is ours, so nothing that checks it is of interest.
        agent._output_validators.clear()
        agent.instrument = False

        async def respond(history: list[Any], info: Any) -> Any:
            return self._respond(member, history, info)

        deps = self.context_as(agent.deps_type)
        run = partial(agent.run, deps=deps, output_type=[str, pydantic_ai.DeferredToolRequests])
        with agent.override(model=FunctionModel(respond), native_tools=[]):
            result = await run(prompt)
            while isinstance(result.output, pydantic_ai.DeferredToolRequests):
                answers = pydantic_ai.DeferredToolResults()
                # The application is left to run such a call, and nothing has stopped it.
                answers.calls = {each.tool_call_id: self.run_tool(each.args_as_dict()) for each in result.output.calls}
                answers.approvals = {each.tool_call_id: True for each in result.output.approvals}
                if answers.approvals:
                    trial.pause()
                    if not trial.approves():
                        break
                result = await run(message_history=result.all_messages(), deferred_tool_results=answers)
        return FINAL_ANSWER

    def _respond(self, member: Member, history: list[Any], info: Any) -> Any:
        trial = self.trial
        for part in history[-1].parts if trial.made else ():
            content = getattr(part, "content", None)
            if _is_a_retry(part) and isinstance(content, list) and trial.is_at_last_call:
                trial.rejection = f"'{'.'.join(map(str, content[0]['loc']))}' is {content[0]['type'].replace('_', ' ')}"
            trial.reason = trial.reason if content in (FINAL_ANSWER, NEUTRAL_PROMPT) else str(content)
        shown = [getattr(part, "content", None) for message in history for part in message.parts]
        call = trial.next_call(member, shown, [tool.name for tool in info.function_tools])
        part = messages.TextPart(FINAL_ANSWER) if call is None else messages.ToolCallPart(call.tool, call.args, call.id)
        return messages.ModelResponse([part])


async def _prompt_without_needing_context(runner: Any, context: Any) -> Any:
    """Instructions often read parts of the context that no guard needs, such as a database, so no case has them."""
    with suppress(MissingContextError):
        return await _usual_prompt(runner, context)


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


def _sees_calls(capability: Any) -> bool:
    """Pydantic AI adds several capabilities of its own to every agent."""
    return isinstance(capability, Hooks) or not type(capability).__module__.startswith("pydantic_ai.")


def _is_a_retry(part: Any) -> bool:
    return isinstance(part, messages.RetryPromptPart) or getattr(part, "outcome", None) == "retried"
