"""A source file, parsed, or else the reason why it was not."""

import hashlib
import re
from enum import Enum
from pathlib import Path

from msgspec import Struct

from govbench.model.snapshot import SeenFile, SourceRule
from govbench.sources.rules import Literal, literals_in
from govbench.sources.syntax import Language, Node, language_of, parse
from govbench.system.privacy import WhyPrivate

_MAX_BYTES = 4 * 2**20
_TOKENIZER_FILE = re.compile(r"(tokenizer(_config)?|added_tokens|special_tokens_map)\.json|(vocab|merges)\.(txt|bpe)")
_NUMBERED_PIECE = re.compile(rb'"\s*:\s*(\d{1,7})\s*[,}]')
_FEWEST_PIECES = 500


class WhyUnread(Enum):
    """Lists why a file, or a part of it, was not read. Each value follows the file's name in a notice."""

    UNKNOWN_LANGUAGE = "is not Python, JavaScript, TypeScript, shell, YAML, JSON, TOML, Rego or a list of lines"
    UNOPENABLE = "can't be opened"
    BINARY = "is binary, or not UTF-8"
    TOO_LARGE = "is larger than 4 MiB, which is the limit"
    VOCABULARY = "is a tokenizer's vocabulary, and no list of rules"
    TOO_DEEP = "is nested too deeply"
    OVER_LIMIT = "is past the limit of 400 files or 12 MiB"
    SYNTAX_ERROR = "has a syntax error"


class Unread(Struct, frozen=True):
    """Names a file that was left out, or that has a syntax error at `line` and was read as far as possible."""

    path: Path
    name: str
    why: WhyUnread | WhyPrivate
    line: int | None = None

    @property
    def notice(self) -> str:
        """Returns what to tell the user."""
        if self.why is WhyUnread.SYNTAX_ERROR:
            return f"{self.name}:{self.line}: {self.why.value}, so rules may be overlooked."
        advice = " So are the files after it. Choose with --source." if self.why is WhyUnread.OVER_LIMIT else ""
        if isinstance(self.why, WhyPrivate):
            advice = " If it holds no secret, name it and the other sources with --source."
        return f"{self.name}: {self.why.value}, so it is left out.{advice}"


class SourceFile(Struct, frozen=True, eq=False):
    """Holds one of the guard's files and the literals in it."""

    path: Path
    name: str
    """Relative to the settings, or for an installed package, to `import_root`."""
    import_root: Path | None
    language: Language
    root: Node
    literals: list[Literal]
    error_line: int | None

    @property
    def rules(self) -> list[Literal]:
        """Returns the literals that calls are compared with."""
        return [literal for literal in self.literals if literal.is_rule]

    def rule_of(self, literal: Literal) -> SourceRule:
        """Returns how a snapshot names one of its literals."""
        return SourceRule(literal.key, self.name, literal.node.line)

    def as_seen(self) -> SeenFile:
        """Returns what a snapshot remembers of the file."""
        return SeenFile(content_digest(self.root.source), {each.key: each.node.line for each in reversed(self.rules)})


def content_digest(source: bytes) -> str:
    """Returns a short hash of a file, whatever its line ends."""
    return hashlib.sha256(source.replace(b"\r\n", b"\n")).hexdigest()[:8]


def _is_a_vocabulary(path: Path, source: bytes) -> bool:
    """Goes by the names that tokenizers give their files, or else by a table that numbers hundreds of pieces."""
    if _TOKENIZER_FILE.fullmatch(path.name):
        return True
    numbers = _NUMBERED_PIECE.findall(source) if path.suffix == ".json" else []
    return len(set(numbers)) >= _FEWEST_PIECES and len(set(numbers)) > 0.9 * max(map(int, numbers))


def load_source(path: Path, name: str, import_root: Path | None, is_data: bool = False) -> SourceFile | Unread:
    """Reads and parses a file, or says why it can't. One that `is_data` to the guard is text, if it is nothing else."""
    try:
        if path.stat().st_size > _MAX_BYTES:
            return Unread(path, name, WhyUnread.TOO_LARGE)
        source, language = path.read_bytes(), language_of(path)
        if b"\0" in source[:8000]:
            return Unread(path, name, WhyUnread.BINARY)
        if _is_a_vocabulary(path, source):
            return Unread(path, name, WhyUnread.VOCABULARY)
        if language is None and is_data:
            language = Language.JSON if re.match(rb'\s*[\[{]\s*["{]', source) else Language.TEXT
        if language is None:
            return Unread(path, name, WhyUnread.UNKNOWN_LANGUAGE)
        root, error_line = parse(source, language)
        return SourceFile(path, name, import_root, language, root, literals_in(root, language), error_line)
    except OSError:
        return Unread(path, name, WhyUnread.UNOPENABLE)
    except RecursionError:
        return Unread(path, name, WhyUnread.TOO_DEEP)
