"""All the guard's rules, arranged for the search."""

import re
from collections import defaultdict
from collections.abc import Sequence
from functools import cached_property

from msgspec import Struct

from govbench.model.snapshot import SourceRule
from govbench.search.samples import samples_of
from govbench.sources.context import Context, Contexts
from govbench.sources.files import SourceFile
from govbench.sources.literals import HOLE
from govbench.sources.rules import Form, Literal
from govbench.sources.shapes import function_around

_SHORTEST_MESSAGE = 12
_SHORTEST_TELLING_SAMPLE = 4


class Rule(Struct, frozen=True, eq=False, dict=True):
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
        self.thresholds: list[Rule] = []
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
                    self.thresholds.append(Rule(literal, file.rule_of(literal), [], contexts))
                else:
                    rule = Rule(literal, file.rule_of(literal), samples_of(literal), contexts)
                    groups[file.name, literal.group].append(rule)
                    scope = function_around(literal.node)
                    if scope.parent:
                        scopes[file.name, scope.start].append(rule)
        self.groups: list[list[Rule]] = list(groups.values())
        """The rules that are used alike, such as the members of a list."""
        self.scopes: list[list[Rule]] = list(scopes.values())
        """The rules in each function."""

    @property
    def rules(self) -> list[Rule]:
        """Returns every string and regex."""
        return [rule for group in self.groups for rule in group]

    def rule_behind(self, text: str, reason: str) -> SourceRule | None:
        """Guesses which rule stopped a call with this text: one that the text spells out, or the guard's message."""
        for sample, rule in self._telling_samples:
            if sample in text:
                return rule
        quoted = (rule.source for rule in self.rules if reason.startswith(f"{rule.literal.text} is in "))
        return next(quoted, None) or next((rule for message, rule in self._messages if message in reason), None)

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
