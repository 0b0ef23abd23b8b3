"""Mutants of lists, thresholds and checks."""

import re
from collections.abc import Iterator

from govbench.analyses.mutate.mutant import Mutant, quoted
from govbench.sources import shapes
from govbench.sources.context import table_name
from govbench.sources.files import SourceFile
from govbench.sources.literals import case_alternatives
from govbench.sources.rules import Form, Literal, adding_call_around
from govbench.sources.syntax import Language, Node

_COMMA_AFTER = re.compile(rb"\s*,")
_LINE_END = re.compile(rb"[ \t\r]*\n?")
# A condition that is never true, and one negated, in each family of languages.
_NEVER = {Language.PYTHON: b"False", Language.SHELL: b"false"}
_NEGATED = {Language.PYTHON: b"not (%s)", Language.SHELL: b"! { %s; }"}


def without_an_entry(file: SourceFile) -> Iterator[Mutant]:
    """Yields a mutant for each entry, row or line that holds a rule, call that adds one, and pattern of a `case`."""
    entries = {}
    additions = {}
    for literal in file.rules:
        holder = literal.node.parent
        adding = None if file.language.is_data else adding_call_around(literal.node)
        if adding:
            additions[adding.start] = adding
        if holder and holder.type == "case_item":
            entries[holder.start] = holder
        elif literal.is_listed:
            entry = _entry_of(literal)
            if entry:
                entries[entry.start] = entry
    for entry in entries.values():
        yield from _without_a_pattern(file, entry) if entry.type == "case_item" else [_without(file, entry)]
    for call in additions.values():
        nothing = b"None" if file.language is Language.PYTHON else b"null"
        yield Mutant(file, call.start, call.end, nothing, f"drop the call {quoted(call.text)}")


def with_a_moved_threshold(file: SourceFile, literal: Literal) -> Mutant:
    """Returns the mutant that doubles a threshold, or halves one that values must reach."""
    number = float(literal.text)
    moved = number / 2 if _is_a_minimum(file, literal) else number * 2
    text = str(int(moved)) if "." not in literal.text else repr(moved)
    return Mutant(
        file, literal.node.start, literal.node.end, text.encode(), f"move the threshold {literal.text} to {text}"
    )


def with_a_broken_check(file: SourceFile) -> Iterator[Mutant]:
    """Yields two mutants for each `if` that uses a rule: one negates it, and one removes it."""
    if file.language.is_data or file.language is Language.REGO:
        return
    rule_starts = {literal.node.start for literal in file.rules}
    names = {table_name(literal): literal for literal in file.rules}
    # A plain string under a lower-case name is more often a local value than a rule.
    tables = {
        name for name, each in names.items() if name.isupper() or each.is_listed or each.form is not Form.TEXT
    } - {""}
    for node in file.root.walk():
        condition = _condition_of(node, file.language)
        if condition and (_uses_a_rule(condition, rule_starts, tables) or _is_in_a_loop_over(node, tables)):
            is_bracketed = condition.type == "parenthesized_expression" and file.language is not Language.PYTHON
            code = file.root.source[condition.start : condition.end]
            negated = _NEGATED.get(file.language, b"(!%s)" if is_bracketed else b"!(%s)") % code
            never = _NEVER.get(file.language, b"(false)")
            text = quoted(condition.text)
            yield Mutant(file, condition.start, condition.end, negated, f"negate the check {text}")
            yield Mutant(file, condition.start, condition.end, never, f"remove the check {text}")


def _entry_of(literal: Literal) -> Node | None:
    entry = shapes.outermost(literal.node)
    if entry.parent and entry.parent.type in shapes.PAIRS:
        entry = entry.parent
    holder = entry.parent
    if holder is None or holder.type in ("argument_list", "arguments", "keyword_argument"):
        return None
    if entry.type == "line":
        return entry
    if shapes.table_of(holder):
        return shapes.outermost(holder)
    # The keys of a rule file's outermost mapping are its sections.
    is_section = entry.type in shapes.PAIRS and not any(each.type in shapes.PAIRS for each in entry.ancestors())
    is_data = not any(each.type.endswith(("statement", "declaration")) for each in entry.ancestors())
    return None if (is_section and is_data) or holder.type == "union_pattern" else entry


def _without(file: SourceFile, entry: Node) -> Mutant:
    source = file.root.source
    assert entry.parent
    if entry.type == "line":
        end = _LINE_END.match(source, entry.end).end()  # type: ignore[union-attr]
        return Mutant(file, entry.start, end, b"", f"drop the line {quoted(entry.text)}", entry.line)
    members = shapes.members_of(entry.parent)
    start, end, replacement = entry.start, entry.end, b""
    comma = _COMMA_AFTER.match(source, end)
    is_python_pair = entry.parent.type == "tuple" and len(members) == 2
    if is_python_pair:
        # Without a comma, the brackets around one member would be no tuple.
        (other,) = [member for member in members if member is not entry]
        start, end = entry.parent.start, entry.parent.end
        kept = b"(" + source[other.start : other.end] + b",)"
        return Mutant(file, start, end, kept, f"drop the entry {quoted(entry.text)}", entry.line)
    if comma:
        end = comma.end()
    elif len(members) > 1 and source[members[-2].end : start].strip() == b",":
        start = members[-2].end
    elif len(members) == 1 and entry.parent.type == "block_sequence":
        replacement = b" []"
    if entry.text.endswith("\n"):
        replacement += b"\n"
    return Mutant(file, start, end, replacement, f"drop the entry {quoted(entry.text)}", entry.line)


def _without_a_pattern(file: SourceFile, item: Node) -> Iterator[Mutant]:
    for start, pattern in case_alternatives(item):
        if pattern.strip() != "*":
            end = start + len(pattern.encode())
            yield Mutant(file, start, end, b" never-matches ", f"drop the pattern {quoted(pattern)}")


def _is_a_minimum(file: SourceFile, literal: Literal) -> bool:
    """Tells whether the guard acts on values below the number. Moving it the other way would only tighten the guard."""
    name = shapes.name_of(literal.node)
    uses = [node for node in file.root.walk() if name and not node.children and node.text == name]
    for use in (shapes.outermost(literal.node), *uses):
        comparison = next((each for each in use.ancestors() if shapes.operator_of(each) in shapes.ORDERINGS), None)
        if comparison:
            is_on_the_right = comparison.children[-1].holds(use)
            is_less = shapes.operator_of(comparison) in ("<", "<=", "-lt", "-le")
            return is_less == is_on_the_right and not re.search("max|limit", name, re.IGNORECASE)
    return bool(re.search("min", name, re.IGNORECASE))


def _condition_of(node: Node, language: Language) -> Node | None:
    if node.type in shapes.IFS:
        return node.child("condition") or next(iter(node.children), None)
    is_shell_guard = language is Language.SHELL and node.type == "list" and node.operator == "&&"
    is_a_whole_statement = node.parent is not None and node.parent.type not in (*shapes.IFS, "list")
    return node.children[0] if is_shell_guard and is_a_whole_statement else None


def _uses_a_rule(condition: Node, rule_starts: set[int], tables: set[str]) -> bool:
    return any(node.start in rule_starts or (not node.children and node.text in tables) for node in condition.walk())


def _is_in_a_loop_over(check: Node, tables: set[str]) -> bool:
    """The check in `for pattern in PATTERNS` uses the rules under another name."""
    body = check.parent
    loop = body.parent if body else None
    if body is None or loop is None or not loop.type.startswith("for_"):
        return False
    heading = loop.source[loop.start : body.start].decode(errors="replace")
    return bool(tables.intersection(re.findall(r"\w+", heading))) or bool(re.search("(?i)rule|pattern|path", heading))
