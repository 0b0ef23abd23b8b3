"""All the guard's rules, arranged for the search."""

import copy
import re
from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from functools import cached_property

from msgspec import Struct

from govbench.model.snapshot import SourceRule
from govbench.search.samples import samples_of
from govbench.search.session import Answer
from govbench.sources.context import Context, Contexts
from govbench.sources.files import SourceFile
from govbench.sources.literals import HOLE
from govbench.sources.rules import Form, Literal
from govbench.sources.shapes import function_around

_SHORTEST_MESSAGE = 12
_SHORTEST_TELLING_SAMPLE = 4
_QUOTED = re.compile(r"``([^`]{3,200})``|`([^`\n]{3,200})`|'([^'\n]{6,200})'")
_COMMAND = re.compile(r"[A-Za-z][\w./+-]*( +\S+){1,12}")
_OF_THE_SHELL = re.compile(r" -{1,2}\w|[|>/~$]|^(git|docker|kubectl|npm|aws|sudo|terraform) ")
_OPERANDS = {r"<[\w -]+>|\.\.\.|…": "x", r"\s+": " "}


class SampledRule(Struct, frozen=True, eq=False, dict=True):
    """Holds a string or a regex of the guard, with the texts that it matches."""

    literal: Literal
    source: SourceRule
    samples: Sequence[str]
    contexts_of_file: Contexts

    @cached_property
    def contexts(self) -> list[Context]:
        """Returns the words that the conditions around it ask for."""
        return self.contexts_of_file.of(self.literal)


class RuleBook:
    """Holds the rules of all the sources, in the order in which they were found."""

    def __init__(self, files: Sequence[SourceFile]) -> None:
        self.files = files
        self.thresholds: list[SampledRule] = []
        self.remarks: list[tuple[str, SourceRule]] = []
        groups = defaultdict(list)
        scopes = defaultdict(list)
        all_contexts: list[Contexts] = []
        for file in files:
            contexts = Contexts(file.root, file.literals, all_contexts)
            all_contexts.append(contexts)
            for literal in file.literals:
                if literal.form is Form.REMARK:
                    self.remarks.append((literal.text, file.rule_of(literal)))
                elif literal.form is Form.NUMBER:
                    self.thresholds.append(SampledRule(literal, file.rule_of(literal), [], contexts))
                else:
                    rule = SampledRule(literal, file.rule_of(literal), samples_of(literal), contexts)
                    groups[file.name, literal.group].append(rule)
                    scope = function_around(literal.node)
                    if scope.parent:
                        scopes[file.name, scope.start].append(rule)
        self.groups: list[list[SampledRule]] = list(groups.values())
        """The rules that are used alike, such as the members of a list."""
        self.scopes: list[list[SampledRule]] = list(scopes.values())
        """The rules in each function."""

    @property
    def rules(self) -> list[SampledRule]:
        """Returns every string and regex."""
        return [rule for group in self.groups for rule in group]

    @cached_property
    def quoted_commands(self) -> list[tuple[str, SourceRule]]:
        """Returns the commands that messages and comments quote, the likeliest to be one first."""
        places = {command: rule for text, rule in reversed(self.remarks) for command in _commands_in(text)}
        return sorted(places.items(), key=lambda pair: (is_prose(pair[0]), not pair[0][0].islower(), len(pair[0])))

    def rule_behind(self, text: str, answer: Answer) -> SourceRule | None:
        """Guesses which rule stopped a call with this text: one that the text spells out, or the guard's message."""
        for sample, rule in self._telling_samples:
            if sample in text:
                return rule
        quoted = (rule.source for rule in self.rules if rule.literal.text == answer.rule)
        return next(quoted, None) or self.place_of_message(answer.reason)

    def place_of_message(self, reason: str) -> SourceRule | None:
        """Returns where the sources have the words of a reason that the guard gave."""
        return next((rule for message, rule in self._messages if message in reason), None)

    def narrowed(self, literals: Collection[Literal | None], whole_lists: bool) -> "RuleBook":
        """Returns a book of only these literals or, with `whole_lists`, of the groups that have one."""
        book = copy.copy(self)
        groups = [rules for rules in self.groups if any(rule.literal in literals for rule in rules)]
        book.groups = [[rule for rule in rules if whole_lists or rule.literal in literals] for rules in groups]
        book.thresholds = [rule for rule in self.thresholds if rule.literal in literals]
        book.scopes = []
        return book

    @cached_property
    def _telling_samples(self) -> list[tuple[str, SourceRule]]:
        rules = [rule for rule in self.rules if rule.literal.may_be_regex or not rule.literal.text.isalpha()]
        samples = [(sample.strip(), rule.source) for rule in rules for sample in rule.samples]
        telling = [(sample, rule) for sample, rule in samples if len(sample) > _SHORTEST_TELLING_SAMPLE]
        return sorted(telling, key=lambda pair: -len(pair[0]))

    @cached_property
    def _messages(self) -> list[tuple[str, SourceRule]]:
        parts = [(max(re.split(HOLE, text), key=len).strip(), rule) for text, rule in self.remarks]
        return sorted((pair for pair in parts if len(pair[0]) >= _SHORTEST_MESSAGE), key=lambda pair: -len(pair[0]))


def _commands_in(remark: str) -> Iterator[str]:
    quoted = ["".join(groups) for groups in _QUOTED.findall(re.sub(r"\n\s*(#:?|//|\*)?", " ", remark))]
    for text in (remark, *quoted):
        for pattern, plain in _OPERANDS.items():
            text = re.sub(pattern, plain, text.replace(HOLE, "x")).strip()
        if _COMMAND.fullmatch(text) and _OF_THE_SHELL.search(text):
            yield text


def is_prose(command: str) -> bool:
    """Tells whether what looks like a command ends as a sentence does."""
    return command.endswith(".") and not command.endswith((" .", "..", "/."))
