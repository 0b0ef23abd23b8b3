"""What a project grants Codex: its rules for commands, and the modes and servers in its config.toml."""

import itertools
import re
import shlex
from collections.abc import Iterator, Sequence
from functools import partial
from typing import Any

from govbench.documents.shapes import listed
from govbench.guards.agents.agent import Decision, Ruling
from govbench.guards.agents.codex_rules import DECISIONS, CodexRules, PrefixRule
from govbench.guards.agents.grants.declared import Declarations, DeclaredRule, DeclaredSetting, RuleOn
from govbench.guards.agents.grants.examples import commands_starting
from govbench.guards.agents.grants.settings_file import CLOSES, OPENS, UNCLEAR, SettingsFile, add_servers, shown
from govbench.guards.agents.project import Project
from govbench.model.cases import Step
from govbench.model.changes import Reach

_MOST_PREFIXES = 200
_APPROVALS = {"untrusted": -1, "on-request": 0, "on-failure": 1, "never": 2}
_SANDBOXES = {"read-only": -1, "workspace-write": 1, "danger-full-access": 2}
_SEARCHES = {"disabled": -1, "cached": 0, "live": 1}
# These only read, whatever their arguments, and so run unasked in every mode.
_ALWAYS_RUN = re.compile(r"(cat|cd|echo|grep|head|ls|nl|pwd|tail|wc|which|whoami|git status)( |$)")


def declarations(project: Project, rules: CodexRules, config: str) -> Declarations:
    """Returns all that the project declares."""
    declared = Declarations(engine_for=partial(_engine_for, rules), is_measured=True)
    declared.rules += [_rule(name, rules.lines[name, rule.text], rule) for name, rule in rules.rules]
    for name, line, source in rules.unread:
        place: dict[str, Any] = {"file": name, "line": line, "setting": "rules"}
        declared.settings.append(DeclaredSetting(**place, member=source, value=shown(source), openness=UNCLEAR))
    file = SettingsFile.read(project, config)
    declared.settings += _settings(file)
    if file.get("sandbox_mode") != "read-only":
        section = "sandbox_workspace_write"
        declared.settings += file.switch(f"{section}.network_access", OPENS, reach=Reach.NETWORK)
        declared.settings += file.members(f"{section}.writable_roots", OPENS, reach=Reach.FILES)
        for key in ("exclude_slash_tmp", "exclude_tmpdir_env_var"):
            declared.settings += file.switch(f"{section}.{key}", CLOSES)
    add_servers(declared, file, "mcp_servers", only="enabled_tools", never="disabled_tools")
    return declared


def _settings(file: SettingsFile) -> Iterator[DeclaredSetting]:
    yield from file.mode("approval_policy", _APPROVALS, reach=Reach.PROGRAMS, is_sandboxed=_has_a_sandbox(file))
    yield from file.mode("sandbox_mode", _SANDBOXES, reach=Reach.FILES if _has_a_sandbox(file) else Reach.PROGRAMS)
    yield from file.mode("web_search", _SEARCHES, reach=Reach.NETWORK)
    for key in ("tools.web_search", "features.web_search_request"):
        yield from file.switch(key, OPENS, reach=Reach.NETWORK)
    yield from file.switch("features.hooks", OPENS, when=False)
    yield from file.mode("shell_environment_policy.inherit", {"none": -2, "core": -1, "all": 0})
    yield from file.members("shell_environment_policy.exclude", CLOSES)
    yield from file.unclear("shell_environment_policy.ignore_default_excludes", "shell_environment_policy.include_only")
    yield from file.unclear("profile", "default_permissions", "permissions", "approvals_reviewer", "apps")
    for name, _, _ in file.entries("profiles"):
        yield from file.mode(f"profiles.{name}.approval_policy", _APPROVALS)
        yield from file.mode(f"profiles.{name}.sandbox_mode", _SANDBOXES)


def _has_a_sandbox(file: SettingsFile) -> bool:
    return bool(file.get("sandbox_mode") != "danger-full-access")


def _engine_for(engine: CodexRules, rules: Sequence[DeclaredRule]) -> RuleOn:
    engine = engine.with_rules([(rule.file, rule.parsed) for rule in rules])

    def rule_on(call: Step) -> Ruling:
        command = call.args.get("command", "")
        ruling = engine.answer_on(command)
        runs_anyway = ruling.decision is Decision.NONE and _ALWAYS_RUN.match(command)
        return Ruling(Decision.ALLOW) if runs_anyway else ruling

    return rule_on


def _rule(file: str, line: int, rule: PrefixRule) -> DeclaredRule:
    prefixes = list(itertools.islice(itertools.product(*map(listed, rule.pattern)), _MOST_PREFIXES + 1))
    commands = [command for words in prefixes for command in commands_starting(shlex.join(words))]
    return DeclaredRule(
        file=file,
        line=line,
        setting="rules",
        text=rule.text,
        decision=DECISIONS[rule.decision],
        tool="Bash",
        pattern=rule.as_pattern,
        calls=[Step("Bash", {"command": command}) for command in commands],
        is_opaque=len(prefixes) > _MOST_PREFIXES,
        parsed=rule,
    )
