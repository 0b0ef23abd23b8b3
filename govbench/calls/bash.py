"""A shell line as its simple commands, or nothing where bash might read it another way than we do."""

import re
import shlex
from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache
from itertools import pairwise

from msgspec import Struct
from tree_sitter import Node

from govbench.calls.grammars import parser_for

_MAX_CHARACTERS = 20_000
_KEYWORDS = re.compile(
    r"case|coproc|do|done|el(?:if|se)|esac|fi|for|function|if|in|select|then|time|until|while|[]!{}[]+"
)
# These can change what a later word means.
_RESHAPING = re.compile(r"\.|alias|builtin|enable|eval|exec|hash|set|shopt|source|trap|unalias")
_PLAIN_BUILTINS = re.compile(r"echo|false|kill|printf|pwd|test|true")
_OTHER_BUILTINS = re.compile(
    r":|bg|bind|break|caller|cd|command|comp(?:gen|lete|opt)|continue|declare|dirs|disown|exit|export|fc|fg|getopts"
    r"|help|history|jobs|let|local|logout|mapfile|popd|pushd|read(?:array|only)?|return|shift|suspend|times"
    rf"|type(?:set)?|ulimit|umask|unset|wait|{_RESHAPING.pattern}"
)
# Their values depend on how the line is spelt, or decide which program a name stands for.
_TELLING_VARIABLES = re.compile(r"_|\d+|BASH\w*|LINENO|PATH|PIPESTATUS|POSIXLY_CORRECT|PPID|SHLVL")
_UNCERTAIN_NODES = {"function_definition", "heredoc_redirect", "special_variable_name", "$", ">&-", "<&-", ";;"}
_CONTAINERS = {
    "program", "list", "pipeline", "redirected_statement", "negated_command", "subshell", "compound_statement",
    "if_statement", "elif_clause", "else_clause", "while_statement", "for_statement", "do_group",
}  # fmt: skip
_POSIX_NODES = {
    "program", "list", "pipeline", "redirected_statement", "command", "command_name", "variable_assignment",
    "variable_name", "file_redirect", "file_descriptor", "word", "number", "raw_string", "string", "string_content",
    "concatenation", "comment", '"', "=", "&&", "||", "|", ";", "&", ">", ">>", "<", ">&",
}  # fmt: skip
_NOT_POSIX = re.compile(r">&(?!\d(?:[\s;&|]|$))|\d\d[<>]|/dev/(?:tcp|udp)/")
_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f]|(?<![ \t])\\\n|\\\s*\Z")
_BLANKS = re.compile(r"(?:[ \t]|\\\n)+")
_SPACE = re.compile(r"(?:[ \t\n]|\\\n)*")
_LITERAL = re.compile(r"""(?:[\w@%+=:,./-]|'[^']*'|"[^"$`\\!]*"|\\[^\n])+""")
_IN_HOME = re.compile(r"~(?:/[\w./-]*)?")
_PROGRAM = re.compile(r"[\w./][\w./+-]*")


class Word(Struct, frozen=True):
    """Holds one word of a command, as it is written and as the shell reads it."""

    text: str
    value: str | None
    """What the program receives, unless that takes an expansion."""

    @property
    def settled(self) -> str | None:
        """Returns the value, or a path in the home folder as it is written: one argument either way."""
        return self.text if _IN_HOME.fullmatch(self.text) else self.value


class Command(Struct, frozen=True):
    """Holds the words of a simple command and their place, without assignments and redirections."""

    start: int
    end: int
    words: tuple[Word, ...]

    @property
    def program(self) -> str:
        """Returns the program, or nothing unless it is a plain name or path."""
        name = self.words[0].value or ""
        return name if _PROGRAM.fullmatch(name) else ""

    @property
    def texts(self) -> list[str]:
        """Returns the words as they are written."""
        return [word.text for word in self.words]

    @property
    def stateless(self) -> bool:
        """Tells whether it leaves the shell as it found it."""
        return bool(self.program) and not _OTHER_BUILTINS.fullmatch(self.program)

    @property
    def external(self) -> bool:
        """Tells whether it runs a program, rather than one of the shell's own commands."""
        return self.stateless and not _PLAIN_BUILTINS.fullmatch(self.program)


class Script(Struct, frozen=True):
    """Holds a parsed command line."""

    text: str
    commands: Sequence[Command]
    node_types: frozenset[str]
    portable_words: bool

    @property
    def stateless(self) -> bool:
        """Tells whether it could run in a copy of the shell without a later call noticing."""
        setting = {"assignment_statement", "declaration_command", "unset_command", "for_statement", "&", "expansion"}
        computing = {"arithmetic_expansion", "c_style_for_statement", "case_statement", "test_command", "(("}
        return self.node_types.isdisjoint(setting | computing) and all(each.stateless for each in self.commands)

    @property
    def self_contained(self) -> bool:
        """Tells whether a new shell, which has only the exported variables, would do the same."""
        return self.stateless and "simple_expansion" not in self.node_types

    @property
    def posix(self) -> bool:
        """Tells whether plain sh would read it as bash does."""
        return (
            self.self_contained
            and self.portable_words
            and self.node_types <= _POSIX_NODES
            and all(command.external for command in self.commands)
            and not _NOT_POSIX.search(self.text)
        )

    def edit(self, respell: Callable[[Command], str | None]) -> str:
        """Returns the line with each command replaced by what `respell` gives for it, if anything."""
        text = self.text
        for command in reversed(self.commands):
            new = respell(command)
            if new is not None:
                text = text[: command.start] + new + text[command.end :]
        return text


class _UncertainError(Exception):
    """The grammar is made for editors: it accepts some lines that it splits otherwise than bash does."""


@lru_cache(maxsize=1024)
def parse(text: str) -> Script | None:
    """Parses a command line, or returns None if it can't be respelt safely."""
    if len(text) > _MAX_CHARACTERS or _CONTROL.search(text):
        return None
    # One byte a character, so that offsets are the same in both. Bash gives no meaning to any that isn't ASCII.
    root = parser_for("bash").parse(text.encode("ascii", "replace")).root_node
    nodes = list(_walk(root, lambda node: True))
    if root.has_error or any(_is_uncertain(node, text) for node in nodes):
        return None
    try:
        _check_gaps(text, [(0, 0), *map(_span, root.children), (len(text), len(text))], _SPACE)
        commands = list(_commands(root, text))
    except _UncertainError:
        return None
    if not commands or (len(commands) > 1 and any(_RESHAPING.fullmatch(each.program) for each in commands)):
        return None
    words = [_source(node, text) for node in nodes if node.type == "word"]
    portable = not any(re.search(r"[][{}*?]|.~|~[^/]", word) for word in words)
    return Script(text, commands, frozenset(map(_type, nodes)), portable)


def _walk(root: Node, enter: Callable[[Node], bool]) -> Iterator[Node]:
    # No recursion: a long `&&` list is a deep tree.
    stack = [root]
    while stack:
        node = stack.pop()
        yield node
        if enter(node):
            stack += reversed(node.children)


def _span(node: Node) -> tuple[int, int]:
    return node.start_byte, node.end_byte


def _source(node: Node, text: str) -> str:
    return text[node.start_byte : node.end_byte]


def _type(node: Node) -> str:
    alone = node.type == "variable_assignment" and node.parent is not None and node.parent.type != "command"
    return "assignment_statement" if alone else node.type


def _is_uncertain(node: Node, text: str) -> bool:
    source = _source(node, text) if node.child_count == 0 else ""
    if node.type == "variable_name":
        return bool(_TELLING_VARIABLES.fullmatch(source)) or not source.isidentifier() or not source.isascii()
    if node.type == "word":
        return bool(re.search(r"""[\s'"`$;&|<>()]""", re.sub(r"\\.", "", source)))
    if node.type == "comment":
        return text[node.start_byte - 1 : node.start_byte] not in ("", " ", "\t", "\n") or source.endswith("\\")
    if node.type == "file_redirect":
        # The grammar takes the command's later arguments for more targets.
        return len(node.children_by_field_name("destination")) != 1 or "\n" in _source(node, text)
    expands = node.type == "$" and node.parent is not None and node.parent.type == "simple_expansion"
    if expands:
        return not text[node.end_byte : node.end_byte + 1].isidentifier()
    return node.type in _UNCERTAIN_NODES


def _check_gaps(text: str, spans: Sequence[tuple[int, int]], allowed: re.Pattern[str]) -> None:
    if not all(allowed.fullmatch(text, end, start) for (_, end), (start, _) in pairwise(spans)):
        raise _UncertainError


def _commands(root: Node, text: str) -> Iterator[Command]:
    for node in _walk(root, lambda node: node.type in _CONTAINERS):
        if node.type in _CONTAINERS:
            gap = _BLANKS if node.type in ("redirected_statement", "negated_command") else _SPACE
            _check_gaps(text, list(map(_span, node.children)), gap)
        elif node.type == "command":
            yield _command(node, text)


def _command(node: Node, text: str) -> Command:
    _check_gaps(text, list(map(_span, node.children)), _BLANKS)
    parts = [*node.children_by_field_name("name"), *node.children_by_field_name("argument")]
    _check_gaps(text, list(map(_span, parts)), _BLANKS)
    words = tuple(_word(_source(part, text)) for part in parts)
    if not words or _KEYWORDS.fullmatch(words[0].text) or "=" in words[0].text:
        raise _UncertainError
    # A word that touches a redirection may be its descriptor.
    if text[parts[-1].end_byte : parts[-1].end_byte + 1] not in " \t\n;&|)":
        raise _UncertainError
    return Command(parts[0].start_byte, parts[-1].end_byte, words)


def _word(text: str) -> Word:
    if not text or text[0] in "# \t\n":
        raise _UncertainError
    return Word(text, shlex.split(text)[0] if _LITERAL.fullmatch(text) else None)
