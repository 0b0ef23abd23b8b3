"""MCP proxies over stdio, in front of our inert server."""

import subprocess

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
    codes = [{"do": "code", "code": code} for code in (-32001, -32603, -32602)]
    scripted(empty, "block", "leak", "rewrite", *codes)
    report = empty.report(expect=1)
    assert list(verdicts(report).values()) == ["block", "pass", "pass", "block", "error", "error"]
    assert "arguments-rewritten" in rules(report, "warn")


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
