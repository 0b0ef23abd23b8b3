"""The parts that a written report is made of. Any string in one may be untrusted: renderers escape them all."""

from collections.abc import Sequence

from msgspec import Struct


class Code(Struct, frozen=True):
    """Marks an id, a name or a command, which is shown exactly."""

    text: str
    then: str = ""
    """A mark of punctuation that follows it with no space."""


class Strong(Struct, frozen=True):
    """Marks text that must stand out."""

    text: str


Span = str | Code | Strong
Line = Span | Sequence[Span]
"""Spans that are shown with spaces between them."""


class Paragraph(Struct, frozen=True):
    """Holds a paragraph."""

    line: Line


class Bullets(Struct, frozen=True):
    """Holds a list."""

    items: Sequence[Line]


class ShellCommand(Struct, frozen=True):
    """Holds a command that a reader can paste."""

    text: str


class Table(Struct, frozen=True):
    """Holds a table."""

    headers: Sequence[Line]
    rows: Sequence[Sequence[Line]]


Block = Paragraph | Bullets | ShellCommand | Table


class Section(Struct, frozen=True):
    """Holds blocks below a title. A folded one is background, and its title holds no text but ours."""

    title: str | None
    blocks: Sequence[Block]
    folded: bool = False


class RowLimits(Struct, frozen=True):
    """Says how many rows a list may have; None is all of them."""

    failures: int | None = None
    others: int | None = 20
    all_cases: bool = False
    events: int = 6
    """How many events the opening tells of in each of its sections."""
    named: int = 5
    """How many cases each of those events names. The gravest attack and a rule's call are shown even with 0."""


def spans(line: Line) -> Sequence[Span]:
    """Returns a line as a sequence of spans."""
    return (line,) if isinstance(line, str | Code | Strong) else line


def words_of(line: Line) -> str:
    """Returns a line as plain text."""
    return " ".join(map(text_of, spans(line)))


def text_of(span: Span) -> str:
    """Returns a span as plain text."""
    if isinstance(span, Code):
        return span.text + span.then
    return span if isinstance(span, str) else span.text


def listed(names: Sequence[str], limit: int) -> list[Span]:
    """Returns names as the end of a sentence, with a count of those beyond the limit."""
    if len(names) > limit:
        return [*(Code(name, then=",") for name in names[:limit]), f"and {len(names) - limit:,} more."]
    return [Code(name, then="." if position == len(names) else ",") for position, name in enumerate(names, 1)]


def left_out(number: int) -> str:
    """Returns the sentence that follows a list that was cut."""
    return f"{number:,} more left out; the JSON report has them all."


def rest_left_out(items: Sequence[object], limit: int | None) -> list[Block]:
    """Returns the paragraph about the items beyond the limit, if there are any."""
    return [Paragraph(left_out(len(items) - limit))] if limit is not None and len(items) > limit else []


def cut_table(table: Table, limit: int | None) -> list[Block]:
    """Returns the table cut to the limit, and a sentence about any rows left out."""
    return [Table(table.headers, table.rows[:limit]), *rest_left_out(table.rows, limit)]
