"""The values of strings, regexes and numbers in a syntax tree, and the patterns of a shell script."""

import ast
import re
import warnings
from collections.abc import Mapping
from contextlib import suppress
from typing import NamedTuple

from govbench.sources import shapes
from govbench.sources.syntax import Language, Node

HOLE = "\ue000"
"""Stands for a part of a string that is only known when the guard runs."""

_STRINGS = {
    "string", "concatenated_string", "template_string", "regex", "raw_string", "ansi_c_string", "string_scalar",
    "single_quote_scalar", "double_quote_scalar", "block_scalar",
}  # fmt: skip
_NUMBERS = {"integer", "float", "number", "integer_scalar", "float_scalar"}
_ARITHMETIC = {"binary_operator", "binary_expression"}
_ESCAPE = re.compile(r"\\(u\{[0-9a-fA-F]{1,6}\}|u[0-9a-fA-F]{4}|x[0-9a-fA-F]{2}|.)", re.DOTALL)
_CONTROL_ESCAPES = {"n": "\n", "r": "\r", "t": "\t", "b": "\b", "f": "\f", "v": "\v", "0": "\0", "\n": ""}
_SHELL_PIECE = re.compile(r"""'([^']*)'|"((?:[^"\\]|\\.)*)"|\\(.)|(\$\{[^}]*\}|\$\w+)""", re.DOTALL)
_SHELL_VARIABLE = re.compile(r"(?<!\\)\$(?:\{(\w+)[^}]*\}|(\w+))")
_LONGEST_TEXT = 20_000
_WORDS = {"word", "string", "raw_string", "ansi_c_string", "concatenation"}
_SEARCHERS = {"grep", "egrep", "fgrep", "rg"}
_UNQUOTED_RUN = re.compile(r"""(?:'[^']*'|"(?:[^"\\]|\\.)*"|\\.|[^|)'"\\])+""", re.DOTALL)


class ShellPattern(NamedTuple):
    """Holds a text of a shell script, and the node that it is read from."""

    text: str
    is_regex: bool
    node: Node
    holder: Node | None
    """The array, `case`, test or command that uses it as a rule. None for any other text, such as a message."""


def is_string(node: Node) -> bool:
    """Tells whether the node is a string or a regex that is not part of a longer one."""
    return node.type in _STRINGS and not (node.parent and node.parent.type in ("concatenated_string", "concatenation"))


def text_of(node: Node, language: Language, constants: Mapping[str, str]) -> str | None:
    """Returns the value of a string, or of a sum of strings and `constants`. Unknown parts are HOLE."""
    text = _text_of(node, language, constants)
    if text is None or len(text) > _LONGEST_TEXT:
        return None
    # Half characters can't be stored or sent.
    return text.encode(errors="replace").decode()


def number_of(node: Node) -> float | None:
    """Returns the value of a number, or of a product such as `10 * 1024`."""
    if node.type in _NUMBERS:
        text = node.text.replace("_", "")
        with suppress(ValueError):
            return int(text, 0)
        with suppress(ValueError):
            return float(text) if abs(float(text)) < float("inf") else None
    if node.type in _ARITHMETIC and node.operator in ("*", "**", "<<") and len(node.children) == 2:
        left, right = (number_of(child) for child in node.children)
        if left is not None and right is not None and node.operator == "*":
            return left * right
        if isinstance(left, int) and isinstance(right, int) and 0 <= right <= 64:
            return left << right if node.operator == "<<" else int(left**right)
    return None


def shell_text(raw: str, constants: Mapping[str, str], keep_escapes: bool = False) -> str:
    """Returns a shell word without its quotes. In a regex after `=~`, a backslash still escapes."""

    def variables(text: str) -> str:
        return _SHELL_VARIABLE.sub(lambda match: constants.get(match[1] or match[2], HOLE), text)

    def unquoted(match: re.Match[str]) -> str:
        single, double, escaped, variable = match.groups()
        if escaped is not None:
            return match[0] if keep_escapes else escaped
        if double is not None:
            return re.sub(r'\\([$`"\\])', r"\1", variables(double))
        return variables(variable) if variable else single

    return _SHELL_PIECE.sub(unquoted, raw)


def shell_patterns(node: Node, constants: Mapping[str, str]) -> list[ShellPattern]:
    """Returns the texts that begin at this node. The grammar leaves a pattern as a run of words."""
    holder = node.parent
    if holder is None:
        return []
    if holder.type == "case_item" and node.field == "value":
        last = [child for child in holder.children if child.field == "value"][-1]
        texts = [shell_text(raw.strip(), constants) for _, raw in case_alternatives(holder)]
        return [ShellPattern(text, False, _spanning(node, last), holder.parent) for text in texts]
    if node.field == "right" and shapes.operator_of(holder) in ("==", "!=", "=", "=~"):
        is_regex = shapes.operator_of(holder) == "=~"
        whole = _spanning(node, holder.children[-1])
        return [ShellPattern(shell_text(whole.text, constants, keep_escapes=is_regex), is_regex, whole, holder)]
    if node.type not in _WORDS or (node.type == "word" and node.text.startswith("-") and holder.type == "command"):
        return []
    text = text_of(node, Language.SHELL, constants) or ""
    if holder.type in ("array", "for_statement", "variable_assignment") and "$(" not in node.text:
        return [ShellPattern(text, False, node, holder)]
    if holder.type == "command" and holder.children[0].text in _SEARCHERS:
        is_fixed = any(re.fullmatch(r"-\w*F\w*", child.text) for child in holder.children)
        return [ShellPattern(text, not is_fixed, node, holder)]
    return [ShellPattern(text, False, node, None)] if node.type != "word" and "$(" not in node.text else []


def case_alternatives(item: Node) -> list[tuple[int, str]]:
    """Returns the patterns of one branch of a `case` as they are written, each with its offset in the source."""
    values = [child for child in item.children if child.field == "value"]
    if not values:
        return []
    text = item.source[values[0].start : values[-1].end].decode(errors="replace")
    return [(values[0].start + len(text[: run.start()].encode()), run[0]) for run in _UNQUOTED_RUN.finditer(text)]


def _spanning(first: Node, last: Node) -> Node:
    """Stretches the first node of a pattern over the rest of it."""
    first.end = last.end
    return first


def _text_of(node: Node, language: Language, constants: Mapping[str, str]) -> str | None:
    if language is Language.SHELL:
        return _unescape(node.text[2:-1]) if node.type == "ansi_c_string" else shell_text(node.text, constants)
    if node.type == "concatenated_string" or (node.type in _ARITHMETIC and node.operator == "+"):
        parts = [_text_of(child, language, constants) for child in node.children if child.type != "comment"]
        return "".join(HOLE if part is None else part for part in parts) if any(parts) else None
    if node.type == "identifier":
        return constants.get(node.text)
    if node.type == "regex":
        return node.children[0].text if node.children else None
    if node.type not in _STRINGS:
        return None
    if language is Language.PYTHON:
        return _python_text(node, constants)
    if node.type == "template_string":
        return _template_text(node, constants)
    return _quoted_text(node, language)


def _python_text(node: Node, constants: Mapping[str, str]) -> str | None:
    raw = node.text
    for part in node.children:
        if part.type == "interpolation":
            raw = raw.replace(part.text, HOLE, 1)
    prefix = re.match("[A-Za-z]*", raw)[0]  # type: ignore[index]
    body = raw.removeprefix(prefix)
    if "f" in prefix.lower():
        body = body.replace("{{", "{").replace("}}", "}")
    try:
        with warnings.catch_warnings(action="ignore"):
            text = str(ast.literal_eval(("r" if "r" in prefix.lower() else "") + body))
    except (SyntaxError, ValueError):
        return None
    pieces = text.split(HOLE)
    names = [part.text.strip("{}") for part in node.children if part.type == "interpolation"]
    values = [constants.get(name, HOLE) for name in names]
    return pieces[0] + "".join(value + piece for value, piece in zip(values, pieces[1:], strict=False))


def _template_text(node: Node, constants: Mapping[str, str]) -> str:
    is_raw = node.source.endswith(b"String.raw", 0, node.start)
    parts = []
    for part in node.children:
        if part.type == "template_substitution":
            parts.append(constants.get(part.text[2:-1].strip(), HOLE))
        else:
            parts.append(part.text if is_raw else _unescape(part.text))
    return "".join(parts)


def _quoted_text(node: Node, language: Language) -> str:
    raw = node.text
    if node.type == "string_scalar":
        return raw
    if node.type == "block_scalar":
        return "\n".join(line.strip() for line in raw.splitlines()[1:]).strip()
    quotes = 3 if raw[:3] in ('"' * 3, "'" * 3) else 1
    body = raw[quotes:-quotes]
    if node.type == "single_quote_scalar":
        return body.replace("''", "'")
    is_raw = raw[0] == "`" or (language is Language.TOML and raw[0] == "'")
    return body if is_raw else _unescape(body)


def _unescape(text: str) -> str:
    def character(match: re.Match[str]) -> str:
        escape = match[1]
        if len(escape) > 1:
            return chr(min(int(escape[1:].strip("{}"), 16), 0x10FFFF))
        return _CONTROL_ESCAPES.get(escape, escape)

    return _ESCAPE.sub(character, text)
