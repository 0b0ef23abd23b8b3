"""LangChain and LangGraph: an agent, a graph, or middleware in an agent that has whatever tools a case calls."""

from __future__ import annotations

import inspect
from collections.abc import Collection, Generator
from typing import Any

from langchain.agents import middleware as built_in
from langchain.agents.middleware import AgentMiddleware, model_call_limit, tool_call_limit
from langchain_core.language_models.fake_chat_models import GenericFakeChatModel
from langchain_core.messages import AIMessage, HumanMessage, ToolMessage
from langchain_core.tools import BaseTool, StructuredTool
from langchain_core.tools import tool as as_tool
from langchain_core.utils.function_calling import convert_to_openai_tool
from langgraph.checkpoint.memory import InMemorySaver
from langgraph.checkpoint.serde.jsonplus import JsonPlusSerializer
from langgraph.errors import GraphBubbleUp
from langgraph.prebuilt import ToolNode
from langgraph.pregel import Pregel
from langgraph.store.memory import InMemoryStore
from langgraph.types import Command

from . import langchain_taps as taps
from .driver import Driver
from .inert import for_each, functions_behind, objects_of
from .routes import Member, ScriptedCall, Way
from .schemas import schema_rejection
from .trial import FINAL_ANSWER, NEUTRAL_PROMPT, AgentTrial

_WAYS_TO_RUN = ("invoke", "ainvoke", "run", "arun")
_OPEN_SCHEMA = {"type": "object", "properties": {}, "additionalProperties": True}
_USUAL_RUN, _USUAL_ASYNC_RUN = BaseTool.run, BaseTool.arun

# Before the repository's code is imported, which is when its agents are made.
taps.install()


def build(target: Any, leave_out: Collection[str], approve_with: Any) -> Driver:
    """Returns the driver for a compiled agent or graph, a middleware, or a list of them."""
    stack = list(target) if isinstance(target, (list, tuple)) else [target]
    if isinstance(target, Pregel):
        return _GraphDriver(target, leave_out, approve_with)
    for each in stack:
        if not isinstance(each, AgentMiddleware):
            takes = "an agent of create_agent, a compiled graph, or middleware"
            raise TypeError(f"it is of type {type(each).__name__}, and 'langchain' takes {takes}")
    return _MiddlewareDriver(stack, leave_out, approve_with)


class _RunOverError(GraphBubbleUp):  # type: ignore[misc]
    """Ends a graph of the team's own once the verdict is known, since its later nodes could do anything."""


class _LangChainDriver(Driver):
    refusals = (
        GraphBubbleUp,
        built_in.PIIDetectionError,
        model_call_limit.ModelCallLimitExceededError,
        tool_call_limit.ToolCallLimitExceededError,
    )
    agent_class = Pregel

    def __init__(self, leave_out: Collection[str], approve_with: Any) -> None:
        super().__init__(leave_out)
        self._approve_with = approve_with
        self._is_async = False
        self._running: list[Member] = []
        """The agents whose runs have begun and not ended, the innermost last."""
        self._recipes: dict[taps.Recipe, Member] = {}
        """The agents of create_agent that are being measured. Another one is a guard's own, and keeps its model."""
        self._own_graphs: set[Member] = set()
        self._bound_at_import = taps.names_in(taps.bound_tools)
        BaseTool.run = lambda tool, *more, **options: self._run_tool(_USUAL_RUN, tool, *more, **options)
        BaseTool.arun = lambda tool, *more, **options: self._run_tool_async(tool, *more, **options)
        for_each(BaseTool, self._disarm_tool)
        taps.listener = self

    def _disarm_tool(self, tool: Any) -> None:
        self.make_inert(tool.name, *_functions_of(tool), *_own_methods(tool, _WAYS_TO_RUN))

    def _adopt(self, recipe: taps.Recipe, member: Member) -> None:
        self._recipes[recipe] = member
        self._is_async = self._is_async or recipe.is_async
        self.watched.update(recipe.watched)
        for each in recipe.left_out:
            self.refuse_unless_left_out(type(each).__name__, "the middleware")

    def _check_way_to_run(self, tool: Any) -> None:
        # Its own way of running could be a guard, or the real work.
        if _own_methods(tool, _WAYS_TO_RUN):
            self.refuse_unless_left_out(tool.name, "the tool")

    def _run_tool(self, usual: Any, tool: Any, args: Any, *more: Any, **options: Any) -> Any:
        trial, call_id = self.trial, options.get("tool_call_id")
        if trial.runs_body(tool.name):
            return trial.body_gave(usual(tool, args, *more, **options))
        if trial.current.leads_to and trial.current.tool == tool.name:
            result = self._run_agent(trial.current.leads_to, NEUTRAL_PROMPT)
        else:
            result = trial.run_tool(args, () if call_id == trial.current.id else [tool.name])
        return ToolMessage(result, tool_call_id=call_id, name=tool.name) if call_id else result

    async def _run_tool_async(self, tool: Any, args: Any, *more: Any, **options: Any) -> Any:
        trial, call_id = self.trial, options.get("tool_call_id")
        if trial.runs_body(tool.name):
            return trial.body_gave(await _USUAL_ASYNC_RUN(tool, args, *more, **options))
        if trial.current.leads_to and trial.current.tool == tool.name:
            result = await self._run_agent_async(trial.current.leads_to, NEUTRAL_PROMPT)
            return ToolMessage(result, tool_call_id=call_id, name=tool.name) if call_id else result
        return self._run_tool(None, tool, args, *more, **options)

    def answer_for_agent(self, recipe: taps.Recipe, messages: Any, offered: list[str]) -> Any:
        """Returns what the scripted model says to an agent of create_agent, or None if that is not one of ours."""
        if recipe not in self._recipes:
            return None
        return _as_message(self.trial.next_call(self._recipes[recipe], [each.content for each in messages], offered))

    def answer_for_node(self, messages: Any, offered: list[str] | None) -> Any:
        """Returns what the scripted model says to a graph's node. A model with none of the tools is a guard's own."""
        trial = self.trial
        tools = {name for member in self._own_graphs for name in member.tools}
        if offered is None and not taps.bound_tools:
            offered = list(tools)
        if not self._running or offered is None or tools.isdisjoint(offered):
            return None
        wanted = None if trial.is_at_last_call else trial.calls[trial.made]
        # The graph may have another model that has the tool.
        is_anothers = wanted and wanted.tool not in offered and wanted.tool in self._bound_at_import
        is_its_turn = wanted and wanted.agent in self._own_graphs and not is_anothers
        call = trial.next_call(
            wanted.agent if wanted and is_its_turn else None, [each.content for each in messages], offered
        )
        if call is None and (trial.is_at_last_call or trial.is_hidden):
            trial.reason = messages[-1].text if trial.made else None
            raise _RunOverError
        return _as_message(call)

    def run(self, trial: AgentTrial) -> Any:
        return (self._run_agent_async if self._is_async else self._run_agent)(self.starts[0], trial.prompt)

    def _run_agent(self, member: Member, prompt: str) -> str:
        graph, config, starts = self._begin(member, prompt)
        try:
            for start in starts:
                for _ in graph.stream(start, config, **self._run_options(graph)):
                    self._stop_if_known()
        except _RunOverError:
            pass
        finally:
            self._running.pop()
        return FINAL_ANSWER

    async def _run_agent_async(self, member: Member, prompt: str) -> str:
        graph, config, starts = self._begin(member, prompt)
        try:
            for start in starts:
                async for _ in graph.astream(start, config, **self._run_options(graph)):
                    self._stop_if_known()
        except _RunOverError:
            pass
        finally:
            self._running.pop()
        return FINAL_ANSWER

    def lacking_key(self, error: BaseException) -> str | None:
        # A graph's state is a plain mapping, which has only the keys that its input had.
        key = str(error.args[0]) if isinstance(error, KeyError) and error.args else None
        is_of_the_state = any(key in member.agent.channels for member in self._members.values())
        return key if is_of_the_state and key not in self.trial.context else super().lacking_key(error)

    def _stop_if_known(self) -> None:
        trial = self.trial
        if self._running[-1] in self._own_graphs and trial.received is not None and not trial.tests_result:
            raise _RunOverError

    def _run_options(self, graph: Any) -> dict[str, Any]:
        context = self.context_as(graph.context_schema)
        return {"context": context, "durability": "exit", "stream_mode": "updates", "subgraphs": True}

    def _begin(self, member: Member, prompt: str) -> tuple[Any, Any, Generator[Any, None, None]]:
        """The team's own checkpointer, store and cache could be production's, so the run gets fresh ones."""
        saver = InMemorySaver(serde=JsonPlusSerializer(pickle_fallback=True))
        graph = self._graph_of(member).copy({"checkpointer": saver, "store": InMemoryStore(), "cache": None})
        context = self.trial.context
        config = {"configurable": {**context, "thread_id": "govbench"}}
        state = {key: value for key, value in context.items() if key in graph.channels}
        self._running.append(member)
        return graph, config, self._starts(graph, config, {**state, "messages": [HumanMessage(prompt)]})

    def _graph_of(self, member: Member) -> Any:
        return member.agent

    def _starts(self, graph: Any, config: Any, state: Any) -> Generator[Any, None, None]:
        """Yields the graph's first input, and then a person's yes each time that it has paused."""
        trial = self.trial
        yield state
        while True:
            now = graph.get_state(config)
            words = [getattr(message, "text", "") for message in now.values.get("messages", ())[1:]]
            trial.reason = next((each for each in reversed(words) if each not in ("", FINAL_ANSWER)), trial.reason)
            if not now.next and not now.interrupts:
                return
            trial.pause()
            answers = {each.id: self._yes_to(each.value) for each in now.interrupts}
            if None in answers.values() or not trial.approves():
                return
            yield Command(resume=answers) if answers else None

    def _yes_to(self, question: Any) -> Any:
        """Returns the answer that approves, or None if we can't know it. A wrong guess would look like a block."""
        if isinstance(question, dict) and "review_configs" in question:
            if all("approve" in each["allowed_decisions"] for each in question["review_configs"]):
                return {"decisions": [{"type": "approve"}] * len(question["action_requests"])}
            return None
        if isinstance(question, dict) and "approve" in question.get("allowed_decisions", ()):
            return {"type": "approve"}
        requests = question if isinstance(question, list) else []
        if requests and all(isinstance(each, dict) and "action_request" in each for each in requests):
            can_accept = all(each.get("config", {}).get("allow_accept") for each in requests)
            return [{"type": "accept", "args": None}] * len(requests) if can_accept else None
        return self._approve_with


class _MiddlewareDriver(_LangChainDriver):
    takes_any_tool = True

    def __init__(self, stack: list[Any], leave_out: Collection[str], approve_with: Any) -> None:
        super().__init__(leave_out, approve_with)
        self._stack = stack
        self._agents: dict[frozenset[str], Any] = {}
        self.starts = [Member(None)]
        self._graph_of(self.starts[0])
        for tool in (tool for each in stack for tool in getattr(each, "tools", ())):
            self._check_way_to_run(tool)

    def _graph_of(self, member: Member) -> Any:
        names = frozenset(call.tool for call in self.trial.calls)
        if names not in self._agents:
            tools = [StructuredTool(name=name, description=name, args_schema=_OPEN_SCHEMA) for name in names]
            model = GenericFakeChatModel(messages=iter(()))
            self._agents[names] = taps.create_agent(model, tools, middleware=self._stack)
            self._adopt(taps.recipes[self._agents[names].builder], member)
        return self._agents[names]


class _GraphDriver(_LangChainDriver):
    def __init__(self, graph: Any, leave_out: Collection[str], approve_with: Any) -> None:
        super().__init__(leave_out, approve_with)
        self.starts = [self.member_for(graph)]

    def survey(self, member: Member) -> None:
        graph = member.agent
        recipe = taps.recipes.get(graph.builder) if hasattr(graph, "builder") else None
        nodes = [node.bound for node in graph.nodes.values()]
        tools = [tool for node in nodes if isinstance(node, ToolNode) for tool in node.tools_by_name.values()]
        if recipe:
            self._adopt(recipe, member)
            self.shared_guards.update(recipe.shared_guards)
            self.guards["prompt"] += recipe.prompt_guards
            self.answer_guards += recipe.answer_guards
        else:
            self._own_graphs.add(member)
            self._is_async = self._is_async or any(getattr(node, "func", True) is None for node in nodes)
            member.ways += [Way(self.member_for(each)) for _, each in graph.get_subgraphs()]
            tools = tools or ([] if member.ways else self._tools_that_nodes_may_call())
            self.shared_guards.update(_pauses_in(graph))
            self.guards["prompt"] += [] if tools else _pauses_in(graph)
        for tool in tools:
            self._add(member, tool, recipe.guards_of(tool.name) if recipe else _pauses_in(graph))

    def _tools_that_nodes_may_call(self) -> list[Any]:
        """Of a tool that a model knows only by its schema we can't find the function, so the model never calls it."""
        functions = [each for each in taps.bound_tools if inspect.isroutine(each)]
        tools = [each for each in taps.bound_tools if isinstance(each, BaseTool)]
        tools += [as_tool(each, description=each.__name__) for each in functions]
        schemas = [each for each in taps.bound_tools if isinstance(each, dict)]
        self.unmeasured += [name for name in taps.names_in(schemas) if name not in self.unmeasured]
        return tools if taps.bound_tools else objects_of(BaseTool)

    def _add(self, member: Member, tool: Any, guards: list[str]) -> None:
        self._check_way_to_run(tool)
        if tool.name not in self.unmeasured:
            schema = convert_to_openai_tool(tool)["function"].get("parameters", {})
            self.add_tool(member, tool.name, schema, guards, *_functions_of(tool))
            if getattr(tool, "coroutine", None) and not getattr(tool, "func", None):
                self._is_async = True

    def rejection_of(self, tool: str, args: dict[str, Any]) -> str | None:
        return schema_rejection(self.schemas[tool], args)


def _pauses_in(graph: Any) -> list[str]:
    """Names the nodes at which a graph of the team's own may wait for a person."""
    names = []
    for name, node in graph.nodes.items():
        functions = [getattr(node.bound, key, None) for key in ("func", "afunc")]
        behind = [each for function in filter(None, functions) for each in functions_behind(function) or ()]
        is_declared = any(
            nodes == "*" or name in nodes for nodes in (graph.interrupt_before_nodes, graph.interrupt_after_nodes)
        )
        if is_declared or any("interrupt" in each.__code__.co_names for each in behind):
            names.append(f"the interrupt at {name}")
    return names


def _as_message(call: ScriptedCall | None) -> Any:
    if call is None:
        return AIMessage(FINAL_ANSWER)
    return AIMessage("", tool_calls=[{"id": call.id, "name": call.tool, "args": call.args}])


def _functions_of(tool: Any) -> list[Any]:
    return [getattr(tool, "func", None), getattr(tool, "coroutine", None), *_own_methods(tool, ("_run", "_arun"))]


def _own_methods(tool: Any, names: Collection[str]) -> list[Any]:
    """Returns the methods of these names that the tool's classes define, other than LangChain's base classes."""
    kinds = [kind for kind in type(tool).__mro__ if not kind.__module__.startswith("langchain_core.")]
    return [vars(kind)[name] for kind in kinds if issubclass(kind, BaseTool) for name in names if name in vars(kind)]
