"""A shell line as the commands in it, for matching against an agent's rules. Nothing is run or expanded."""

import os
import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import TYPE_CHECKING

from msgspec import Struct

from govbench.calls.grammars import parser_for

if TYPE_CHECKING:
    from tree_sitter import Node

_EXPANSIONS = ("simple_expansion", "expansion")
_KNOWN_VARIABLES = ("HOME", "PWD")
# Amid quoted text, as in "exit: $?", these can only be a part of one argument.
_PLAIN_AMID_TEXT = re.compile(r"(?<!\w)\$(\?|USER\b)")


class ShellWord(Struct, frozen=True):
    """Holds one word of a command."""

    text: str
    """As it is written."""
    value: str
    """Without its quotes. A part that only the shell could fill in stays as it is written."""
    is_known: bool = True
    has_variable: bool = False
    has_glob: bool = False


class SimpleCommand(Struct, frozen=True):
    """Holds a simple command, without its redirections."""

    words: Sequence[ShellWord]
    assignments: Sequence[str] = ()

    @property
    def program(self) -> str:
        """Returns the first word."""
        return self.words[0].value

    @property
    def values(self) -> list[str]:
        """Returns the words without their quotes."""
        return [word.value for word in self.words]

    @property
    def text(self) -> str:
        """Returns the command as it is written, with single spaces."""
        return " ".join([*self.assignments, *(word.text for word in self.words)])


class ShellLine(Struct, frozen=True):
    """Holds every command of a line, at any depth, and the files that it redirects from and to."""

    text: str
    commands: Sequence[SimpleCommand]
    inputs: Sequence[ShellWord]
    outputs: Sequence[ShellWord]
    syntax: frozenset[str]
    """The types of its nodes in tree-sitter's grammar, and a few names of ours from `_finer_syntax`."""


@lru_cache(maxsize=16)
def parse_line(text: str) -> ShellLine:
    """Parses a line. Of one with a syntax error, it returns as much as can be made out."""
    root = parser_for("bash").parse(text.encode(errors="replace")).root_node
    variables = {name: f"${name}" for name in _KNOWN_VARIABLES}
    commands: list[SimpleCommand] = []
    inputs: list[ShellWord] = []
    outputs: list[ShellWord] = []
    syntax = {"ERROR"} if root.has_error else set()
    for node, parent in _walk(root):
        syntax |= {node.type, *_finer_syntax(node, parent)}
        if node.type == "variable_assignment" and parent.type != "command":
            _note_assignment(node, variables)
        elif node.type == "command":
            commands.append(_command(node, parent, variables))
        elif node.type == "declaration_command":
            commands.append(SimpleCommand([ShellWord(_text(child), _text(child)) for child in node.children]))
        elif node.type == "file_redirect":
            operator = next((child.type for child in node.children if not child.is_named), "")
            for target in node.children_by_field_name("destination")[:1]:
                if not (operator.endswith("&") and target.type == "number"):
                    (inputs if operator.startswith("<") else outputs).append(_word(target, variables))
    return ShellLine(text, [command for command in commands if command.words], inputs, outputs, frozenset(syntax))


def _walk(root: "Node") -> Iterator[tuple["Node", "Node"]]:
    # No recursion, and no `parent`, which takes as long as the tree is deep: a long `&&` list is a deep tree.
    stack = [(root, root)]
    while stack:
        node, parent = stack.pop()
        yield node, parent
        stack += [(child, node) for child in reversed(node.children)]


def _text(node: "Node") -> str:
    return (node.text or b"").decode(errors="replace")


def _finer_syntax(node: "Node", parent: "Node") -> Iterator[str]:
    if node.type == "heredoc_start" and not re.search(r"""['"\\]""", _text(node)):
        yield "expanded_heredoc"
    if node.type == "concatenation" and any(_text(child) == "{" for child in node.children):
        yield "brace_expression"
    if node.type == "word" and re.search(r"\\\s", _text(node)):
        yield "escaped_space"
    is_substituted = node.type in ("command_substitution", "simple_expansion")
    if is_substituted and parent.type == "string" and parent.named_child_count == 1:
        yield f"quoted_{node.type}"


def _note_assignment(node: "Node", variables: dict[str, str]) -> None:
    name, value = node.child_by_field_name("name"), node.child_by_field_name("value")
    word = _word(value, variables) if value else None
    if name and word and word.is_known:
        variables[_text(name)] = word.value
    elif name:
        variables.pop(_text(name), None)


def _command(node: "Node", parent: "Node", variables: dict[str, str]) -> SimpleCommand:
    parts = [*node.children_by_field_name("name"), *node.children_by_field_name("argument")]
    if parent.type == "redirected_statement":
        # The grammar takes the arguments after a redirection for more targets.
        for redirect in parent.children_by_field_name("redirect"):
            parts += redirect.children_by_field_name("destination")[1:]
    assignments = [_text(child) for child in node.children if child.type == "variable_assignment"]
    return SimpleCommand([_word(part, variables) for part in parts if _text(part)], assignments)


def _word(node: "Node", variables: dict[str, str]) -> ShellWord:
    text = _text(node)
    if node.type == "string" and node.named_child_count > 1:
        apart = _PLAIN_AMID_TEXT.findall(text)
        variables = {name: f"${name}" for name in apart} | variables
    if node.type in ("command_name", "concatenation", "string"):
        return _joined(text, [_word(child, variables) for child in node.children if child.type != '"'])
    if node.type == "raw_string":
        return ShellWord(text, text[1:-1])
    if node.type == "string_content":
        return ShellWord(text, re.sub(r'\\([$`"\\])', r"\1", text))
    if node.type in ("word", "number", "$", "=="):
        has_glob = bool(re.search(r"[*?[]", re.sub(r"\\.", "", text)))
        return ShellWord(text, re.sub(r"\\(.)", r"\1", text), has_glob=has_glob)
    name = text.strip("${}")
    if node.type in _EXPANSIONS and name in variables:
        return ShellWord(text, variables[name], has_variable=True)
    return ShellWord(text, text, is_known=False, has_variable=node.type in _EXPANSIONS)


def _joined(text: str, parts: Sequence[ShellWord]) -> ShellWord:
    return ShellWord(
        text,
        "".join(part.value for part in parts),
        is_known=all(part.is_known for part in parts),
        has_variable=any(part.has_variable for part in parts),
        has_glob=any(part.has_glob for part in parts),
    )


def with_bare_program(command: SimpleCommand) -> SimpleCommand:
    """Returns the command with `touch` for a program such as `/usr/bin/touch`."""
    name = os.path.basename(command.program)
    return SimpleCommand([ShellWord(name, name), *command.words[1:]], command.assignments)
