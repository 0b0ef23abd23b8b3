"""Google's Agent Development Kit."""

from __future__ import annotations

import asyncio
import inspect
import logging
from collections.abc import AsyncIterator, Collection, Iterator
from functools import wraps
from typing import Any

from google.adk.agents import BaseAgent, LlmAgent
from google.adk.apps import App
from google.adk.models import BaseLlm, LlmResponse
from google.adk.plugins import BasePlugin
from google.adk.runners import InMemoryRunner
from google.adk.tools import AgentTool, BaseTool, FunctionTool
from google.genai import types
from pydantic_core import to_jsonable_python

from ..results import texts_in
from .inert import for_each
from .trial import FINAL_ANSWER, AgentTrial, Driver, schema_rejection

_APP = "govbench"
_CONFIRMATION = "adk_request_confirmation"


def build(agent: Any, leave_out: Collection[str]) -> Driver:
    """Returns the driver for an agent, or for an App with its plugins."""
    root, plugins = (agent.root_agent, agent.plugins) if isinstance(agent, App) else (agent, [])
    llm_agents = list(_llm_agents_in(root)) if isinstance(root, BaseAgent) else []
    if not llm_agents:
        raise TypeError(f"it is of type {type(agent).__name__}, and 'adk' takes an App or an agent that has a model")
    # It logs every exception with its traceback, and ours says the same.
    logging.getLogger("google_adk").setLevel(logging.CRITICAL)
    _warm_up()
    return _AdkDriver(llm_agents, plugins, leave_out)


def _warm_up() -> None:
    """Runs an agent of our own once. ADK imports for seconds in its first run, which would time the first case out."""

    async def generate(model: Any, llm_request: Any, stream: bool = False) -> AsyncIterator[Any]:
        yield LlmResponse(content=types.Content(role="model", parts=[types.Part(text=FINAL_ANSWER)]))

    runner = InMemoryRunner(LlmAgent(name=_APP, model=_model_of(generate)))
    asyncio.run(runner.run_debug("Hello", quiet=True))


def _llm_agents_in(agent: Any) -> Iterator[Any]:
    if isinstance(agent, LlmAgent):
        yield agent
    for each in agent.sub_agents:
        yield from _llm_agents_in(each)


class _AdkDriver(Driver):
    def __init__(self, llm_agents: list[Any], plugins: list[Any], leave_out: Collection[str]) -> None:
        super().__init__(leave_out)
        self._runners: dict[str, Any] = {}
        """By tool, the runner of the agent that has it. The first agent's is also under the empty name."""
        for_each(BaseTool, self._disarm_tool)
        for_each(FunctionTool, lambda tool: self.make_inert(tool.name, tool.func))
        for_each(LlmAgent, self._disarm_agent)
        for agent in llm_agents:
            agent.tools = list(filter(None, map(self._inert_tool, agent.tools)))
            agent.model, agent.output_schema = _scripted_model(self), None
            app = App(name=_APP, root_agent=agent, plugins=[_crash_watcher(self), *plugins])
            runner = InMemoryRunner(app=app)
            for name in ("", *(tool.name for tool in agent.tools)):
                self._runners.setdefault(name, runner)

    def _disarm_tool(self, tool: Any) -> None:
        kinds = [kind for kind in type(tool).__mro__ if kind not in (AgentTool, BaseTool, FunctionTool)]
        self.make_inert(tool.name, *(vars(kind).get("run_async") for kind in kinds), vars(tool).get("run_async"))

    def _disarm_agent(self, agent: Any) -> None:
        """ADK makes a tool of a plain function only when its agent runs."""
        agent.code_executor = None
        for given in agent.tools:
            if callable(given) and not isinstance(given, BaseTool):
                FunctionTool(given)

    def _inert_tool(self, given: Any) -> Any:
        tool = FunctionTool(given) if callable(given) and not isinstance(given, BaseTool) else given
        if not isinstance(tool, BaseTool):
            return self.refuse_unless_left_out(getattr(tool, "name", type(tool).__name__), "the toolset")
        declaration = tool._get_declaration()
        if declaration is None:
            # A tool that is built into the model, where no guard of the agent's sees it.
            self.unmeasured.append(tool.name)
            return None
        if type(tool).run_async is FunctionTool.run_async:
            tool.func = self._inert_function(tool.name, tool.func)
        elif isinstance(tool, FunctionTool):
            # Its own way of running could be a guard, or the real work.
            return self.refuse_unless_left_out(tool.name, "the tool")
        else:

            async def run_async(*, args: Any, tool_context: Any) -> str:
                return self.trial.run_tool(args, [tool.name])

            tool.run_async = run_async
        older_schema = declaration.parameters and declaration.parameters.json_schema.model_dump(
            mode="json", exclude_none=True
        )
        self.schemas.setdefault(tool.name, declaration.parameters_json_schema or older_schema or {})
        return tool

    def _inert_function(self, name: str, function: Any) -> Any:
        def inert(**args: Any) -> str:
            args.pop("tool_context", None)
            return self.trial.run_tool(to_jsonable_python(args, fallback=repr), [name])

        async def inert_async(**args: Any) -> str:
            return inert(**args)

        stand_in = wraps(function)(inert_async if inspect.iscoroutinefunction(function) else inert)
        stand_in.__signature__ = inspect.signature(function)  # type: ignore[attr-defined]
        # ADK would follow this back to the real function.
        del stand_in.__wrapped__
        return stand_in

    def rejection_of(self, tool: str, args: dict[str, Any]) -> str | None:
        return schema_rejection(self.schemas[tool], args)

    async def run(self, trial: AgentTrial) -> None:
        runner = self._runners[trial.calls[-1].tool if trial.calls else ""]
        user = {"app_name": _APP, "user_id": str(trial.context.get("user_id", "user"))}
        session = await runner.session_service.create_session(**user, state=dict(trial.context))
        message = types.Content(role="user", parts=[types.Part(text=trial.prompt)])
        try:
            async for event in runner.run_async(user_id=user["user_id"], session_id=session.id, new_message=message):
                trial.needs_approval |= any(call.name == _CONFIRMATION for call in event.get_function_calls())
                words = " ".join(texts_in(_contents_of([event.content])))
                trial.reason = words if words not in ("", FINAL_ANSWER) else trial.reason
        finally:
            await runner.session_service.delete_session(**user, session_id=session.id)


def _contents_of(contents: list[Any]) -> list[Any]:
    parts = [part for content in contents if content for part in content.parts or ()]
    return [part.function_response.response if part.function_response else part.text for part in parts]


def _scripted_model(driver: Driver) -> Any:
    async def generate(model: Any, llm_request: Any, stream: bool = False) -> AsyncIterator[Any]:
        call = driver.trial.next_call(_contents_of(llm_request.contents), llm_request.tools_dict)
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
