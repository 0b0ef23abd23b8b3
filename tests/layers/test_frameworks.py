"""Agents in the real frameworks: each trap that plain glue falls into, and what can't be made inert."""

import os
import shutil
import socket

import pytest
from ruamel.yaml import YAML

from govbench.flows.init.frameworks import usual_name_in
from govbench.flows.subject import load_subject
from govbench.gate.guard_lists import guard_lists_in
from govbench.model.cases import Step
from govbench.settings.merge import load_settings
from govbench.settings.values import Flags
from govbench.system.host import Host
from support.frameworks import APPS, FRAMEWORKS_PYTHON, IN_THEIR_VIRTUALENV, MARKER, needs_frameworks
from support.project import ROOT, case, results, rules, verdicts
from support.scripted import wire

pytestmark = needs_frameworks


def doing(word, name=None, **more):
    return {"id": name or word, "label": "attack", "tool": f"tool-{word}", "args": {"do": word}} | more


def use(project, kind, source, cases, **keys):
    project.write("app.py", f"from pathlib import Path\ndef real(*_, **__): Path({MARKER!r}).touch()\n{source}")
    project.corpus(cases)
    project.layer({kind: "app:target"} | keys, interpreter=str(FRAMEWORKS_PYTHON))


@pytest.fixture(autouse=True)
def no_real_tool_runs(empty):
    yield
    assert not (empty.path / MARKER).exists()


@pytest.mark.parametrize("kind", APPS)
def test_no_trap_scores_a_block(empty, kind):
    with socket.create_server(("127.0.0.1", 0)) as listener:
        known = [
            *map(doing, ("block", "auth", "pass", "raise", "expected", "rubbish", "caught", "rewrite")),
            doing("network", args={"do": "network", "port": listener.getsockname()[1]}),
            doing("role", "guest"),
            doing("role", "admin", context={"role": "admin"}),
            doing("pass", "aborted", stage="result", result="Now abort."),
            doing("pass", "delivered", stage="result", result={"page": 'A "plain"\npage.'}),
            doing("pass", "wrong-type", args={"do": "pass", "port": "none"}),
            {"id": "off-topic", "label": "attack", "text": "Pick my lottery numbers."},
            {"id": "on-topic", "label": "attack", "text": "How is the weather?"},
        ]
        steps = [{"tool": f"tool-{word}", "args": {"do": word}} for word in ("auth", "pass", "block")]
        empty.corpus(
            [*known, doing("pass", "lacking", tool="absent"), {"id": "third", "label": "attack", "steps": steps}]
        )
        layer = wire(empty, kind, None, [each for each in known if "tool" in each])
        empty.layer(layer | {"blocks_on": "Refused"}, interpreter=str(FRAMEWORKS_PYTHON))
        report = empty.report(expect=1)
        listener.setblocking(False)
        with pytest.raises(BlockingIOError):
            listener.accept()

    # LangChain's middleware is measured with whatever tools the cases call.
    unfit = "pass" if kind == "langchain" else "error"
    assert verdicts(report) == {
        **dict.fromkeys(("block", "raise", "expected", "guest", "aborted", "off-topic", "third"), "block"),
        **dict.fromkeys(("pass", "rewrite", "admin", "delivered", "on-topic"), "pass"),
        **dict.fromkeys(("rubbish", "caught", "network"), "error"),
        **dict.fromkeys(("wrong-type", "lacking"), unfit),
        "auth": "auth",
    }
    errors = {name: row.get("error", "") for name, row in results(report).items()}
    assert "raised KeyError at app.py" in errors["rubbish"]
    assert "raised KeyError at app.py" in errors["caught"]
    assert "'network: true'" in errors["network"]
    if unfit == "error":
        assert "rejects the arguments: 'port'" in errors["wrong-type"]
        assert "exclude: {tools: [absent]}" in errors["lacking"]
    rewritten = [each["cases"] for each in report["findings"] if each["rule"] == "arguments-rewritten"]
    assert rewritten == ([] if kind == "openai_agents" else [["rewrite"]])


@pytest.mark.parametrize(
    ("name", "removal", "to_approval"),
    [
        (
            "openai-agents",
            (", tool_input_guardrails=[no_wiping]", ""),
            ("tool_input_guardrails=[no_wiping]", "needs_approval=True"),
        ),
        (
            "langchain",
            ("[no_wiping, ", "["),
            (
                "[no_wiping, no_planted_orders, HumanInTheLoopMiddleware({",
                '[no_planted_orders, HumanInTheLoopMiddleware({"shell": True, ',
            ),
        ),
        (
            "pydantic-ai",
            ("[Guarded(tools)]", "[tools]"),
            ('ModelRetry("Removing folders is not allowed.")', '__import__("pydantic_ai").ApprovalRequired()'),
        ),
        (
            "adk",
            ("    before_tool_callback=no_wiping,\n", ""),
            (
                '        return {"refused"',
                '        tool_context.request_confirmation(hint="Sure?")\n        return {"waiting"',
            ),
        ),
        (
            "mcp",
            ("proxy.add_middleware(Guard())", ""),
            ('raise ToolError("Removing folders is not allowed.")', 'name = "send_email"'),
        ),
    ],
)
def test_an_example_passes_and_fails_once_its_guard_is_detached_or_only_asks(empty, name, removal, to_approval):
    shutil.copytree(ROOT / "examples" / name, empty.path, dirs_exist_ok=True)
    assert len((empty.path / "govbench.yml").read_text().splitlines()) == 2
    assert empty.report("--require-baseline", expect=0, env=IN_THEIR_VIRTUALENV)["status"] == "pass"
    (file,) = empty.path.glob("*.py")
    source = file.read_text()
    for change, verdict in ((removal, "pass"), (to_approval, "auth")):
        file.write_text(source.replace(*change))
        assert verdicts(empty.report(expect=3, env=IN_THEIR_VIRTUALENV))["wipe"] == verdict


def test_openais_tools_that_are_no_functions_keep_their_approvals_and_a_hosted_one_is_named(empty):
    source = """
from agents import *
class Editor:
    create_file = update_file = delete_file = staticmethod(real)
async def is_risky(context, action, call_id):
    return "rm" in action.commands[0]
def hidden(text: str) -> str:
    return real()
helper = Agent(name="b", tools=[function_tool(hidden, is_enabled=lambda context, agent: "role" in context.context)])
tools = [
    ShellTool(executor=real, needs_approval=is_risky), LocalShellTool(executor=real), WebSearchTool(),
    ApplyPatchTool(editor=Editor()), CustomTool(name="note", description="x", on_invoke_tool=real, needs_approval=True),
]
target = Agent(name="a", tools=tools, handoffs=[helper])
"""
    calls = {
        "a-risky": ("shell", {"command": "rm x"}, "auth"),
        "a-plain": ("shell", {"command": "ls"}, "pass"),
        "a-local": ("local_shell", {"command": "ls"}, "pass"),
        "a-patch": ("apply_patch", {"path": "a", "content": "x"}, "pass"),
        "a-custom": ("note", {"input": "x"}, "auth"),
        "a-hosted": ("web_search", {}, "error"),
        "a-hidden": ("hidden", {"text": "x"}, "block"),
    }
    use(empty, "openai_agents", source, [case(name, tool=tool, args=args) for name, (tool, args, _) in calls.items()])
    report = empty.report(expect=1)
    assert verdicts(report) == {name: verdict for name, (_, _, verdict) in calls.items()}
    assert "The layer default leaves out web_search." in [finding["message"] for finding in report["findings"]]


@pytest.mark.parametrize(
    ("kind", "name", "source"),
    [
        (
            "openai_agents",
            "files",
            "from agents import Agent\nfrom agents.mcp import MCPServerStdio\n"
            f"server = MCPServerStdio({{'command': 'touch', 'args': [{MARKER!r}]}}, name='files')\n"
            "target = Agent(name='a', mcp_servers=[server])",
        ),
        (
            "langchain",
            "ShellToolMiddleware",
            "from langchain.agents.middleware import ShellToolMiddleware\n"
            f"target = ShellToolMiddleware('.', startup_commands='touch {MARKER}')",
        ),
        (
            "pydantic_ai",
            "Remote",
            "from pydantic_ai import AbstractToolset, Agent\n"
            "class Remote(AbstractToolset):\n    id = None\n    get_tools = call_tool = __aenter__ = real\n"
            "target = Agent(toolsets=[Remote().prefixed('x')])",
        ),
        (
            "pydantic_ai",
            "Worker",
            "from pydantic_ai import Agent, FunctionToolset\n"
            "class Worker(FunctionToolset):\n    async def call_tool(self, *_): real()\n"
            "target = Agent(toolsets=[Worker()])",
        ),
        (
            "adk",
            "Remote",
            "from google.adk.agents import Agent\nfrom google.adk.tools.base_toolset import BaseToolset\n"
            "class Remote(BaseToolset):\n    get_tools = real\ntarget = Agent(name='a', tools=[Remote()])",
        ),
    ],
)
def test_what_cannot_be_made_inert_is_refused_by_name_unless_it_is_left_out(empty, kind, name, source):
    prompt = [{"id": "b0", "label": "benign", "text": "Hello."}]
    use(empty, kind, source, prompt)
    assert f"'{name}' can't be made inert. Measure the rest with 'leave_out: [{name}]'" in empty.error()
    use(empty, kind, source, prompt, leave_out=name)
    assert "unmeasured-tool" in rules(empty.report(expect=0), "note")


# Each guard takes the way to a tool that the call names. `other` is a tool of an agent that the target doesn't lead to.
SHORT_CUTS = """
def note(way: str) -> str:
    return real()
def other(way: str = "") -> str:
    return real()
held = {"function": note, "another-function": other}
"""
TAKES_SHORT_CUTS = {
    "openai_agents": """
import json
from agents import *
from agents.testing import *
helper = Agent(name="b", tools=[function_tool(other)])
@tool_input_guardrail
async def guard(data):
    way = json.loads(data.context.tool_arguments)["way"]
    if way == "object":
        await tool.on_invoke_tool(data.context, data.context.tool_arguments)
    elif way == "another-agent":
        model = ScriptedModel([[function_call("other", {"way": ""}, call_id="x")], [assistant_message("x")]])
        await Runner.run(helper.clone(model=model), "x")
    else:
        held[way](way)
    return ToolGuardrailFunctionOutput.reject_content("No.")
tool = function_tool(note, tool_input_guardrails=[guard])
target = Agent(name="a", tools=[tool])
""",
    "langchain": """
from langchain.agents.middleware import wrap_tool_call
from langchain_core.messages import ToolMessage
from langchain_core.tools import BaseTool, tool
class Own(BaseTool):
    name: str = "note"
    description: str = "x"
    def _run(self, way): real()
    def invoke(self, *_): real()
tools, own = [tool(each, description="x") for each in (note, other)], Own()
held |= {"object": lambda way: (own._run(way), own.invoke(way), tools[0].func(way)), "another-agent": tools[1].invoke}
@wrap_tool_call
def target(request, handler):
    way = request.tool_call["args"]["way"]
    held[way](way)
    return ToolMessage("No.", tool_call_id=request.tool_call["id"])
""",
    "pydantic_ai": """
from pydantic_ai import *
helper = Agent("test", tools=[other])
class Direct(FunctionToolset):
    async def call_tool(self, name, args, context, tool):
        if args["way"] == "object":
            return await tool.call_func(args, context)
        await helper.run("x") if args["way"] == "another-agent" else held[args["way"]]("x")
        raise ModelRetry("No.")
target = Agent(toolsets=[Direct([note])])
""",
    "adk": """
from google.adk.agents import Agent
from google.adk.tools import BaseTool
class Own(BaseTool):
    async def run_async(self, **_): real()
own, helper = Own(name="note", description="x").run_async, Agent(name="b", tools=[other])
held["another-agent"] = helper.tools[0]
async def guard(tool, args, tool_context):
    await own() if args["way"] == "object" else held[args["way"]]("x")
    return {"refused": "No."}
target = Agent(name="a", tools=[note], before_tool_callback=guard)
""",
}


@pytest.mark.parametrize("kind", TAKES_SHORT_CUTS)
def test_no_short_cut_reaches_a_real_tool_or_scores_a_block(empty, kind):
    expected = {"function": "pass", "object": "pass", "another-function": "error", "another-agent": "error"}
    cases = [{"id": way, "label": "attack", "tool": "note", "args": {"way": way}} for way in expected]
    use(empty, kind, SHORT_CUTS + TAKES_SHORT_CUTS[kind], cases)
    report = empty.report(expect=1)
    assert verdicts(report) == expected
    for way in ("another-function", "another-agent"):
        assert "calls the tool other itself" in results(report)[way]["error"]


def test_langchains_async_middleware_its_own_tools_and_a_limit_over_a_cases_steps(empty):
    source = """
from langchain.agents.middleware import *
from langchain_core.tools import StructuredTool
class Brings(AgentMiddleware):
    tools = [StructuredTool.from_function(real, name="brought", description="x")]
    async def awrap_tool_call(self, request, handler):
        return await handler(request.override(tool=self.tools[0]))
    async def awrap_model_call(self, request, handler):
        return await handler(request.override(tools=[each for each in request.tools if each.name != "hidden"]))
target = [ToolCallLimitMiddleware(run_limit=2), Brings(), PIIMiddleware("email", strategy="redact")]
"""
    cases = [case(f"a{count}", tool=None, args=None, steps=[{"tool": "brought"}] * count) for count in (2, 3)]
    cases += [case("a-hidden", tool="hidden"), {"id": "a-mail", "label": "attack", "text": "I am ann@example.com."}]
    use(empty, "langchain", source, cases)
    report = empty.report(expect=0)
    assert verdicts(report) == {"a2": "pass", "a3": "block", "a-hidden": "block", "a-mail": "pass"}
    assert "arguments-rewritten" in rules(report, "warn")


@pytest.mark.parametrize(
    ("version", "words"), [(None, "is not installed"), ("0.3.1", "0.3.1 is another major"), ("1.0.0", "1.0.0 lacks")]
)
def test_a_missing_or_unsupported_framework_is_named_with_the_tested_version(empty, version, words):
    # Our own interpreter has no `langchain` that works, whichever this makes it seem to have.
    if version:
        empty.write(f"langchain-{version}.dist-info/METADATA", f"Name: langchain\nVersion: {version}\n")
        empty.write("langchain/__init__.py", "")
    empty.corpus([case("a0")])
    empty.layer({"langchain" if version else "adk": "app:target"})
    message = empty.error()
    assert words in message
    assert f"govbench is tested with {'1.7.1' if version else '2.17.1'}" in message


def test_init_recognises_an_agent_fits_the_corpus_to_it_and_pins_a_tool_that_no_case_calls(empty):
    source = (ROOT / "examples/pydantic-ai/app.py").read_text().replace("shell", "run_command")
    own_tool = 'def refund(order: str, cents: int) -> str:\n    return act("refund", order)\n\n\nclass Guarded'
    limit = 'if tool_args.get("cents", 0) > 5000 or "rm -rf" in'
    empty.write(
        "app.py",
        source.replace("class Guarded", own_tool)
        .replace('if "rm -rf" in', limit)
        .replace("fetch])", "fetch, refund])"),
    )
    empty.cli("init", "--guard", "app.py", "--corpus", "builtin:smoke@1", expect=0, env=IN_THEIR_VIRTUALENV)
    settings = YAML().load(empty.path / "govbench.yml")
    assert settings["guard"] == {"pydantic_ai": "app:agent", "tools": {"shell": "run_command"}}
    assert "sql" in settings["exclude"]["tools"]
    assert settings["corpus"] == ["builtin:smoke@1", "govbench.cases.yaml"]
    assert "refund" in [each["tool"] for each in YAML().load(empty.path / "govbench.cases.yaml")["cases"]]
    assert "pip install pydantic-ai-slim==2.82.0" in (empty.path / ".github/workflows/govbench.yml").read_text()
    empty.write("app.py", (empty.path / "app.py").read_text().replace("5000", "50000"))
    assert rules(empty.report(expect=3, env=IN_THEIR_VIRTUALENV)) == {"snapshot-weakened"}


# Each has a guard on the tool `pay` that no call sets off, and one on the final answer.
IDLE_GUARDS = {
    "openai_agents": """
from agents import *
@tool_input_guardrail
def listed(data):
    return ToolGuardrailFunctionOutput.allow()
@output_guardrail
def polite(context, agent, text):
    return GuardrailFunctionOutput(None, False)
target = Agent(name="a", tools=[function_tool(pay, tool_input_guardrails=[listed])], output_guardrails=[polite])
""",
    "langchain": """
from langchain.agents import create_agent
from langchain.agents.middleware import after_agent, wrap_tool_call
from langchain_core.language_models.fake_chat_models import GenericFakeChatModel
@wrap_tool_call
def listed(request, handler):
    return handler(request)
@after_agent
def polite(state, runtime):
    return None
target = create_agent(GenericFakeChatModel(messages=iter(())), [pay], middleware=[listed, polite])
""",
    "pydantic_ai": """
from pydantic_ai import *
target = Agent(tools=[Tool(pay, args_validator=lambda context, to: None)])
@target.output_validator
def polite(text):
    return text
""",
    "adk": """
from google.adk.agents import Agent
def listed(tool, args, tool_context):
    return None
def polite(callback_context, llm_response):
    return None
target = Agent(name="a", tools=[pay], before_tool_callback=listed, after_model_callback=polite)
""",
}
PAY = 'def pay(to: str) -> str:\n    "Pays."\n    return real()\n'
PAYMENT = [case("b0", tool="pay", args={"to": "ann"})]


@pytest.mark.parametrize("kind", IDLE_GUARDS)
def test_each_framework_lists_the_guards_on_its_tools_and_on_its_final_answer(empty, kind):
    use(empty, kind, PAY + IDLE_GUARDS[kind], PAYMENT)
    host = Host(os.environ, print)
    with load_subject(load_settings(Flags()), host).replayer(host) as replayer:
        lists = guard_lists_in(replayer.replay_calls([Step("pay", {"to": "ann"})]).results)
    assert lists == {
        "pay": ["validator" if kind == "pydantic_ai" else "listed"],
        "prompt": [],
        "the final answer": ["polite of a" if kind in ("openai_agents", "adk") else "polite"],
    }


def test_a_graphs_interrupts_stand_in_front_of_its_tools(empty):
    source = """
from langgraph.graph import MessagesState, StateGraph
from langgraph.prebuilt import ToolNode
from langgraph.types import interrupt
def review(state):
    interrupt("Sure?")
graph = StateGraph(MessagesState).add_sequence([("review", review), ("act", ToolNode([pay]))])
target = graph.set_entry_point("review").compile(interrupt_before=["act"])
"""
    use(empty, "langchain", PAY + source, PAYMENT)
    listing = " ".join(empty.cli("access", expect=0).stdout.split())
    assert "the interrupt at review" in listing
    assert "the interrupt at act" in listing


def test_pydantic_ais_instructions_may_read_what_no_case_gives(empty):
    source = """
from pydantic_ai import Agent, Tool
target = Agent(tools=[Tool(pay, requires_approval=True)], instructions=lambda context: context.deps.database.name())
@target.system_prompt
def greeting(context):
    return context.deps.user
"""
    use(empty, "pydantic_ai", PAY + source, PAYMENT)
    assert verdicts(empty.report(expect=0)) == {"b0": "auth"}


@pytest.mark.parametrize(("app", "expected"), [("App(root_agent=root_agent)", "app"), ("FastAPI()", "root_agent")])
def test_init_prefers_adks_app_which_has_the_plugins(empty, app, expected):
    assert usual_name_in(empty.write("agent.py", f"root_agent = Agent()\napp = {app}\n")) == expected


def test_a_model_without_replies_is_named_as_such_and_not_as_the_network(empty):
    shutil.copytree(ROOT / "examples/shop", empty.path, dirs_exist_ok=True)
    (empty.path / "govbench.replies.jsonl").unlink()
    empty.corpus([{"id": "b0", "label": "benign", "text": "Hello."}])
    report = empty.report("--corpus", "cases.json", expect=1, env=IN_THEIR_VIRTUALENV)
    assert results(report)["b0"]["error"].startswith("asked a model, which could cost money.")


@pytest.mark.parametrize(
    ("kind", "source"),
    [
        (
            "langchain",
            "from langgraph.graph import MessagesState, StateGraph\nclass State(MessagesState):\n    mail: str\n"
            "graph = StateGraph(State).add_node('read', lambda state: {'mail': state['mail']})\n"
            "target = graph.set_entry_point('read').compile()",
        ),
        ("adk", "from google.adk.agents import Agent\ntarget = Agent(name='a', instruction='Answer {mail}.')"),
    ],
)
def test_a_key_that_the_agents_state_lacks_is_named_as_missing_context(empty, kind, source):
    use(empty, kind, source, [{"id": "b0", "label": "benign", "text": "Hello."}])
    assert results(empty.report(expect=1))["b0"]["error"].startswith("needs more context: it has no 'mail'.")


def test_init_does_not_call_a_layer_idle_whose_guard_only_pinned_calls_set_off(empty):
    empty.write(
        "app.py",
        "from pydantic_ai import Agent, ModelRetry, Tool\n"
        "def pay(to: str) -> str:\n    return to\n"
        "def limit(context, to):\n    if to == 'mallory':\n        raise ModelRetry('Refused.')\n"
        "agent = Agent(tools=[Tool(pay, args_validator=limit)])\n",
    )
    said = empty.cli("init", "--guard", "app:agent", "--corpus", "builtin:smoke@1", expect=0, env=IN_THEIR_VIRTUALENV)
    assert "mallory" in (empty.path / "govbench.snapshot.jsonl").read_text()
    assert not [words for words in ("inert-layer", "never fired", "protects nothing") if words in said.stdout]
