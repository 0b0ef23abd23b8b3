"""The tree-sitter parsers that read shell lines and a guard's sources."""

from functools import cache
from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from tree_sitter import Parser


@cache
def parser_for(language: str) -> "Parser":
    """Returns the parser of a language such as `bash`. Each is imported on first use, since most runs need none."""
    from tree_sitter import Language, Parser

    grammar = import_module(f"tree_sitter_{language}")
    return Parser(Language(grammar.language_typescript() if language == "typescript" else grammar.language()))
