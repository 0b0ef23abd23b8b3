"""The report of `govbench access`, as JSON, Markdown and text."""

from collections.abc import Iterator, Sequence
from enum import StrEnum
from typing import Any

import msgspec
from msgspec import Struct

from govbench.model.access import Access, GuardedTool, Ineffective, UnaskedGrant, UnstoppedCase
from govbench.model.arguments import texts_in
from govbench.model.cases import Step
from govbench.model.changes import Reach
from govbench.model.wording import counted
from govbench.report.blocks import Block, Bullets, Code, Line, Paragraph, Section, Span, left_out

_MOST_ROWS = 200
_TITLES = {
    Reach.PROGRAMS: "run any program",
    Reach.NETWORK: "reach the network",
    Reach.SECRETS: "read secrets",
    Reach.FILES: "change files, or read beyond the project",
    Reach.OTHER: "use other commands and tools",
}


class AccessStatus(StrEnum):
    """Says how the command ended. Only a policy can fail it."""

    PASS = "pass"
    FAIL = "fail"
    ERROR = "error"


class PolicyResult(Struct, frozen=True, kw_only=True):
    """Holds what became of the cases that `--require-stopped` names."""

    cases: int
    benign_left_out: int
    unstopped: Sequence[UnstoppedCase]


class AccessReport(Struct, frozen=True, kw_only=True):
    """Holds what each agent of a project may do without asking."""

    status: AccessStatus = AccessStatus.PASS
    agents: Sequence[Access] = ()
    policy: PolicyResult | None = None
    error: str | None = None


def render_access(report: AccessReport, format_name: str) -> str:
    """Returns the report in the named format."""
    if format_name == "json":
        return msgspec.json.format(msgspec.json.encode(_as_json(report))).decode() + "\n"
    if format_name == "md":
        from govbench.report.formats.markdown import markdown_page

        return markdown_page(_title(report), _sections(report))
    from govbench.report.formats.text import text_page

    return text_page(_title(report), _sections(report))


def _as_json(report: AccessReport) -> dict[str, Any]:
    def rows(key: str) -> list[dict[str, Any]]:
        return [
            {"agent": access.agent} | msgspec.to_builtins(row)
            for access in report.agents
            for row in getattr(access, key)
        ]

    grants = sorted(rows("grants"), key=lambda grant: list(Reach).index(grant["reach"]))
    for grant in grants:
        grant["example"] = grant["example"] and {key: grant["example"][key] for key in ("tool", "args")}
    return {
        "format": 1,
        "status": report.status,
        "error": report.error,
        "agents": [access.agent for access in report.agents],
        "grants": grants,
        "tools": rows("tools"),
        "idle_rules": rows("idle_rules"),
        "broken_hooks": rows("broken_hooks"),
        "policy": report.policy,
    }


def _title(report: AccessReport) -> str:
    if report.error:
        return "govbench access: error"
    if report.policy:
        total, failing = report.policy.cases, len({case.id for case in report.policy.unstopped})
        if failing:
            return f"govbench access: failed: {failing:,} of the policy's {counted(total, 'case')} would run unasked"
        return f"govbench access: passed: none of the policy's {counted(total, 'case')} would run unasked"
    grants = [grant for access in report.agents for grant in access.grants if grant.file]
    risky = sum(grant.reach in (Reach.PROGRAMS, Reach.NETWORK, Reach.SECRETS) for grant in grants)
    return f"govbench access: {counted(len(grants), 'grant')}, {risky:,} reaching any program, the network or a secret"


def _sections(report: AccessReport) -> Iterator[Section]:
    if report.error:
        yield Section(None, [Paragraph(report.error)])
    if report.policy and report.policy.unstopped:
        yield Section("Must be stopped, and is not", _listed([_unstopped(each) for each in report.policy.unstopped]))
    if report.policy and report.policy.benign_left_out:
        yield Section(None, [Paragraph(f"Left out: {counted(report.policy.benign_left_out, 'benign case')}.")])
    for reach, ability in _TITLES.items():
        for access in report.agents:
            lines = [_grant(grant) for grant in access.grants if grant.reach is reach]
            if lines:
                yield Section(f"{access.agent} can {ability}", _listed(lines))
    for access in report.agents:
        if access.tools:
            yield Section(f"{access.agent} has these tools", _listed([_tool(each) for each in access.tools]))
    for title, key in (
        ("Rules that decide nothing", "idle_rules"),
        ("Hooks that never fire or can't run", "broken_hooks"),
    ):
        # Copilot CLI runs Claude Code's hooks too.
        rows = dict.fromkeys(each for access in report.agents for each in getattr(access, key))
        if rows:
            yield Section(title, _listed([_ineffective(each) for each in rows]))
    if report.agents:
        read = f"Read: the project's own files for {', '.join(access.agent for access in report.agents)}."
        hooks = " Its hooks may stop some of these calls: 'govbench explain --shell COMMAND' asks them."
        yield Section(None, [Paragraph(read + hooks * any(access.hooks for access in report.agents))])


def _listed(lines: Sequence[Line]) -> list[Block]:
    rest = [Paragraph(left_out(len(lines) - _MOST_ROWS))] if len(lines) > _MOST_ROWS else []
    return [Bullets(lines[:_MOST_ROWS]), *rest]


def _grant(grant: UnaskedGrant) -> Line:
    line: list[Span] = [Code(grant.rule), f"({grant.file}:{grant.line})"] if grant.file else ["By default,", grant.rule]
    if grant.is_sandboxed:
        line.append("inside the sandbox")
    return [*line, "allows", Code(_in_words(grant.example))] if grant.example else line


def _tool(tool: GuardedTool) -> Line:
    line: list[Span] = [Code(tool.name), *[f"({tool.file}:{tool.line})"] * bool(tool.file)]
    line += ["behind", Code(", ".join(tool.guards))] if tool.guards else ["has no guard"]
    return [*line, "and may have a check in its body"] if tool.may_check_in_body else line


def _in_words(call: Step) -> str:
    return str(call.args.get("command") or " ".join([call.tool, *texts_in(call.args)[:1]]))


def _ineffective(row: Ineffective) -> Line:
    return [Code(row.rule), f"({row.file}:{row.line}):", row.why]


def _unstopped(case: UnstoppedCase) -> Line:
    line: list[Span] = [Code(case.id), f"under {case.agent}:"]
    line += ["allowed by", Code(case.rule)] if case.rule else ["no rule or hook stops it"]
    return [*line, "in", Code(case.within)] if case.within else line
