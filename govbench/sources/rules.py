"""The rules in a source file: the strings, regexes and numbers that a guard compares calls with."""

import hashlib
import re
from enum import Enum, auto

from msgspec import Struct

from govbench.sources import shapes
from govbench.sources.literals import HOLE, is_string, number_of, shell_patterns, text_of
from govbench.sources.syntax import Language, Node, parse

_REGEX_SYNTAX = re.compile(r"\\[bBsSdDwW.($/]|\.[*+]|\[[^\]]+\]|\(\?|\(.*\|.*\)|^\^.|[^ |]\|[^ |]|.\$$| [+*]\S|\)[?*+]")
_REGEX_CALLS = {"compile", "RegExp", "search", "match", "fullmatch", "findall", "finditer", "re_match"}
_MATCHING_CALLS = {
    "startswith", "endswith", "startsWith", "endsWith", "includes", "indexOf", "has", "contains", "find", "count",
    "fnmatch", "fnmatchcase", "minimatch", "is_relative_to",
}  # fmt: skip
_MESSAGE_NAMES = re.compile(
    r"(^|_)(reasons?|messages?|msg|descriptions?|desc|details?|explanation|label|title|help|hint|why|note|comment|id"
    r"|example|category|severity|version|doc)$|^__\w+__$|^\$schema$",
    re.IGNORECASE,
)
_OUTPUT_CALLS = {"dumps", "stringify", "print", "log", "error", "warn", "warning", "info", "debug", "write"}
_ADDING_CALLS = re.compile(
    r"append|extend|insert|update|push|unshift|(add|register|deny|block|forbid)(?!_argument)(_\w+|[A-Z]\w*)?"
)
_RULE_LISTS = re.compile(r"\b[A-Z][A-Z_]{2,}\.|(?i:rule|pattern|polic|den(y|ied)|block|forbid|banned|allow|protected)")
_NO_RULE_LISTS = re.compile(r"(?i)sys\.path|parser|logg|handler|router|environ|reason|message|error|violation|finding")
_MAX_RULES = 20_000
_WIDE_SEPARATOR = r"\t| (?:=>?|::|\|) "
_MOST_FIELDS = 50


class Form(Enum):
    """Says what kind of literal something is."""

    TEXT = auto()
    """A string, which may be a glob or, where it looks like one, a regex."""
    REGEX = auto()
    NUMBER = auto()
    REMARK = auto()
    """A message, an example or a comment. It is no rule, but it often quotes a call that a rule stops."""


class Literal(Struct, frozen=True, eq=False, kw_only=True):
    """Holds one string, regex or number of a source, and its place."""

    form: Form
    text: str
    node: Node
    group: tuple[int, str]
    """Literals that are used alike, such as the members of one list, have the same."""
    is_listed: bool = False

    @property
    def key(self) -> str:
        """Returns a digest of what it says, wherever it stands."""
        return key_of(self.text)

    @property
    def is_rule(self) -> bool:
        """Tells whether calls are compared with it."""
        return self.form is not Form.REMARK

    @property
    def may_be_regex(self) -> bool:
        """Tells whether it is a regex, or has the looks of one."""
        return self.form is Form.REGEX or (self.form is Form.TEXT and looks_like_regex(self.text))


def key_of(text: str) -> str:
    """Returns the key of a rule that says this."""
    return hashlib.sha256(text.encode()).hexdigest()[:8]


def looks_like_regex(text: str) -> bool:
    """Tells whether a string has syntax that only a regex would."""
    return bool(_REGEX_SYNTAX.search(text[:1000]))


def literals_in(root: Node, language: Language) -> list[Literal]:
    """Returns the file's rules and remarks, in the order of the source."""
    return _LiteralReader(root, language).read()[:_MAX_RULES]


class _LiteralReader:
    def __init__(self, root: Node, language: Language) -> None:
        self._root = root
        self._language = language
        self._constants: dict[str, str] = {}

    def read(self) -> list[Literal]:
        literals = []
        read_up_to = 0
        for node in self._root.walk():
            if node.start < read_up_to:
                continue
            found = self._literals_at(node)
            if found:
                literals += found
                read_up_to = max(literal.node.end for literal in found)
        return [literal for literal in literals if literal.text.strip(HOLE)]

    def _literals_at(self, node: Node) -> list[Literal]:
        if node.type == "comment":
            return [_remark(node.text, node)]
        if self._language is Language.SHELL:
            return self._shell_literals_at(node)
        if self._language is Language.TEXT:
            return _rules_on_line(node) if node.parent else []
        number = number_of(node)
        if number is not None:
            return self._threshold(number, node)
        is_sum = node.operator == "+" and any(map(is_string, node.children))
        text = text_of(node, self._language, self._constants) if is_sum or is_string(node) else None
        if text is None:
            return []
        self._note_constant(node, text)
        is_inline_hook = self._language.is_data and shapes.name_of(node) in ("command", "bash")
        return [self._classified(text, node), *(_rules_in_command(text, node) if is_inline_hook else ())]

    def _shell_literals_at(self, node: Node) -> list[Literal]:
        number = number_of(node)
        if number is not None:
            return self._threshold(number, node)
        literals = []
        for text, is_regex, part, holder in shell_patterns(node, self._constants):
            self._note_constant(part, text)
            if holder is None or _MESSAGE_NAMES.search(shapes.name_of(part)):
                literals.append(_remark(text, part))
            else:
                form = Form.REGEX if is_regex else Form.TEXT
                is_listed = holder.type in ("array", "for_statement")
                literals.append(Literal(form=form, text=text, node=part, group=(holder.start, ""), is_listed=is_listed))
        return literals

    def _note_constant(self, node: Node, text: str) -> None:
        name = shapes.name_of(node)
        if name and HOLE not in text:
            self._constants[name] = text

    def _threshold(self, number: float, node: Node) -> list[Literal]:
        """Comparisons with 0, 1 and 2 are nearly always about the shape of a list, and are left out."""
        value = shapes.outermost(node)
        name = shapes.name_of(node)
        is_compared = value.parent is not None and shapes.operator_of(value.parent) in shapes.ORDERINGS
        is_setting = bool(name) and (self._language.is_data or bool(re.search("max|min|limit|thresh|[A-Z]{3}", name)))
        if (is_compared or is_setting) and number not in (0, 1, 2) and not _MESSAGE_NAMES.search(name):
            return [Literal(form=Form.NUMBER, text=repr(number), node=node, group=(node.start, ""))]
        return []

    def _classified(self, text: str, node: Node) -> Literal:
        value = shapes.outermost(node)
        call = shapes.call_of(node)
        is_pattern_argument = call and shapes.callee_name(call) in _REGEX_CALLS and shapes.is_first_argument(node)
        form = Form.REGEX if node.type == "regex" or is_pattern_argument else Form.TEXT
        if form is Form.TEXT and _MESSAGE_NAMES.search(shapes.name_of(node)):
            return _remark(text, node)

        adding = None if self._language.is_data else adding_call_around(value)
        if adding and _is_added_rule(text, value, adding, form):
            return Literal(form=form, text=text, node=node, group=(0, adding.children[0].text[:80]), is_listed=True)

        group = self._collection_around(value)
        if group and (form is Form.REGEX or self._is_entry(text, value)):
            return Literal(form=form, text=text, node=node, group=group, is_listed=True)
        if not group or form is Form.REGEX:
            group = _use_of(value, text, form)
            if group:
                return Literal(form=form, text=text, node=node, group=group)
        return _remark(text, node)

    def _collection_around(self, value: Node) -> tuple[int, str] | None:
        """In a table, which is a collection of rows, each column is a group."""
        holder, column = value.parent, ""
        if holder and holder.type in shapes.PAIRS:
            column = "key" if holder.children[0] is value else "value"
            holder = holder.parent
        if holder is None or (holder.type not in shapes.LISTS and holder.type not in shapes.MAPPINGS and not column):
            return None
        table = shapes.table_of(holder)
        if table is None:
            return holder.start, column
        return table.start, shapes.name_of(value) or column or str(holder.children.index(value))

    def _is_entry(self, text: str, value: Node) -> bool:
        """Tells a collection's rules from its field names, and from the messages beside them."""
        assert value.parent
        is_key = value.parent.type in shapes.PAIRS and value.parent.children[0] is value
        collection = value.parent.parent if value.parent.type in shapes.PAIRS else value.parent
        if collection is None or _is_output(collection):
            return False
        if is_key:
            return shapes.table_of(collection) is None and not _MESSAGE_NAMES.search(text)
        if looks_like_regex(text):
            return True
        is_beside_a_pattern = (
            shapes.table_of(collection) and collection.type in shapes.LISTS and collection.children[0] is not value
        )
        is_field = value.parent.type in shapes.PAIRS and not self._language.is_data
        return not ((is_beside_a_pattern or is_field) and _is_prose(text, fewest_words=2))


def _rules_on_line(line: Node) -> list[Literal]:
    """Only the guard knows whether a line is one rule, a row or a setting, so its fields are tried as well."""
    whole = re.sub(r"\s+#\s.*", "", line.text)
    is_regex = looks_like_regex(whole)
    fields = re.split(_WIDE_SEPARATOR if is_regex else rf"{_WIDE_SEPARATOR}|[,;=]|: ", whole)[:_MOST_FIELDS]
    texts = dict.fromkeys([whole, *(field.strip(" \"'") for field in fields)])
    return [
        Literal(form=Form.TEXT, text=text, node=line, group=(0, str(column)), is_listed=True)
        for column, text in enumerate(texts)
    ]


def _rules_in_command(command: str, node: Node) -> list[Literal]:
    """A hook may be a few words of shell in a settings file. Its rules get the place of that whole string."""
    root, _ = parse(command.encode(errors="replace"), Language.SHELL)
    return [
        Literal(form=each.form, text=each.text, node=node, group=(node.start, str(each.group)))
        for each in literals_in(root, Language.SHELL)
        if each.form in (Form.TEXT, Form.REGEX)
    ]


def adding_call_around(value: Node) -> Node | None:
    """Returns the statement's call, such as `DENIED.append(...)`, if it adds the value, or its row, to the rules."""
    for node in value.ancestors():
        if node.type in shapes.FUNCTIONS or node.type in ("lambda", "arrow_function"):
            return None
        if node.type == "expression_statement":
            call = node.children[0]
            if call.type not in shapes.CALLS or not _ADDING_CALLS.fullmatch(shapes.callee_name(call)):
                return None
            receiver = call.children[0].text.rpartition(".")[0]
            # Inside a function, most lists that grow hold its findings or its output.
            is_lasting = not shapes.function_around(call).parent or _RULE_LISTS.search(call.children[0].text)
            return call if is_lasting and not _NO_RULE_LISTS.search(receiver) else None
    return None


def _is_added_rule(text: str, value: Node, adding: Node, form: Form) -> bool:
    """A collection's members are judged as such, and a sentence after the first argument is a message."""
    holder = value.parent
    if holder is None or (holder.type not in ("argument_list", "arguments", "keyword_argument")):
        return False
    call = shapes.call_of(value)
    is_first = call is not None and shapes.is_first_argument(value)
    if call and call is not adding and not shapes.callee_name(call)[:1].isupper() and form is Form.TEXT:
        return False
    return form is Form.REGEX or looks_like_regex(text) or not _is_prose(text, fewest_words=5 if is_first else 3)


def _use_of(value: Node, text: str, form: Form) -> tuple[int, str] | None:
    """Returns the group of a literal that stands alone, or None if nothing suggests that it is a rule."""
    holder = value.parent
    if holder is None:
        return None
    scope = shapes.function_around(value).start
    call = shapes.call_of(value)
    if shapes.operator_of(holder):
        other_side = [child.text for child in holder.children if child is not value]
        is_plumbing = any(side == "__name__" or side.startswith("typeof") for side in other_side)
        return None if is_plumbing else (scope, " ".join(other_side)[:80])
    if holder.type in ("switch_case", "case_clause") and holder.parent:
        return holder.parent.start, ""
    if call and (shapes.callee_name(call) in _MATCHING_CALLS or (text.startswith("-") and " " not in text)):
        return scope, call.children[0].text[:80]
    if form is Form.REGEX:
        return value.start, ""
    is_constant = holder.type in shapes.ASSIGNMENTS and not _is_prose(text, fewest_words=4)
    is_argument = holder.type == "keyword_argument" or call is not None
    if is_constant or (is_argument and looks_like_regex(text) and HOLE not in text and not _is_prose(text, 5)):
        return value.start, ""
    return None


def _is_output(collection: Node) -> bool:
    """What is returned or printed is the guard's answer, not a rule."""
    for ancestor in collection.ancestors():
        if ancestor.type in ("return_statement", "subscript") and ancestor is collection.parent:
            return True
        if ancestor.type in shapes.CALLS:
            return shapes.callee_name(ancestor) in _OUTPUT_CALLS
        if ancestor.type not in {*shapes.PAIRS, *shapes.MAPPINGS, "argument_list", "arguments"}:
            return ancestor.type == "return_statement" or shapes.name_of(collection) == "__all__"
    return False


def _is_prose(text: str, fewest_words: int) -> bool:
    return (
        sum(word.strip(".,:;").replace("-", "x", 1).isalpha() and word[0] != "-" for word in text.split())
        >= fewest_words
    )


def _remark(text: str, node: Node) -> Literal:
    return Literal(form=Form.REMARK, text=text, node=node, group=(node.start, ""))
