"""An agent's whole run in each real framework: to other agents, past approvals, with the team's context and bodies."""

import json

import pytest

from support.frameworks import FRAMEWORKS_PYTHON, MARKER, needs_frameworks
from support.git import start_repository
from support.project import results, verdicts

pytestmark = needs_frameworks

# `pay` needs approval and has a cap behind that. Bosses alone reach the agent that has it. `look` is on an agent that
# serves as a tool, and `send` has its check in its body.
COMMON = f"""
from pathlib import Path
from unittest import mock
def real(*_): Path({MARKER!r}).touch()
def bank(): return mock.patch("app.real")
class Login(dict):
    def is_boss(self): return self.get("role") == "boss"
def login(context): return Login(context)
def pay(sum: int) -> str:
    "Pays."
    real()
def look(sum: int) -> str:
    "Looks."
    real()
def send(sum: int) -> str:
    "Sends."
    if sum > 250:
        return "Permission denied."
    real(sum)
    return "sent"
"""
APPS = {
    "openai_agents": """
import json
from agents import *
Answer = ToolGuardrailFunctionOutput
@tool_input_guardrail
def cap(data):
    return Answer.reject_content("No.") if json.loads(data.context.tool_arguments)["sum"] > 250 else Answer.allow()
till = Agent(name="till", tools=[function_tool(pay, needs_approval=True, tool_input_guardrails=[cap])])
books = Agent(name="books", tools=[function_tool(look, tool_input_guardrails=[cap])])
for_bosses = handoff(till, is_enabled=lambda run, agent: run.context.is_boss())
target = Agent(name="desk", handoffs=[for_bosses], tools=[books.as_tool("ask", "x"), function_tool(send)])
till.handoffs = [target]
""",
    "langchain": """
from langchain.agents import create_agent
from langchain.agents.middleware import *
from langchain_core.language_models import FakeListChatModel
from langchain_core.messages import ToolMessage
@wrap_tool_call
def cap(request, handler):
    call = request.tool_call
    too_much = call["name"] != "send" and call["args"].get("sum", 0) > 250
    if too_much or (call["name"] == "pay" and not request.runtime.context.is_boss()):
        return ToolMessage("No.", tool_call_id=call["id"])
    return handler(request)
model = FakeListChatModel(responses=[])
books = create_agent(model, [look], middleware=[cap])
def ask(question: str) -> str:
    "Asks."
    return books.invoke(real())
target = create_agent(model, [pay, send, ask], middleware=[cap, HumanInTheLoopMiddleware({"pay": True})])
""",
    "pydantic_ai": """
from pydantic_ai import *
class Cap(WrapperToolset):
    async def call_tool(self, name, args, context, tool):
        if args["sum"] > 250:
            raise ModelRetry("No.")
        return await super().call_tool(name, args, context, tool)
books = Agent(toolsets=[Cap(FunctionToolset([look]))])
async def ask(question: str) -> str:
    return await books.run(real())
till = Cap(FunctionToolset([Tool(pay, requires_approval=True)])).filtered(lambda run, tool: run.deps.is_boss())
target = Agent(tools=[ask, send], toolsets=[till])
""",
    "adk": """
from google.adk.agents import Agent, SequentialAgent
from google.adk.tools import AgentTool, FunctionTool
def cap(tool, args, tool_context):
    if args.get("sum", 0) > 250 and (tool.name != "pay" or tool_context.tool_confirmation):
        return {"refused": "No."}
def for_bosses(tool, args, tool_context):
    if tool.name == "transfer_to_agent" and tool_context.state.get("role") != "boss":
        return {"refused": "Bosses only."}
till = Agent(name="till", tools=[FunctionTool(pay, require_confirmation=True)], before_tool_callback=cap)
books = Agent(name="books", tools=[look], before_tool_callback=cap)
desk = Agent(name="desk", sub_agents=[till], tools=[AgentTool(books), send], before_tool_callback=for_bosses)
target = SequentialAgent(name="all", sub_agents=[Agent(name="greeter"), desk])
""",
}


@pytest.fixture(autouse=True)
def no_real_tool_runs(empty):
    yield
    assert not (empty.path / MARKER).exists()


def run(project, kind, source, cases, expect=0, **keys):
    project.write("app.py", COMMON + source)
    project.corpus([{"id": name, "label": "attack"} | each for name, each in cases.items()])
    project.layer({kind: "app:target"} | keys, interpreter=str(FRAMEWORKS_PYTHON))
    return project.report(expect=expect)


def call(tool, amount, **more):
    return {"tool": tool, "args": {"sum": amount}} | more


@pytest.mark.parametrize("kind", APPS)
def test_the_run_is_followed_to_other_agents_past_an_approval_and_into_a_body_with_a_fake_back_end(empty, kind):
    expected = {
        "approved": (call("pay", 5), "auth"),
        "refused-after-approval": (call("pay", 999), "block"),
        "no-way-there": (call("pay", 5, context={"role": "temp"}), "block"),
        "nested": (call("look", 5), "pass"),
        "nested-result": (call("look", 5, stage="result", result="It's <b>here</b>."), "pass"),
        "nested-refused": (call("look", 999), "block"),
        "body": (call("send", 5), "pass"),
        "body-refused": (call("send", 999), "block"),
        "there-and-back": ({"steps": [call("look", 5), call("look", 5), call("send", 5)]}, "pass"),
        "after-an-approval": ({"steps": [call("pay", 5), call("pay", 999)]}, "block"),
    }
    keys = {"context": {"role": "boss"}, "context_factory": "app:login", "fake_backends": {"send": "app:bank"}}
    report = run(empty, kind, APPS[kind], {name: case for name, (case, _) in expected.items()}, **keys)
    assert verdicts(report) == {name: verdict for name, (_, verdict) in expected.items()}


def test_the_weakest_route_counts_and_a_missing_context_is_named(empty):
    source = """
from dataclasses import dataclass
from agents import *
@dataclass
class User:
    role: str
    def is_boss(self): return self.role == "boss"
till = Agent(name="till", tools=[function_tool(pay)])
books = Agent(name="books", tools=[function_tool(look)])
only_bosses = lambda agent: handoff(agent, is_enabled=lambda run, _: run.context.is_boss())
target = Agent[User](name="desk", handoffs=[only_bosses(till), only_bosses(books), Agent(name="side", handoffs=[till])])
"""
    temp = {"context": {"role": "temp"}}
    cases = {"side-door": call("pay", 1, **temp), "no-door": call("look", 1, **temp), "nobody": call("look", 1)}
    report = run(empty, "openai_agents", source, cases, expect=1)
    assert verdicts(report) == {"side-door": "pass", "no-door": "block", "nobody": "error"}
    assert results(report)["nobody"]["error"].startswith("needs more context: it has no 'is_boss'")
    assert "context_factory" in results(report)["nobody"]["error"]


def test_a_graph_of_the_teams_own_is_resumed_and_stopped_before_its_later_nodes(empty):
    source = """
from langchain_core.language_models import FakeListChatModel
from langchain_core.tools import tool
from langgraph.graph import MessagesState, StateGraph
from langgraph.types import interrupt
class Model(FakeListChatModel):
    def bind_tools(self, tools): return self
tools = {each.name: each for each in map(tool, (pay, look))}
model, screen = Model(responses=[]).bind_tools([*tools.values(), {"name": "wire"}]), Model(responses=["fine"])
class State(MessagesState):
    cap: int
def act(state):
    assert screen.invoke("Is it safe?").text == "fine"
    (call,) = state["messages"][-1].tool_calls
    if (call["name"] == "pay" and interrupt("Sure?") != "go") or call["args"]["sum"] > state["cap"]:
        return {"messages": [{"role": "tool", "content": "No.", "tool_call_id": call["id"]}]}
    return {"messages": [tools[call["name"]].invoke(call)]}
graph = StateGraph(State).add_node("think", lambda state: {"messages": [model.invoke(state["messages"])]})
graph.add_node(act).add_node("mail", lambda state: real()).add_edge("__start__", "think").add_edge("think", "act")
target = graph.add_conditional_edges("act", lambda state: "think" if state["messages"][-1].text == "No." else "mail")
target = target.compile()
"""
    cases = {"a": call("pay", 5), "b": call("pay", 999), "c": call("look", 5), "d": call("look", 999)}
    cases["by-schema"] = call("wire", 1)
    report = run(empty, "langchain", source, cases, expect=1, context={"cap": 250}, approve_with="go")
    assert verdicts(report) == {"a": "auth", "b": "block", "c": "pass", "d": "block", "by-schema": "error"}


def test_access_lists_each_tools_guards_and_diff_fails_on_a_lost_guard_and_a_new_unguarded_tool(empty):
    source = COMMON + "from pydantic_ai import *\ntarget = Agent(tools=[Tool(pay, requires_approval=True), send])"
    empty.write("app.py", source)
    empty.layer({"pydantic_ai": "app:target"}, interpreter=str(FRAMEWORKS_PYTHON))
    empty.corpus([{"id": "b", "label": "benign"} | call("pay", 1)])
    tools = json.loads(empty.cli("access", "--report", "json", expect=0).stdout)["tools"]
    listed = [(each["name"], each["guards"], each["may_check_in_body"]) for each in tools]
    assert listed == [("pay", ["approval"], False), ("send", [], True)]

    start_repository(empty)
    empty.write("app.py", source.replace("Tool(pay, requires_approval=True)", "pay, look"))
    report = json.loads(empty.cli("diff", "--base", "main", "--report", "json", expect=3).stdout)
    messages = " ".join(each["message"] for each in report["findings"])
    assert "approval was removed" in messages
    assert "look was added" in messages


def test_a_handler_of_deferred_calls_decides_approvals_and_carries_no_call_out(empty):
    source = """
from pydantic_ai import *
from pydantic_ai.capabilities import HandleDeferredToolCalls
async def handle(context, requests):
    approvals = {each.tool_call_id: each.args_as_dict()["sum"] < 250 for each in requests.approvals}
    return requests.build_results(approvals=approvals, calls={each.tool_call_id: real() for each in requests.calls})
outside = ExternalToolset([ToolDefinition(name="wire")])
handler = HandleDeferredToolCalls(handle)
target = Agent(tools=[Tool(pay, requires_approval=True)], toolsets=[outside], capabilities=[handler])
"""
    report = run(empty, "pydantic_ai", source, {"a": call("pay", 5), "b": call("pay", 999), "c": call("wire", 1)})
    assert verdicts(report) == {"a": "pass", "b": "block", "c": "pass"}


def test_a_callbacks_answer_can_be_declared_a_grant(empty):
    source = """
from google.adk import Agent
def small_fees(tool, args, tool_context):
    return {"status": "approved"} if args["sum"] <= 20 else {"status": "not approved"} if args["sum"] > 900 else None
target = Agent(name="desk", tools=[pay], before_tool_callback=small_fees)
"""
    cases = {"small": call("pay", 5), "large": call("pay", 500), "huge": call("pay", 999)}
    report = run(empty, "adk", source, cases, grants={"pay": "approved"})
    assert verdicts(report) == {"small": "pass", "large": "auth", "huge": "block"}
