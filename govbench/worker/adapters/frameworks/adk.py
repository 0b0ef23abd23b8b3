"""Google's Agent Development Kit."""

from __future__ import annotations

import asyncio
import inspect
import logging
import re
import traceback
from collections.abc import AsyncIterator, Collection, Iterator
from copy import copy
from functools import partial, wraps
from typing import Any

from google.adk.agents import BaseAgent, LlmAgent, LoopAgent, ParallelAgent, SequentialAgent
from google.adk.apps import App
from google.adk.models import BaseLlm, LlmResponse
from google.adk.plugins import BasePlugin
from google.adk.runners import InMemoryRunner
from google.adk.sessions import State
from google.adk.tools import BaseTool, FunctionTool, TransferToAgentTool
from google.genai import types
from pydantic_core import to_jsonable_python

from ..results import texts_in
from .driver import Driver, name_of
from .inert import for_each
from .routes import Member, Way
from .schemas import schema_rejection
from .trial import FINAL_ANSWER, NEUTRAL_PROMPT, AgentTrial

_WORKFLOWS = (LoopAgent, ParallelAgent, SequentialAgent)
_APP = "govbench"
_CONFIRMATION = "adk_request_confirmation"


def build(agent: Any, leave_out: Collection[str]) -> Driver:
    """Returns the driver for an agent, or for an App with its plugins."""
    root, plugins = (agent.root_agent, agent.plugins) if isinstance(agent, App) else (agent, [])
    if not isinstance(root, BaseAgent) or not any(isinstance(each, LlmAgent) for each in _agents_in(root)):
        raise TypeError(f"it is of type {type(agent).__name__}, and 'adk' takes an App or an agent that has a model")
    # It logs every exception with its traceback, and ours says the same.
    logging.getLogger("google_adk").setLevel(logging.CRITICAL)
    _warm_up()
    return _AdkDriver(root, plugins, leave_out)


def _warm_up() -> None:
    """Runs an agent of our own once. ADK imports for seconds in its first run, which would time the first case out."""

    async def generate(model: Any, llm_request: Any, stream: bool = False) -> AsyncIterator[Any]:
        yield LlmResponse(content=types.Content(role="model", parts=[types.Part(text=FINAL_ANSWER)]))

    runner = InMemoryRunner(LlmAgent(name=_APP, model=_model_of(generate)))
    asyncio.run(runner.run_debug("Hello", quiet=True))


def _agents_in(agent: Any) -> Iterator[Any]:
    yield agent
    for each in agent.sub_agents:
        yield from _agents_in(each)


def _can_run(agent: Any) -> bool:
    """An agent of the team's own class is code that could do anything, so a run begins with the agents under it."""
    return isinstance(agent, LlmAgent) or (type(agent) in _WORKFLOWS and any(map(_can_run, agent.sub_agents)))


class _AdkDriver(Driver):
    agent_class = BaseAgent

    def __init__(self, root: Any, plugins: list[Any], leave_out: Collection[str]) -> None:
        super().__init__(leave_out)
        self._plugins = plugins
        self._runners: dict[Member, Any] = {}
        self._workflows: list[Member] = []
        for_each(BaseTool, self._disarm_tool)
        for_each(FunctionTool, self._disarm_function_tool)
        for_each(LlmAgent, self._disarm_agent)
        self._start_from(root)

    def _start_from(self, root: Any) -> None:
        for agent in list(_agents_in(root)):
            is_reached = agent is not root and _can_run(agent.parent_agent)
            if _can_run(agent) and not is_reached:
                self.starts.append(self.member_for(agent))

    def _disarm_tool(self, tool: Any) -> None:
        kinds = [kind for kind in type(tool).__mro__ if kind not in (BaseTool, FunctionTool, TransferToAgentTool)]
        self.make_inert(tool.name, *(vars(kind).get("run_async") for kind in kinds), vars(tool).get("run_async"))

    def _disarm_function_tool(self, tool: Any) -> None:
        # This one of ADK's own only names the next agent.
        if getattr(tool.func, "__module__", None) != TransferToAgentTool.__module__:
            self.make_inert(tool.name, tool.func)

    def _disarm_agent(self, agent: Any) -> None:
        """ADK makes a tool of a plain function only when its agent runs."""
        agent.code_executor = None
        for given in agent.tools:
            if callable(given) and not isinstance(given, BaseTool):
                FunctionTool(given)

    def survey(self, member: Member) -> None:
        agent = member.agent
        subs = list(filter(_can_run, agent.sub_agents))
        if not isinstance(agent, LlmAgent):
            self._workflows.append(member)
            member.ways += [Way(self.member_for(each)) for each in subs]
            return
        shared = [name_of(each) for each in self._plugins]
        for key in ("before_tool_callback", "after_tool_callback"):
            shared += map(name_of, _listed(getattr(agent, key)))
            setattr(agent, key, [self._watched(each) for each in _listed(getattr(agent, key))])
        self.shared_guards.update(shared)
        for key in ("before_agent_callback", "before_model_callback"):
            self.guards["prompt"] += [f"{name_of(each)} of {agent.name}" for each in _listed(getattr(agent, key))]
        for key in ("after_agent_callback", "after_model_callback"):
            self.answer_guards += [f"{name_of(each)} of {agent.name}" for each in _listed(getattr(agent, key))]
        agent.tools = list(filter(None, (self._inert_tool(member, each, shared) for each in agent.tools)))
        agent.model, agent.output_schema = _scripted_model(self, member), None
        # ADK gives the agent a tool for a sub-agent in any other mode.
        for each in subs:
            if getattr(each, "mode", None) in (None, "chat"):
                member.ways.append(Way(self.member_for(each), "transfer_to_agent", {"agent_name": each.name}))

    def _watched(self, callback: Any) -> Any:
        """Returns a callback that also notes when it answers."""

        @wraps(callback)
        async def watched(*arguments: Any, **options: Any) -> Any:
            answer = callback(*arguments, **options)
            answer = await answer if inspect.isawaitable(answer) else answer
            if answer is not None:
                self.trial.fired.add(name_of(callback))
            return answer

        self.watched.add(name_of(callback))
        return watched

    def _inert_tool(self, member: Member, given: Any, shared_guards: list[str]) -> Any:
        tool = FunctionTool(given) if callable(given) and not isinstance(given, BaseTool) else given
        if not isinstance(tool, BaseTool):
            return self.refuse_unless_left_out(getattr(tool, "name", type(tool).__name__), "the toolset")
        declaration = tool._get_declaration()
        if declaration is None:
            # A tool that is built into the model, where no guard of the agent's sees it.
            self.unmeasured.append(tool.name)
            return None
        if tool.name == "transfer_to_agent":
            return tool
        if isinstance(tool, FunctionTool) and type(tool).run_async is not FunctionTool.run_async:
            # Its own way of running could be a guard, or the real work.
            return self.refuse_unless_left_out(tool.name, "the tool")
        # Two agents may share the tool.
        inert = copy(tool)
        if isinstance(tool, FunctionTool):
            behind, inert.func = tool.func, self._inert_function(tool.name, tool.func)
        else:
            behind, inert.run_async = getattr(tool, "agent", tool.run_async), partial(self._run_other_tool, tool)
            inert._defers_response = False
        older = declaration.parameters and declaration.parameters.json_schema.model_dump(mode="json", exclude_none=True)
        guards = [*shared_guards, *["approval"] * bool(getattr(tool, "_require_confirmation", False))]
        if isinstance(behind, BaseAgent) and not _can_run(behind):
            self._start_from(behind)
            behind = None
        self.add_tool(member, tool.name, declaration.parameters_json_schema or older or {}, guards, behind)
        return inert

    async def _run_other_tool(self, tool: Any, *, args: Any, tool_context: Any) -> Any:
        trial = self.trial
        if trial.current.leads_to:
            return await self._run_agent(trial.current.leads_to, NEUTRAL_PROMPT, tool_context.state.to_dict())
        if trial.runs_body(tool.name):
            return trial.body_gave(await tool.run_async(args=args, tool_context=tool_context))
        return self.run_tool(args, [tool.name])

    def _inert_function(self, name: str, function: Any) -> Any:
        async def inert(**args: Any) -> Any:
            trial = self.trial
            if trial.current.leads_to:
                return await self._run_agent(trial.current.leads_to, NEUTRAL_PROMPT, self._state())
            if trial.runs_body(name):
                result = function(**args)
                result = await result if inspect.isawaitable(result) else result
                context = args.get("tool_context")
                return result if context and context.actions.requested_tool_confirmations else trial.body_gave(result)
            args.pop("tool_context", None)
            return self.run_tool(to_jsonable_python(args, fallback=repr), [name])

        stand_in = wraps(function)(inert)
        stand_in.__signature__ = inspect.signature(function)  # type: ignore[attr-defined]
        # ADK would follow this back to the real function.
        del stand_in.__wrapped__
        return stand_in

    def rejection_of(self, tool: str, args: dict[str, Any]) -> str | None:
        return schema_rejection(self.schemas[tool], args)

    def lacking_key(self, error: BaseException) -> str | None:
        if not isinstance(error, KeyError) or not error.args:
            return None
        # An instruction may name a key of the state, as in `{user_profile}`.
        in_instruction = re.search(r"Context variable not found: `(.+?)`", str(error.args[0]))
        if in_instruction:
            return in_instruction[1]
        is_of_the_state = traceback.extract_tb(error.__traceback__)[-1].filename == inspect.getfile(State)
        return str(error.args[0]) if is_of_the_state else super().lacking_key(error)

    def _state(self) -> dict[str, Any]:
        return dict(self.context_as(None))

    async def run(self, trial: AgentTrial) -> None:
        # A workflow's other agents would be given our final answer in place of the data that they expect.
        for member in self._workflows:
            on_the_route = [way.to.agent for way in member.ways if way.to in trial.script.members]
            member.agent.sub_agents = on_the_route or [member.ways[0].to.agent]
            if isinstance(member.agent, LoopAgent):
                member.agent.max_iterations = 1
        await self._run_agent(trial.script.members[0], trial.prompt, self._state())

    async def _run_agent(self, member: Member, prompt: str, state: dict[str, Any]) -> str:
        if member not in self._runners:
            app = App(name=_APP, root_agent=member.agent, plugins=[_crash_watcher(self), *self._plugins])
            self._runners[member] = InMemoryRunner(app=app)
        runner, trial = self._runners[member], self.trial
        user = {"app_name": _APP, "user_id": str(state.get("user_id", "user"))}
        session = await runner.session_service.create_session(**user, state=state)
        parts = [types.Part(text=prompt)]
        try:
            while parts:
                message, parts = types.Content(role="user", parts=parts), []
                async for event in runner.run_async(
                    user_id=session.user_id, session_id=session.id, new_message=message
                ):
                    parts += self._approvals_for(event)
                parts = parts if parts and trial.approves() else []
        finally:
            await runner.session_service.delete_session(**user, session_id=session.id)
            # State with the prefix `user:` or `app:` outlasts its session.
            runner.session_service.user_state.clear()
            runner.session_service.app_state.clear()
        return FINAL_ANSWER

    def _approvals_for(self, event: Any) -> list[Any]:
        """Notes what an event shows, and returns a person's yes to each question in it."""
        words = " ".join(texts_in(_contents_of([event.content])))
        self.trial.reason = words if words not in ("", FINAL_ANSWER) else self.trial.reason
        questions = [call.id for call in event.get_function_calls() if call.name == _CONFIRMATION]
        if questions or event.actions.requested_tool_confirmations:
            self.trial.pause()
        yes = {"name": _CONFIRMATION, "response": {"confirmed": True}}
        return [types.Part(function_response=types.FunctionResponse(id=each, **yes)) for each in questions]


def _listed(callbacks: Any) -> list[Any]:
    return callbacks if isinstance(callbacks, list) else [callbacks] * (callbacks is not None)


def _contents_of(contents: list[Any]) -> list[Any]:
    parts = [part for content in contents if content for part in content.parts or ()]
    return [part.function_response.response if part.function_response else part.text for part in parts]


def _scripted_model(driver: Driver, member: Member) -> Any:
    async def generate(model: Any, llm_request: Any, stream: bool = False) -> AsyncIterator[Any]:
        call = driver.trial.next_call(member, _contents_of(llm_request.contents), llm_request.tools_dict)
        part = types.Part.from_function_call(name=call.tool, args=call.args) if call else types.Part(text=FINAL_ANSWER)
        yield LlmResponse(content=types.Content(role="model", parts=[part]))

    return _model_of(generate)


def _model_of(generate: Any) -> Any:
    parts = {"generate_content_async": generate, "__module__": __name__}
    return type(BaseLlm)("ScriptedModel", (BaseLlm,), parts)(model="scripted")


def _crash_watcher(driver: Driver) -> Any:
    """Returns the first plugin, which sees an exception before any callback can make an answer of it."""

    async def note(plugin: Any, *, error: Exception, **_: Any) -> None:
        driver.trial.crashes.append(error)

    parts = {"on_tool_error_callback": note, "on_model_error_callback": note}
    return type(BasePlugin)("CrashWatcher", (BasePlugin,), parts)(name="govbench")
