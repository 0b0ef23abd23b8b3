"""What a project grants Cursor, as its documentation has it: the rules in cli.json, its allowlists and its servers."""

import re
from collections.abc import Sequence
from fnmatch import fnmatchcase
from urllib.parse import urlsplit

from govbench.documents.shapes import listed
from govbench.guards.agents.agent import Decision, Ruling, strongest
from govbench.guards.agents.grants.declared import Declarations, DeclaredRule, RuleOn
from govbench.guards.agents.grants.examples import FILLER, addresses_on, commands_fitting, paths_fitting
from govbench.guards.agents.grants.settings_file import OPENS, SettingsFile, add_servers, shown
from govbench.guards.agents.project import Project
from govbench.guards.agents.rule_index import RuleIndex
from govbench.model.cases import Step

_FILES = [f".cursor/{name}.json" for name in ("cli", "permissions", "mcp", "sandbox")]
_RULE = re.compile(r"(\w+)\((.+)\)", re.DOTALL)
_ARGUMENTS = {"Shell": "command", "Read": "file_path", "Write": "file_path", "WebFetch": "url", "Mcp": "tool"}


def declarations(project: Project) -> Declarations:
    """Returns all that the project declares."""
    declared = Declarations(engine_for=_engine_for)
    permissions, allowlists, servers, sandbox = (SettingsFile.read(project, name, comments=True) for name in _FILES)
    for key, decision in (("permissions.deny", Decision.DENY), ("permissions.allow", Decision.ALLOW)):
        texts = permissions.with_lines(key, listed(permissions.get(key)))
        declared.rules += [_rule(line, key, text, decision) for text, line in texts]
    declared.settings += [*allowlists.members("terminalAllowlist", OPENS), *allowlists.members("mcpAllowlist", OPENS)]
    declared.settings += [*allowlists.unclear("autoRun"), *permissions.unclear("approvalMode", "sandbox")]
    declared.settings += sandbox.unclear(*sandbox.value if isinstance(sandbox.value, dict) else ())
    add_servers(declared, servers, "mcpServers")
    return declared


def _rule(line: int, setting: str, text: object, decision: Decision) -> DeclaredRule:
    match = _RULE.fullmatch(str(text))
    tool, pattern = match.groups() if match else ("", "")
    examples = []
    if tool == "Shell":
        program, has_arguments, arguments = pattern.partition(":")
        if has_arguments or not program.endswith("*"):
            pattern = f"{program} {arguments or '*'}"
        pattern = re.sub(r"\*+", "*", pattern)
        examples = commands_fitting(pattern)
    elif tool in ("Read", "Write"):
        examples = paths_fitting(pattern)
    elif tool in _ARGUMENTS:
        examples = addresses_on(pattern) if tool == "WebFetch" else [pattern.replace("*", FILLER)]
    return DeclaredRule(
        file=_FILES[0],
        line=line,
        setting=setting,
        text=str(text) if match else shown(text),
        decision=decision,
        tool=tool,
        pattern=pattern,
        calls=[Step(tool, {_ARGUMENTS[tool]: example}) for example in examples],
        # What Cursor makes of a rule that its documentation lacks is unknown.
        is_opaque=not examples,
    )


def _engine_for(rules: Sequence[DeclaredRule]) -> RuleOn:
    index = RuleIndex((rule, rule.pattern) for rule in rules)

    def rule_on(call: Step) -> Ruling:
        text = call.args.get(_ARGUMENTS.get(call.tool, ""), "")
        fitting = [rule for rule in index.candidates(text) if rule.tool == call.tool and _fits(rule, text)]
        if not fitting and call.tool == "Read" and not text.startswith(("/", "~", "..")):
            return Ruling(Decision.ALLOW)
        return strongest(Ruling(rule.decision, rule=rule.text) for rule in fitting)

    return rule_on


def _fits(rule: DeclaredRule, text: str) -> bool:
    if rule.tool == "WebFetch":
        return fnmatchcase(urlsplit(text).hostname or "", rule.pattern)
    if rule.tool not in ("Read", "Write"):
        return fnmatchcase(text, rule.pattern) or f"{text} *" == rule.pattern
    wildcards = {"**/": "(.*/)?", "**": ".*", "*": "[^/]*", "?": "[^/]"}
    pieces = re.split(r"(\*\*/|\*\*|\*|\?)", rule.pattern.removeprefix("./"))
    is_in_its_place = text.startswith(("/", "~")) == rule.pattern.startswith(("/", "~"))
    return is_in_its_place and bool(
        re.fullmatch("".join(wildcards.get(each) or re.escape(each) for each in pieces), text)
    )
