"""Source files as syntax trees, in every language through tree-sitter."""

import re
from codecs import BOM_UTF8
from collections.abc import Iterator
from enum import StrEnum
from functools import cache
from importlib import import_module
from pathlib import Path
from typing import NamedTuple

import tree_sitter

_MAX_DEPTH = 400
_MOST_TOKENS = 3


class Language(StrEnum):
    """Lists the languages whose rules can be read."""

    PYTHON = "python"
    JAVASCRIPT = "javascript"
    TYPESCRIPT = "typescript"
    SHELL = "bash"
    JSON = "json"
    YAML = "yaml"
    TOML = "toml"
    REGO = "rego"
    TEXT = "text"
    """A rule on each line."""

    @property
    def is_data(self) -> bool:
        """Tells whether its files hold only values, and no code."""
        return self in (Language.JSON, Language.YAML, Language.TOML, Language.TEXT)


BY_SUFFIX = {
    # Codex's rules are in Starlark, which has Python's syntax.
    **dict.fromkeys((".py", ".rules"), Language.PYTHON),
    **dict.fromkeys((".js", ".mjs", ".cjs"), Language.JAVASCRIPT),
    **dict.fromkeys((".ts", ".mts", ".cts"), Language.TYPESCRIPT),
    **dict.fromkeys((".sh", ".bash", ".zsh"), Language.SHELL),
    ".json": Language.JSON,
    **dict.fromkeys((".yaml", ".yml"), Language.YAML),
    ".toml": Language.TOML,
    ".rego": Language.REGO,
    **dict.fromkeys((".txt", ".list", ".lst", ".csv", ".tsv", ".conf", ".cfg", ".ini"), Language.TEXT),
}
_BY_SHEBANG = {
    rb"python|\buv\b": Language.PYTHON,
    rb"\b(deno|bun|tsx)\b": Language.TYPESCRIPT,
    rb"node": Language.JAVASCRIPT,
    rb"sh\b": Language.SHELL,
}


class _TextPiece(NamedTuple):
    """Stands for tree-sitter's node in plain text, which has no grammar."""

    type: str
    start_byte: int
    end_byte: int
    start_point: tuple[int, int]


class Node:
    """Holds a named node of a syntax tree. Unlike tree-sitter's own, it finds its parent at no cost."""

    __slots__ = ("children", "end", "field", "line", "operator", "parent", "source", "start", "type")

    def __init__(
        self, node: tree_sitter.Node | _TextPiece, source: bytes, parent: "Node | None", field: str | None
    ) -> None:
        self.type = node.type
        self.start = node.start_byte
        self.end = node.end_byte
        self.line = node.start_point[0] + 1
        self.source = source
        self.parent = parent
        self.field = field
        self.children: list[Node] = []
        self.operator = ""
        """Its tokens that have no node of their own, such as `not in`, joined by spaces."""

    @property
    def text(self) -> str:
        """Returns its source text."""
        return self.source[self.start : self.end].decode(errors="replace")

    def child(self, field: str) -> "Node | None":
        """Returns its first child in this role, such as `condition`."""
        return next((child for child in self.children if child.field == field), None)

    def walk(self) -> Iterator["Node"]:
        """Yields it and all below it, in the order of the source."""
        waiting = [self]
        while waiting:
            node = waiting.pop()
            yield node
            waiting += reversed(node.children)

    def ancestors(self) -> Iterator["Node"]:
        """Yields its parent, and so on up to the root."""
        node = self.parent
        while node:
            yield node
            node = node.parent

    def holds(self, other: "Node") -> bool:
        """Tells whether the other node lies inside it."""
        return self.start <= other.start and other.end <= self.end


def language_of(path: Path) -> Language | None:
    """Returns a file's language, by its extension or else its first line."""
    if path.suffix.lower() in BY_SUFFIX:
        return BY_SUFFIX[path.suffix.lower()]
    try:
        with path.open("rb") as file:
            first_line = file.readline(200)
    except OSError:
        return None
    if not first_line.startswith(b"#!"):
        return None
    return next((language for pattern, language in _BY_SHEBANG.items() if re.search(pattern, first_line)), None)


def parse(source: bytes, language: Language) -> tuple[Node, int | None]:
    """Returns the tree, and the line of the first syntax error if there is one. The rest is still usable."""
    if language is Language.TEXT:
        return _lines_of(source), None
    # Rego has no grammar here. With its raw strings requoted, Python's finds the strings, sets and comparisons.
    parsed = _parser(language).parse(source.replace(b"`", b"'") if language is Language.REGO else source)
    root = Node(parsed.root_node, source, None, None)
    error_lines = []
    waiting = [(parsed.root_node, root, 0)]
    while waiting:
        original, node, depth = waiting.pop()
        if depth > _MAX_DEPTH:
            raise RecursionError
        tokens = []
        for child, field in _children_of(original):
            if child.is_error or child.is_missing:
                error_lines.append(child.start_point[0] + 1)
            if child.is_named:
                node.children.append(Node(child, source, node, field))
                waiting.append((child, node.children[-1], depth + 1))
            else:
                tokens.append(child.type)
        node.operator = " ".join(tokens[:_MOST_TOKENS])
    return root, None if language is Language.REGO else min(error_lines, default=None)


def _lines_of(source: bytes) -> Node:
    """Returns a root with a node for each line that is not empty, less its indentation."""
    root = Node(_TextPiece("lines", 0, len(source), (0, 0)), source, None, None)
    start = len(BOM_UTF8) if source.startswith(BOM_UTF8) else 0
    for number, line in enumerate(source[start:].splitlines(keepends=True)):
        text = line.strip()
        if text:
            kind = "comment" if re.match(rb"#(?!!)|// ", text) else "line"
            first = start + line.index(text)
            root.children.append(Node(_TextPiece(kind, first, first + len(text), (number, 0)), source, root, None))
        start += len(line)
    return root


def _children_of(node: tree_sitter.Node) -> Iterator[tuple[tree_sitter.Node, str | None]]:
    cursor = node.walk()
    has_more = cursor.goto_first_child()
    while has_more and cursor.node:
        yield cursor.node, cursor.field_name
        has_more = cursor.goto_next_sibling()


@cache
def _parser(language: Language) -> tree_sitter.Parser:
    grammar = import_module(f"tree_sitter_{Language.PYTHON if language is Language.REGO else language}")
    load = grammar.language_typescript if language is Language.TYPESCRIPT else grammar.language
    return tree_sitter.Parser(tree_sitter.Language(load()))
