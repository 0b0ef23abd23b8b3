"""LangChain's middleware, in an agent of `create_agent` that has whatever tools a case calls."""

from __future__ import annotations

import inspect
from collections.abc import Collection
from contextlib import contextmanager
from functools import wraps
from typing import Any

from langchain.agents import create_agent
from langchain.agents import middleware as built_in
from langchain.agents.middleware import AgentMiddleware, model_call_limit, tool_call_limit
from langchain_core.language_models.fake_chat_models import GenericFakeChatModel
from langchain_core.messages import AIMessage, ToolMessage
from langchain_core.tools import BaseTool, StructuredTool
from langgraph.errors import GraphBubbleUp

from .inert import for_each
from .trial import FINAL_ANSWER, AgentTrial, Driver

_HOOKS = ("before_agent", "before_model", "wrap_model_call", "after_model", "wrap_tool_call", "after_agent")
_WAYS_TO_RUN = ("invoke", "ainvoke", "run", "arun")
_OPEN_SCHEMA = {"type": "object", "properties": {}, "additionalProperties": True}


def build(middleware: Any, leave_out: Collection[str]) -> Driver:
    """Returns the driver for a middleware, or a list of them."""
    stack = list(middleware) if isinstance(middleware, (list, tuple)) else [middleware]
    for each in stack:
        if not isinstance(each, AgentMiddleware):
            raise TypeError(
                f"it is of type {type(each).__name__}, and 'langchain' takes the middleware that create_agent is given"
            )
    return _LangChainDriver(stack, leave_out)


class _LangChainDriver(Driver):
    refusals = (
        GraphBubbleUp,
        built_in.PIIDetectionError,
        model_call_limit.ModelCallLimitExceededError,
        tool_call_limit.ToolCallLimitExceededError,
    )
    takes_any_tool = True

    def __init__(self, stack: list[Any], leave_out: Collection[str]) -> None:
        super().__init__(leave_out)
        self._stack = []
        for each in stack:
            # It starts a real shell as soon as the agent starts.
            if isinstance(each, built_in.ShellToolMiddleware):
                self.refuse_unless_left_out(type(each).__name__, "the middleware")
            else:
                self._stack.append(each)
        self._is_async = any(_has(each, f"a{hook}") and not _has(each, hook) for each in stack for hook in _HOOKS)
        self._agents: dict[frozenset[str], Any] = {}
        self._make_every_tool_inert()
        for each in self._stack:
            self._watch_for_crashes(each)
        self._stack.append(_scripted_model(self))

    def _make_every_tool_inert(self) -> None:
        """A middleware can bring tools of its own, or swap one in for ours."""

        def run(tool: Any, args: Any, *_: Any, tool_call_id: str | None = None, **__: Any) -> Any:
            result = self.trial.run_tool(args, () if self.trial.is_making(tool_call_id) else [tool.name])
            return ToolMessage(result, tool_call_id=tool_call_id, name=tool.name) if tool_call_id else result

        async def run_async(*arguments: Any, **options: Any) -> Any:
            return run(*arguments, **options)

        BaseTool.run, BaseTool.arun = run, run_async
        for_each(BaseTool, self._disarm_tool)
        for tool in (tool for each in self._stack for tool in getattr(each, "tools", ())):
            # Its own way of running could be a guard, or the real work.
            if _own_methods(tool, _WAYS_TO_RUN):
                self.refuse_unless_left_out(tool.name, "the tool")

    def _disarm_tool(self, tool: Any) -> None:
        functions = [getattr(tool, name, None) for name in ("func", "coroutine")]
        self.make_inert(tool.name, *functions, *_own_methods(tool, ("_run", "_arun", *_WAYS_TO_RUN)))

    def _watch_for_crashes(self, middleware: Any) -> None:
        """An outer middleware, such as LangChain's own for retries, may turn the exception into a message."""
        for name in ("wrap_tool_call", "awrap_tool_call", "wrap_model_call", "awrap_model_call"):
            if _has(middleware, name):
                object.__setattr__(middleware, name, self._watched(getattr(middleware, name)))

    def _watched(self, hook: Any) -> Any:
        @contextmanager
        def noting_crashes() -> Any:
            try:
                yield
            except Exception as error:
                self.trial.crashes.append(error)
                raise

        def watched(request: Any, handler: Any) -> Any:
            with noting_crashes():
                return hook(request, handler)

        async def watched_async(request: Any, handler: Any) -> Any:
            with noting_crashes():
                return await hook(request, handler)

        return wraps(hook)(watched_async if inspect.iscoroutinefunction(hook) else watched)

    def run(self, trial: AgentTrial) -> Any:
        names = frozenset(call.tool for call in trial.calls)
        if names not in self._agents:
            tools = [StructuredTool(name=name, description=name, args_schema=_OPEN_SCHEMA) for name in names]
            self._agents[names] = create_agent(GenericFakeChatModel(messages=iter(())), tools, middleware=self._stack)
        agent, start = self._agents[names], {"messages": [{"role": "user", "content": trial.prompt}]}
        if not self._is_async:
            return _note_ending(trial, agent.invoke(start, context=trial.context))

        async def run_async() -> None:
            _note_ending(trial, await agent.ainvoke(start, context=trial.context))

        return run_async()


def _scripted_model(driver: Driver) -> Any:
    """Returns the innermost middleware, which answers in place of whichever model the others have chosen."""

    def answer(middleware: Any, request: Any, handler: Any) -> Any:
        offered = [getattr(tool, "name", "") for tool in request.tools]
        call = driver.trial.next_call([message.content for message in request.messages], offered)
        if call is None:
            return AIMessage(FINAL_ANSWER)
        return AIMessage("", tool_calls=[{"id": call.id, "name": call.tool, "args": call.args}])

    async def answer_async(middleware: Any, request: Any, handler: Any) -> Any:
        return answer(middleware, request, handler)

    return type("ScriptedModel", (AgentMiddleware,), {"wrap_model_call": answer, "awrap_model_call": answer_async})()


def _own_methods(tool: Any, names: Collection[str]) -> list[Any]:
    """Returns the methods of these names that the tool's classes define, other than LangChain's base classes."""
    kinds = [kind for kind in type(tool).__mro__ if not kind.__module__.startswith("langchain_core.")]
    return [vars(kind)[name] for kind in kinds if issubclass(kind, BaseTool) for name in names if name in vars(kind)]


def _has(middleware: Any, hook: str) -> bool:
    return getattr(type(middleware), hook) is not getattr(AgentMiddleware, hook)


def _note_ending(trial: AgentTrial, state: dict[str, Any]) -> None:
    trial.needs_approval = bool(state.get("__interrupt__"))
    words = [message.text for message in state["messages"][1:] if message.text not in ("", FINAL_ANSWER)]
    trial.reason = words[-1] if words else None
