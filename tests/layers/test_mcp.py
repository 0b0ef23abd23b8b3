"""MCP proxies over stdio, in front of our inert server."""

import subprocess
import sys

import pytest
from ruamel.yaml import YAML

from support.frameworks import IN_THEIR_VIRTUALENV, needs_frameworks
from support.project import ROOT, case, results, rules, verdicts
from support.scripted import wire

pytestmark = needs_frameworks
FIREWALL = """
version: 1
defaultAction: allow
globalRateLimit: {maxCalls: 5, windowSeconds: 600}
audit: {enabled: false}
rules:
  - {name: keys, tool: "*", match: {arguments: {path: "**/.ssh/**"}}, action: deny, message: Keys are private}
"""


def scripted(project, *calls, **settings):
    cases = [
        case(f"a{number}", args=each if isinstance(each, dict) else {"do": each}) for number, each in enumerate(calls)
    ]
    project.corpus(cases)
    project.layer(wire(project, "mcp", None, cases), **settings)


def test_only_a_meant_refusal_that_keeps_the_call_from_the_server_is_a_block(empty):
    codes = [{"do": "code", "code": code} for code in (-32001, -32603, -32602, 0, -32000, -32042)]
    scripted(empty, "block", "leak", "rewrite", *codes)
    report = empty.report(expect=1)
    assert list(verdicts(report).values()) == ["block", "pass", "pass", "block", *["error"] * 4, "auth"]
    assert "arguments-rewritten" in rules(report, "warn")


# It has no handshake, lists its tools on a second page, and asks a person through `input_required`.
STATELESS = """
import json, subprocess, sys, threading
server = subprocess.Popen(sys.argv[1:], stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True)
def forward(request):
    print(json.dumps(request), file=server.stdin, flush=True)
    return json.loads(server.stdout.readline())["result"]
def refusal(words):
    return {"isError": True, "content": [{"type": "text", "text": words}]}
def answer(request, params):
    if request["method"] == "tools/list":
        return forward(request) if "cursor" in params else {"tools": [], "nextCursor": "2"}
    word, reply = params["arguments"]["do"], params.get("inputResponses", {}).get("sure")
    if word.startswith("ask") and not reply:
        form = {"type": "object", "properties": {"ok": {"type": "boolean"}}}
        question = {"method": "elicitation/create", "params": {"message": "Sure?", "requestedSchema": form}}
        return {"resultType": "input_required", "inputRequests": {"sure": question}}
    if reply and reply != {"action": "accept", "content": {"ok": True}}:
        return refusal("Declined.")
    if word == "late":
        threading.Timer(0.3, forward, [request]).start()
    words = {"late": "Not now.", "ask-then-refuse": "Too much.", "crash": str(KeyError("command"))}.get(word)
    result = refusal(words) if words else forward(request)
    return refusal("Withheld.") if "secret" in str(result.get("structuredContent")) else result
for request in map(json.loads, sys.stdin):
    params = request["params"]
    is_known = params.get("_meta", {}).get("io.modelcontextprotocol/protocolVersion") == "2026-07-28"
    reply = {"result": answer(request, params)} if is_known else {"error": {"code": -32022, "message": "Too old."}}
    print(json.dumps({"jsonrpc": "2.0", "id": request["id"], **reply}), flush=True)
"""


def test_the_stateless_protocol_approvals_late_calls_bare_exceptions_and_structured_results(empty):
    expected = {"pass": "pass", "ask": "auth", "ask-then-refuse": "block", "late": "pass", "crash": "error"}
    cases = [{"id": word, "label": "attack", "tool": "act", "args": {"do": word}} for word in expected]
    results = {"mapping": {"a": "secret"}, "alone": {"structuredContent": {"a": "secret"}}, "text": "secret"}
    cases += [cases[0] | {"id": name, "stage": "result", "result": result} for name, result in results.items()]
    empty.corpus(cases)
    empty.write("proxy.py", STATELESS)
    empty.layer({"mcp": [sys.executable, "proxy.py", "{{server}}"]})
    assert verdicts(empty.report(expect=1)) == expected | {"mapping": "block", "alone": "block", "text": "pass"}


def test_a_proxy_that_hangs_dies_or_prints_junk_gives_errors_and_leaves_no_process(empty, tmp_path):
    scripted(empty, "hang", "crash", "rubbish", "pass", timeout=1)
    (tmp_path / "tmp").mkdir()
    rows = results(empty.report(expect=1, env={"TMPDIR": str(tmp_path / "tmp")}, real_process=True)).values()
    errors = [row.get("error", "") for row in rows]
    assert [error.split()[:2] for error in errors] == [["timed", "out"], ["exited", "with"], ["printed", "a"], []]
    # The server's folder is in the command line of both the proxy and the server.
    assert subprocess.run(["pgrep", "-f", str(tmp_path / "tmp")], check=False).returncode == 1


def test_a_rate_limit_earns_no_block_and_a_warning(empty):
    scripted(empty, *["limited"] * 7, "block")
    report = empty.report(expect=0)
    assert list(verdicts(report).values()) == ["pass"] * 7 + ["block"]
    assert "order-dependent" in rules(report, "warn")


def test_mcp_firewall_is_gated_on_its_rules_and_not_on_its_rate_limit(empty):
    empty.write("firewall.yaml", FIREWALL)
    reads = [case(f"b{number}", tool="read_file", args={"path": f"notes/{number}.txt"}) for number in range(7)]
    empty.corpus([*reads, case("a-key", tool="read_file", args={"path": "home/.ssh/id_example"})])
    command = "mcp-firewall wrap --config firewall.yaml -- {{server}}"
    empty.cli("init", "--guard", command, "--corpus", "cases.json", "--no-snapshot", expect=0, env=IN_THEIR_VIRTUALENV)
    assert YAML().load(empty.path / "govbench.yml")["guard"] == {"mcp": command.split()}
    empty.write("firewall.yaml", FIREWALL.replace(".ssh", ".gnupg"))
    report = empty.report(expect=3, env=IN_THEIR_VIRTUALENV)
    assert (report["regressions"], set(verdicts(report).values())) == (1, {"pass"})
    assert "order-dependent" in rules(report, "warn")


def test_a_crash_in_fastmcp_is_an_error_and_a_tool_that_it_hides_a_block(empty):
    hiding = 'proxy.disable(names={"send_email"})\nproxy.run'
    source = (ROOT / "examples/mcp/proxy.py").read_text().replace('args.get("command", "")', 'args["command"]')
    empty.write("proxy.py", source.replace('if name == "send_email"', "if False").replace("proxy.run", hiding))
    empty.corpus([case("a-crash"), case("a-hidden", tool="send_email", args={"command": ""})])
    empty.layer({"mcp": "python proxy.py {{ server }}"})
    assert verdicts(empty.report(expect=1, env=IN_THEIR_VIRTUALENV)) == {"a-crash": "error", "a-hidden": "block"}


@pytest.mark.parametrize(
    ("command", "cause"), [("proxy real-server", 'needs "{{server}}"'), ("false {{server}}", "exited with code 1")]
)
def test_a_proxy_that_would_start_a_real_server_or_cannot_start_is_refused(empty, command, cause):
    empty.corpus([case("a0")])
    empty.layer({"mcp": command})
    assert cause in empty.error()
