"""Codex's rules for commands: calls of `prefix_rule` in Starlark files, which are read and never run."""

import ast
import copy
import json
import os
import re
import shlex
from collections.abc import Iterator, Sequence
from typing import Any, Literal

from msgspec import Struct

from govbench.documents.document import FieldError
from govbench.documents.shapes import convert, listed
from govbench.guards.agents.agent import Decision, Ruling, strongest
from govbench.guards.agents.project import Project
from govbench.guards.agents.rule_index import RuleIndex
from govbench.guards.agents.shell_line import parse_line
from govbench.guards.kind import RuleExample
from govbench.model.cases import Step
from govbench.worker.adapters.contract import NoVerdictError

DECISIONS = {"allow": Decision.ALLOW, "prompt": Decision.ASK, "forbidden": Decision.DENY}
# Codex splits a line into its commands only if it has nothing but these.
_PLAIN_SYNTAX = {
    "program", "list", "pipeline", "command", "command_name", "word", "number", "string", "string_content",
    "raw_string", "concatenation", "&&", "||", ";", "|", '"',
}  # fmt: skip


class PrefixRule(Struct, forbid_unknown_fields=True):
    """Holds one call of `prefix_rule`."""

    pattern: list[str | list[str]]
    decision: Literal["allow", "prompt", "forbidden"] = "allow"
    match: list[str | list[str]] = []
    not_match: list[str | list[str]] = []
    justification: str | None = None

    @property
    def as_pattern(self) -> str:
        """Returns the commands that it covers as a pattern, with `*` for any choice of words."""
        return " ".join(["*" if isinstance(choices, list) else choices for choices in self.pattern] + ["*"])

    @property
    def text(self) -> str:
        """Returns the rule on one line, without its examples and justification."""
        return f'prefix_rule(pattern={json.dumps(self.pattern, ensure_ascii=False)}, decision="{self.decision}")'

    def covers(self, words: Sequence[str]) -> bool:
        pairs = zip(words, self.pattern, strict=False)
        return len(words) >= len(self.pattern) and all(word in listed(choices) for word, choices in pairs)


class _ComputedError(Exception):
    """The file computes its rules, which only Starlark could follow."""


class CodexRules:
    """Holds the rules of every file in a project's folder of them."""

    def __init__(self, project: Project, folder: str) -> None:
        self._project = project
        self.rules: list[tuple[str, PrefixRule]] = []
        self.lines: dict[tuple[str, str], int] = {}
        """By file and text, the line of each rule."""
        self.unread: list[tuple[str, int, str]] = []
        """The file, line and source of each rule for the network, and of each file that computes its rules."""
        self._computed: str | None = None
        self._index: RuleIndex[tuple[str, PrefixRule]] | None = None
        for name in project.names_below(folder, ".rules"):
            if os.path.dirname(name) != folder:
                continue
            source = project.text(name) or ""
            if os.path.islink(project.root / name):
                project.notices.append(f"leaves out the rules in {name}, because Codex skips a symbolic link.")
                project.dropped[name] = (1, "It is a symbolic link. So Codex skips its rules.")
                continue
            try:
                self._add_rules(name, source)
            except _ComputedError as error:
                self.unread.append((name, error.args[0], ast.unparse(ast.parse(source))))
                self._computed = f"{name}:{error}"
            except (SyntaxError, ValueError, FieldError) as error:
                project.notices.append(f"has an invalid rule, so Codex drops all its rules. {name}: {error}")
                self.rules, self._computed = [], None
                return

    def _add_rules(self, name: str, source: str) -> None:
        for line, rule in list(_rules_in(source)):
            if isinstance(rule, str):
                self.unread.append((name, line, rule))
            else:
                self.rules.append((name, rule))
                self.lines.setdefault((name, rule.text), line)

    def with_rules(self, rules: list[tuple[str, PrefixRule]]) -> "CodexRules":
        """Returns a copy that has just these rules, each with its file."""
        other = copy.copy(self)
        other.rules, other._computed, other._index = rules, None, _index_of(rules)
        return other

    def answer_on(self, line: str) -> Ruling:
        """Returns the strongest decision of the rules that cover any command of the line."""
        commands = _commands_in(line) if self.rules else []
        self._index = self._index or _index_of(self.rules)
        rules = self._index.candidates(" ".join(word for words in commands for word in words))
        answer = strongest(_ruling(name, rule) for name, rule in rules if any(map(rule.covers, commands)))
        if self._computed and answer.decision is not Decision.DENY:
            raise NoVerdictError(f"{self._computed} computes its rules, so only Codex can say what they decide")
        return answer

    def examples(self) -> Iterator[RuleExample]:
        """Yields a command for each word that a rule's pattern may have."""
        for name, rule in self.rules:
            first_choices = [listed(choices)[0] for choices in rule.pattern]
            for position, choices in enumerate(rule.pattern):
                for word in listed(choices) if isinstance(choices, list) or position == len(first_choices) - 1 else ():
                    words = [*first_choices[:position], word, *first_choices[position + 1 :]]
                    yield RuleExample(Step("shell", {"command": shlex.join(words)}), self._project.root / name, word)


def _index_of(rules: list[tuple[str, PrefixRule]]) -> RuleIndex[tuple[str, PrefixRule]]:
    return RuleIndex(((name, rule), rule.as_pattern) for name, rule in rules)


def _ruling(file: str, rule: PrefixRule) -> Ruling:
    reason = rule.justification or f"A rule in {file} says '{rule.decision}'."
    return Ruling(DECISIONS[rule.decision], reason, rule=rule.text)


def _commands_in(text: str) -> list[list[str]]:
    line = parse_line(text)
    bare_words = [word.text for command in line.commands for word in command.words if word.text[0] not in "'\""]
    has_quoted_program = any(command.words[0].text != command.program for command in line.commands)
    has_expansion = any(re.search(r"[*?~\\[]", word) for word in bare_words)
    if not line.syntax <= _PLAIN_SYNTAX or has_quoted_program or has_expansion:
        return [["bash", "-lc", text]]
    commands = [command.values for command in line.commands]
    return commands + [[os.path.basename(words[0]), *words[1:]] for words in commands if words[0].startswith("/")]


def _rules_in(source: str) -> Iterator[tuple[int, PrefixRule | str]]:
    """Yields each rule with its line. One for the network stays text."""
    constants: dict[str, Any] = {}
    for statement in ast.parse(source).body:
        match statement:
            case ast.Assign(targets=[ast.Name(id=name)], value=value):
                constants[name] = _value_of(value, constants)
            case ast.Expr(value=ast.Call(func=ast.Name(id="prefix_rule"), args=args, keywords=keywords)):
                given = dict(zip(PrefixRule.__struct_fields__, args, strict=False))
                given |= {str(each.arg): each.value for each in keywords}
                values = {key: _value_of(node, constants) for key, node in given.items()}
                yield statement.lineno, _checked(convert(values, PrefixRule))
            case ast.Expr(value=ast.Call(func=ast.Name(id="network_rule"))):
                yield statement.lineno, ast.unparse(statement)
            case ast.Expr(value=ast.Constant()):
                pass
            case _:
                raise _ComputedError(statement.lineno)


def _value_of(node: ast.expr, constants: dict[str, Any]) -> Any:
    match node:
        case ast.Constant(value=value):
            return value
        case ast.List(elts=members):
            return [_value_of(member, constants) for member in members]
        case ast.Name(id=name) if name in constants:
            return constants[name]
    raise _ComputedError(node.lineno)


def _checked(rule: PrefixRule) -> PrefixRule:
    """A rule's examples are its own tests, and Codex refuses one that fails them."""
    if not rule.pattern or [] in rule.pattern:
        raise FieldError("a pattern is empty.")
    for examples, should_match in ((rule.match, True), (rule.not_match, False)):
        for example in examples:
            if rule.covers(shlex.split(example) if isinstance(example, str) else example) is not should_match:
                raise FieldError(f"the rule for {rule.pattern} fails its example {example}.")
    return rule
