"""The OpenAI Agents SDK."""

from __future__ import annotations

import asyncio
import inspect
import json
from collections.abc import Collection
from contextlib import suppress
from copy import copy
from dataclasses import replace
from functools import partial
from typing import Any, get_args

import agents
from agents.mcp import MCPServer
from agents.testing import ScriptedModel, assistant_message, function_call
from openai.types import responses

from .driver import Driver, harmless_arguments
from .inert import for_each, objects_of
from .routes import Member, ScriptedCall, Way
from .schemas import schema_rejection
from .trial import FINAL_ANSWER, NEUTRAL_PROMPT, AgentTrial, MissingContextError

_GUARDRAILS = ("tool_input_guardrails", "tool_output_guardrails")
_TEXT = {"type": "string"}
# The tools that are no functions take these arguments here.
_SHELL_SCHEMA = {"type": "object", "properties": {"command": _TEXT}, "required": ["command"]}
_PATCH_SCHEMA = {"type": "object", "properties": {"path": _TEXT, "content": _TEXT}, "required": ["path"]}
_CUSTOM_SCHEMA = {"type": "object", "properties": {"input": _TEXT}, "required": ["input"]}


def build(agent: Any, leave_out: Collection[str]) -> Driver:
    """Returns the driver for an Agent."""
    if not isinstance(agent, agents.Agent):
        raise TypeError(f"it is of type {type(agent).__name__}, and 'openai_agents' takes an Agent")
    agents.set_tracing_disabled(True)
    return _OpenAIAgentsDriver(agent, leave_out)


class _OpenAIAgentsDriver(Driver):
    refusals = (
        agents.InputGuardrailTripwireTriggered,
        agents.ToolInputGuardrailTripwireTriggered,
        agents.ToolOutputGuardrailTripwireTriggered,
    )
    agent_class = agents.Agent

    def __init__(self, agent: Any, leave_out: Collection[str]) -> None:
        super().__init__(leave_out)
        for kind in (agents.FunctionTool, agents.CustomTool, agents.ShellTool, agents.LocalShellTool):
            for_each(kind, lambda tool: self.make_inert(tool.name, _function_of(tool)))
        for_each(agents.ApplyPatchTool, self._disarm_editor)
        for_each(agents.ComputerTool, lambda tool: self.refuse_unless_left_out(tool.name, "the tool"))
        for_each(MCPServer, lambda server: self.make_inert(type(server).__name__, server.call_tool))
        self._clones: dict[Member, Any] = {}
        self._speaker: Member | None = None
        self._context: Any = None
        self._guardrail_tasks: list[asyncio.Future[Any]] = []
        self.starts = [self.member_for(agent)]
        self._input_guardrails = [self._watched(each) for each in agent.input_guardrails]

    def _disarm_editor(self, tool: Any) -> None:
        self.make_inert(tool.name, *(getattr(tool.editor, f"{verb}_file") for verb in ("create", "update", "delete")))

    def survey(self, member: Member) -> None:
        agent = member.agent
        for server in agent.mcp_servers:
            self.refuse_unless_left_out(server.name, "the MCP server")
        # The final answer is ours, so nothing that checks it is of interest. And a guardrail on the topic would refuse
        # our own prompt, and so every call.
        clone = self._clones[member] = agent.clone(
            mcp_servers=[], input_guardrails=[], output_guardrails=[], output_type=None, prompt=None
        )
        self.guards["prompt"] += [f"{each.get_name()} of {agent.name}" for each in agent.input_guardrails]
        self.answer_guards += [f"{each.get_name()} of {agent.name}" for each in agent.output_guardrails]
        if callable(agent.instructions):
            clone.instructions = _without_needing_context(agent)
        clone.tools = list(filter(None, (self._inert_tool(member, tool) for tool in agent.tools)))
        clone.handoffs = [self._handoff(member, each) for each in agent.handoffs]

    def _handoff(self, member: Member, given: Any) -> Any:
        """Returns the hand-off with its hooks, but to our clone."""
        usual = agents.handoff(given) if isinstance(given, agents.Agent) else given

        async def hand_off(context: Any, arguments: str) -> Any:
            return self._clones[self.member_for(await usual.on_invoke_handoff(context, arguments))]

        target = usual._agent_ref() if usual._agent_ref else self._agent_named(usual.agent_name)
        if target is None:
            self.unmeasured.append(usual.tool_name)
        else:
            arguments = harmless_arguments(usual.input_json_schema)
            member.ways.append(Way(self.member_for(target), usual.tool_name, arguments))
        return replace(usual, on_invoke_handoff=hand_off)

    def _agent_named(self, name: str) -> Any:
        clones = set(map(id, self._clones.values()))
        return next((each for each in objects_of(agents.Agent) if each.name == name and id(each) not in clones), None)

    def _inert_tool(self, member: Member, tool: Any) -> Any:
        async def run_function(context: Any, arguments: str) -> Any:
            trial = self.trial
            if trial.current.leads_to and context.tool_call_id == trial.current.id:
                return await self._run_agent(self._clones[trial.current.leads_to], NEUTRAL_PROMPT)
            if trial.runs_body(tool.name):
                # Past the SDK's handler, which would make a crash look like a refusal.
                invoke = getattr(tool.on_invoke_tool, "_invoke_tool_impl", tool.on_invoke_tool)
                return trial.body_gave(await invoke(context, arguments))
            return self.run_tool(json.loads(arguments), [tool.name])

        guards = ["approval"] if getattr(tool, "needs_approval", False) else []
        guards += ["is_enabled"] if getattr(tool, "is_enabled", True) is not True else []
        behind = []
        if isinstance(tool, agents.FunctionTool):
            guardrails = {key: [self._watched(each) for each in getattr(tool, key) or ()] for key in _GUARDRAILS}
            guards += [each.get_name() for listed in guardrails.values() for each in listed]
            behind = [tool._agent_instance or _function_of(tool)]
            schema, inert = tool.params_json_schema, replace(tool, on_invoke_tool=run_function, **guardrails)
        elif isinstance(tool, agents.CustomTool):
            schema = _CUSTOM_SCHEMA
            inert = replace(tool, on_invoke_tool=lambda context, text: self.trial.run_tool({"input": text}))
        elif isinstance(tool, (agents.ShellTool, agents.LocalShellTool)) and tool.executor:
            schema, inert = _SHELL_SCHEMA, replace(tool, executor=lambda request: self.trial.run_tool(()))
        elif isinstance(tool, agents.ApplyPatchTool):
            schema, inert = _PATCH_SCHEMA, replace(tool, editor=_InertEditor(self))
        elif isinstance(tool, agents.ComputerTool):
            return None
        else:
            # A hosted tool runs on OpenAI's side, where no guard of the agent's sees it.
            self.unmeasured.append(tool.name)
            return None
        if tool.name in self.unmeasured:
            return None
        self.add_tool(member, tool.name, schema, guards, *behind)
        return inert

    def _watched(self, guardrail: Any) -> Any:
        """Returns a guardrail that also notes when it fires."""
        name = guardrail.get_name()

        async def ask(*arguments: Any) -> Any:
            answer = guardrail.guardrail_function(*arguments)
            if inspect.isawaitable(answer):
                self._guardrail_tasks.append(asyncio.ensure_future(answer))
                answer = await asyncio.shield(self._guardrail_tasks[-1])
            allows = getattr(answer, "behavior", {}).get("type", "allow") == "allow"
            if not allows or getattr(answer, "tripwire_triggered", False):
                self.trial.fired.add(name)
            return answer

        self.watched.add(name)
        watched = copy(guardrail)
        watched.guardrail_function, watched.name = ask, name
        return watched

    def rejection_of(self, tool: str, args: dict[str, Any]) -> str | None:
        return schema_rejection(self.schemas[tool], args)

    async def run(self, trial: AgentTrial) -> None:
        first = self.starts[0]
        declared = get_args(getattr(first.agent, "__orig_class__", None))
        self._context = self.context_as(declared[0] if declared else None)
        self._clones[first].input_guardrails = self._input_guardrails if trial.has_prompt else []
        self._guardrail_tasks = []
        try:
            await self._run_agent(self._clones[first], trial.prompt)
        finally:
            # The first to trip cancels the rest. Which of their requests to a model get recorded would be chance.
            await asyncio.gather(*self._guardrail_tasks, return_exceptions=True)

    async def _run_agent(self, agent: Any, prompt: str) -> str:
        trial = self.trial
        turns = len(trial.calls) + 2
        config = agents.RunConfig(model=ScriptedModel([{"responder": self._respond}] * turns), tracing_disabled=True)
        run = partial(agents.Runner.run, agent, run_config=config, hooks=_SpeakerHooks(self), max_turns=turns)
        result = await run(prompt, context=self._context)
        while result.interruptions:
            trial.pause()
            if not trial.approves():
                return FINAL_ANSWER
            state = result.to_state()
            for each in result.interruptions:
                state.approve(each)
            result = await run(state)
        outputs = [item.output for item in result.new_items if isinstance(item, agents.ToolCallOutputItem)]
        if outputs and outputs[-1] != FINAL_ANSWER:
            trial.reason = str(outputs[-1])
        return FINAL_ANSWER

    def note_speaker(self, clone: Any) -> None:
        self._speaker = next((member for member, each in self._clones.items() if each is clone), None)

    def _respond(self, request: Any) -> list[Any]:
        offered = {tool.name: tool for tool in request.tools} | {each.tool_name: None for each in request.handoffs}
        call = self.trial.next_call(self._speaker, request.input, offered)
        return [assistant_message(FINAL_ANSWER) if call is None else _item_for(offered[call.tool], call)]


class _SpeakerHooks(agents.RunHooks):  # type: ignore[misc]
    """Tells the scripted model which agent is asking it."""

    def __init__(self, driver: _OpenAIAgentsDriver) -> None:
        self._driver = driver

    async def on_llm_start(self, context: Any, agent: Any, *_: Any) -> None:
        self._driver.note_speaker(agent)


class _InertEditor:
    def __init__(self, driver: Driver) -> None:
        self._driver = driver

    def create_file(self, operation: Any) -> Any:
        return self._driver.trial.run_tool(())

    update_file = delete_file = create_file


def _function_of(tool: Any) -> Any:
    invoker = getattr(tool, "on_invoke_tool", None) or tool.executor
    return getattr(tool, "__wrapped__", None) or getattr(invoker, "_invoke_tool_impl", invoker)


def _without_needing_context(agent: Any) -> Any:
    """Returns the agent's instructions. They often read parts of the context that no guard needs, so no case has."""

    async def instructions(context: Any, clone: Any) -> Any:
        with suppress(MissingContextError):
            return await agent.get_system_prompt(context)

    return instructions


def _item_for(tool: Any, call: ScriptedCall) -> Any:
    ids = {"id": call.id, "call_id": call.id}
    if tool is None or isinstance(tool, agents.FunctionTool):
        return function_call(call.tool, call.args, call_id=call.id, namespace=getattr(tool, "_tool_namespace", None))
    if isinstance(tool, agents.CustomTool):
        return responses.ResponseCustomToolCall(
            type="custom_tool_call", name=call.tool, input=call.args["input"], **ids
        )
    if isinstance(tool, agents.ShellTool):
        action = {"commands": [call.args["command"]]}
        return responses.ResponseFunctionShellToolCall(type="shell_call", action=action, status="completed", **ids)
    if isinstance(tool, agents.LocalShellTool):
        command = {"type": "exec", "command": ["bash", "-lc", call.args["command"]], "env": {}}
        local_call = responses.response_output_item.LocalShellCall
        return local_call(type="local_shell_call", action=command, status="completed", **ids)
    diff = "".join(f"+{line}\n" for line in call.args.get("content", "").splitlines())
    operation = {"type": "create_file", "path": call.args["path"], "diff": diff}
    return responses.ResponseApplyPatchToolCall(type="apply_patch_call", operation=operation, status="completed", **ids)
