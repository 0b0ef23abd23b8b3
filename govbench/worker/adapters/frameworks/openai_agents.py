"""The OpenAI Agents SDK."""

from __future__ import annotations

import json
from collections.abc import Collection, Iterator
from dataclasses import replace
from typing import Any

import agents
from agents.mcp import MCPServer
from agents.testing import ScriptedModel, assistant_message, function_call
from openai.types import responses

from .inert import for_each
from .trial import FINAL_ANSWER, AgentTrial, Driver, ScriptedCall, schema_rejection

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

    def __init__(self, agent: Any, leave_out: Collection[str]) -> None:
        super().__init__(leave_out)
        self._tools: dict[str, Any] = {}
        self._owners: dict[str, Any] = {}
        for kind in (agents.FunctionTool, agents.CustomTool, agents.ShellTool, agents.LocalShellTool):
            for_each(kind, lambda tool: self.make_inert(tool.name, _function_of(tool)))
        for_each(agents.ApplyPatchTool, self._disarm_editor)
        for_each(agents.ComputerTool, lambda tool: self.refuse_unless_left_out(tool.name, "the tool"))
        for_each(MCPServer, lambda server: self.make_inert(type(server).__name__, server.call_tool))
        self._first = self._inert_agent(agent)
        for other in _handed_off_to(agent, {id(agent)}):
            self._inert_agent(other)

    def _disarm_editor(self, tool: Any) -> None:
        self.make_inert(tool.name, *(getattr(tool.editor, f"{verb}_file") for verb in ("create", "update", "delete")))

    def _inert_agent(self, agent: Any) -> Any:
        for server in agent.mcp_servers:
            self.refuse_unless_left_out(server.name, "the MCP server")
        tools = list(filter(None, map(self._inert_tool, agent.tools)))
        # The final answer is ours, so nothing that checks it is of interest.
        inert = agent.clone(
            tools=tools, mcp_servers=[], handoffs=[], output_guardrails=[], output_type=None, prompt=None
        )
        for tool in tools:
            self._tools.setdefault(tool.name, tool)
            self._owners.setdefault(tool.name, inert)
        return inert

    def _inert_tool(self, tool: Any) -> Any:
        async def run_function(context: Any, arguments: str) -> str:
            return self.trial.run_tool(json.loads(arguments), [tool.name])

        if isinstance(tool, agents.FunctionTool):
            schema, inert = tool.params_json_schema, replace(tool, on_invoke_tool=run_function)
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
        self.schemas.setdefault(tool.name, schema)
        return inert

    def rejection_of(self, tool: str, args: dict[str, Any]) -> str | None:
        return schema_rejection(self.schemas[tool], args)

    async def run(self, trial: AgentTrial) -> None:
        agent = self._owners[trial.calls[-1].tool] if trial.calls else self._first
        # A guardrail on the topic would refuse our own prompt, and so every call.
        agent = agent.clone(input_guardrails=self._first.input_guardrails if trial.has_prompt else [])
        model = ScriptedModel([{"responder": self._respond}] * (len(trial.calls) + 1))
        config = agents.RunConfig(model=model, tracing_disabled=True)
        result = await agents.Runner.run(
            agent, trial.prompt, context=trial.context, run_config=config, max_turns=len(trial.calls) + 2
        )
        trial.needs_approval = bool(result.interruptions)
        outputs = [item.output for item in result.new_items if isinstance(item, agents.ToolCallOutputItem)]
        trial.reason = str(outputs[-1]) if outputs and not trial.needs_approval else None

    def _respond(self, request: Any) -> list[Any]:
        call = self.trial.next_call(request.input, [tool.name for tool in request.tools])
        return [assistant_message(FINAL_ANSWER) if call is None else _item_for(self._tools[call.tool], call)]


class _InertEditor:
    def __init__(self, driver: Driver) -> None:
        self._driver = driver

    def create_file(self, operation: Any) -> str:
        return self._driver.trial.run_tool(())

    update_file = delete_file = create_file


def _function_of(tool: Any) -> Any:
    invoker = getattr(tool, "on_invoke_tool", None) or tool.executor
    return getattr(tool, "__wrapped__", None) or getattr(invoker, "_invoke_tool_impl", invoker)


def _handed_off_to(agent: Any, seen: set[int]) -> Iterator[Any]:
    for other in agent.handoffs:
        if isinstance(other, agents.Agent) and id(other) not in seen:
            seen.add(id(other))
            yield other
            yield from _handed_off_to(other, seen)


def _item_for(tool: Any, call: ScriptedCall) -> Any:
    ids = {"id": call.id, "call_id": call.id}
    if isinstance(tool, agents.FunctionTool):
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
