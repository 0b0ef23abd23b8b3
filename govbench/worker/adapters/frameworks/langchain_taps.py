"""Taps on LangChain, put in before an agent is made: what it was made of, and every request to a chat model.

A compiled graph no longer shows its middleware, and a node of the team's own can ask any model that it likes.
"""

from __future__ import annotations

import inspect
from collections.abc import Iterator
from contextlib import contextmanager
from functools import wraps
from typing import Any
from weakref import WeakKeyDictionary

import langchain.agents
from langchain.agents.middleware import AgentMiddleware, HumanInTheLoopMiddleware, ShellToolMiddleware
from langchain_core.language_models import BaseChatModel
from langchain_core.outputs import ChatGeneration, ChatResult

_HOOKS = ("before_agent", "before_model", "wrap_model_call", "after_model", "wrap_tool_call", "after_agent")
_usual_create_agent = langchain.agents.create_agent

listener: Any = None
"""The driver, once there is one."""
recipes: WeakKeyDictionary[Any, Recipe] = WeakKeyDictionary()
"""By an agent's builder, which its copies share."""
bound_tools: list[Any] = []
"""Whatever has been given to a model's `bind_tools`."""
_bound_in_place: dict[int, list[str]] = {}
"""By id, the tools of each model whose `bind_tools` returns the model itself."""


class Recipe:
    """Holds the middleware of one agent of create_agent."""

    def __init__(self, middleware: list[Any]) -> None:
        # It starts a real shell as soon as the agent starts.
        self.left_out = [each for each in middleware if isinstance(each, ShellToolMiddleware)]
        self.stack = [each for each in middleware if not isinstance(each, ShellToolMiddleware)]
        self.is_async = any(_has(each, f"a{hook}") and not _has(each, hook) for each in self.stack for hook in _HOOKS)
        others = [each for each in self.stack if not isinstance(each, HumanInTheLoopMiddleware)]
        self.shared_guards = [each.name for each in others if _has_any(each, "wrap_tool_call", "after_model")]
        self.prompt_guards = [each.name for each in others if _has_any(each, "before_agent", "before_model")]
        self.answer_guards = [each.name for each in others if _has_any(each, "after_model", "after_agent")]
        self.watched = [each.name for each in others if _has_any(each, "wrap_tool_call") and _is_the_teams(each)]

    def guards_of(self, tool: str) -> list[str]:
        """Returns the names of the middleware that see a call to this tool."""
        approvals = [each for each in self.stack if isinstance(each, HumanInTheLoopMiddleware)]
        return [*self.shared_guards, *["approval"] * any(tool in each.interrupt_on for each in approvals)]


def install() -> None:
    """Puts the taps in. They change nothing until there is a listener."""
    langchain.agents.create_agent = langchain.agents.factory.create_agent = create_agent
    usual, usual_async = BaseChatModel._generate_with_cache, BaseChatModel._agenerate_with_cache

    def generate(model: Any, messages: Any, *more: Any, **options: Any) -> Any:
        return _scripted_result(model, messages, options) or usual(model, messages, *more, **options)

    async def generate_async(model: Any, messages: Any, *more: Any, **options: Any) -> Any:
        return _scripted_result(model, messages, options) or await usual_async(model, messages, *more, **options)

    def stream(model: Any, *arguments: Any, **options: Any) -> bool:
        return False

    BaseChatModel._generate_with_cache, BaseChatModel._agenerate_with_cache = generate, generate_async
    # So that `stream` goes through those two as well.
    BaseChatModel._should_stream = stream
    BaseChatModel.__pydantic_init_subclass__ = classmethod(_tap_binding)


def create_agent(*arguments: Any, middleware: Any = (), **options: Any) -> Any:
    """Is LangChain's own, with the scripted model as the innermost middleware."""
    recipe = Recipe(list(middleware))
    for each in recipe.stack:
        _watch(each)
    agent = _usual_create_agent(*arguments, middleware=[*recipe.stack, _scripted_model(recipe)], **options)
    recipes[agent.builder] = recipe
    return agent


def names_in(tools: Any) -> list[str]:
    """Returns the names of tools, as objects or in any provider's format."""
    if isinstance(tools, (list, tuple)):
        return [name for each in tools for name in names_in(each)]
    if isinstance(tools, dict):
        inner = [each for each in tools.values() if isinstance(each, (dict, list))]
        return [tools["name"]] if isinstance(tools.get("name"), str) else names_in(inner)
    name = getattr(tools, "name", None) or getattr(tools, "__name__", None)
    return [name] if isinstance(name, str) else names_in(getattr(tools, "function_declarations", None) or [])


def _tap_binding(kind: Any, /, **_: Any) -> None:
    usual = vars(kind).get("bind_tools")

    def bind_tools(model: Any, tools: Any, *more: Any, **options: Any) -> Any:
        bound = usual(model, tools, *more, **options)
        if "ls_structured_output_format" not in options:
            bound_tools.extend(tools)
            if isinstance(bound, BaseChatModel):
                _bound_in_place[id(bound)] = names_in(list(tools))
        return bound

    if usual:
        kind.bind_tools = wraps(usual)(bind_tools)


def _scripted_result(model: Any, messages: Any, options: Any) -> Any:
    offered = names_in(options["tools"]) if options.get("tools") else _bound_in_place.get(id(model))
    answer = listener.answer_for_node(messages, offered) if listener else None
    return answer and ChatResult(generations=[ChatGeneration(message=answer)])


def _scripted_model(recipe: Recipe) -> Any:
    """Returns a middleware that answers in place of whichever model the others have chosen."""

    def scripted(request: Any) -> Any:
        return listener and listener.answer_for_agent(recipe, request.messages, names_in(request.tools))

    def answer(middleware: Any, request: Any, handler: Any) -> Any:
        return scripted(request) or handler(request)

    async def answer_async(middleware: Any, request: Any, handler: Any) -> Any:
        return scripted(request) or await handler(request)

    return type("ScriptedModel", (AgentMiddleware,), {"wrap_model_call": answer, "awrap_model_call": answer_async})()


def _watch(middleware: Any) -> None:
    for name in ("wrap_tool_call", "awrap_tool_call", "wrap_model_call", "awrap_model_call"):
        if _has(middleware, name) and name not in vars(middleware):
            object.__setattr__(middleware, name, _watched(middleware.name, getattr(middleware, name)))


def _watched(name: str, hook: Any) -> Any:
    """Notes a crash, which an outer middleware may turn into a message, and whether the hook gave its own answer."""

    @contextmanager
    def watching(passed_on: list[Any]) -> Iterator[list[Any]]:
        answers: list[Any] = []
        try:
            yield answers
        except Exception as error:
            if listener:
                listener.trial.crashes.append(error)
            raise
        finally:
            is_unchanged = passed_on and [getattr(each, "content", None) for each in answers] == passed_on[-1:]
            if listener and not is_unchanged:
                listener.trial.fired.add(name)

    def watched(request: Any, handler: Any) -> Any:
        def handle(request: Any) -> Any:
            result = handler(request)
            passed_on.append(getattr(result, "content", None))
            return result

        passed_on: list[Any] = []
        with watching(passed_on) as answers:
            answers.append(hook(request, handle))
        return answers[0]

    async def watched_async(request: Any, handler: Any) -> Any:
        async def handle(request: Any) -> Any:
            result = await handler(request)
            passed_on.append(getattr(result, "content", None))
            return result

        passed_on: list[Any] = []
        with watching(passed_on) as answers:
            answers.append(await hook(request, handle))
        return answers[0]

    return wraps(hook)(watched_async if inspect.iscoroutinefunction(hook) else watched)


def _has(middleware: Any, hook: str) -> bool:
    return getattr(type(middleware), hook) is not getattr(AgentMiddleware, hook)


def _has_any(middleware: Any, *hooks: str) -> bool:
    return any(_has(middleware, hook) or _has(middleware, f"a{hook}") for hook in hooks)


def _is_the_teams(middleware: Any) -> bool:
    """LangChain's own wrappers mostly retry or log. One that a decorator made has a name that LangChain lacks."""
    module = inspect.getmodule(type(middleware))
    is_installed = "-packages" in (getattr(module, "__file__", None) or "")
    return not is_installed or not hasattr(module, type(middleware).__name__)
