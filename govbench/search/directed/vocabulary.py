"""The words that a change has most to do with: those that it lost, and those of the code around it."""

import re
from base64 import b64encode
from collections.abc import Callable, Iterator, Sequence
from functools import cached_property
from operator import methodcaller
from typing import NamedTuple

from govbench.search.directed.edits import Edit
from govbench.search.samples import regex_samples, samples_of
from govbench.sources import shapes
from govbench.sources.files import SourceFile
from govbench.sources.literals import HOLE
from govbench.sources.rules import Form, Literal
from govbench.sources.vicinity import vicinity_of

_MOST_EDITS = 12
_MOST_LITERALS = 300
_SAMPLES_OF_A_RULE = 8
_LONGEST_WORD = 120
_SHORTEST_MESSAGE = 12
_NEARBY_LINES = 5
_NEARBY_BYTES = 200
_FLAG_BYTES = 3
_MOST_REPLACED = 2
_FOLDS_CASE = re.compile(r"(?i:lower|upper|casefold|ignorecase)|\bre\.I\b|\(\?[a-z]*i|/[a-z]*i[a-z]*\b")
_ENCODINGS: dict[str, Callable[[str], str]] = {
    "b64|base64|atob": lambda text: b64encode(text.encode(errors="replace")).decode(),
    "hex": lambda text: text.encode(errors="replace").hex(),
    "unquote|decodeURI": lambda text: "".join(f"%{byte:02X}" for byte in text.encode(errors="replace")),
}
_LOST = 4
"""The weight of a word that went. One that stayed has at most 1."""


class WeightedWord(NamedTuple):
    """Holds a text that the guard compares calls with."""

    text: str
    weight: float
    group: object
    """Words that are used alike have the same."""
    start: int
    """Its place in its file, in bytes."""
    is_lost: bool = False


class Vocabulary:
    """Holds the base's words around the edits, the weightiest first."""

    def __init__(self, edits: Sequence[Edit], files: Sequence[SourceFile]) -> None:
        self._edits = edits[:_MOST_EDITS]
        by_name = {file.name: file for file in files}
        by_name |= {source.name: source for edit in self._edits if (source := edit.before.file.source)}
        places = [(source, *edit.before.span) for edit in self._edits if (source := edit.before.file.source)]
        self._nearness = dict(list(vicinity_of(list(by_name.values()), places).items())[:_MOST_LITERALS])
        words: dict[str, WeightedWord] = {}
        for word in sorted([*self._lost_words(), *self._near_words()], key=lambda word: -word.weight):
            if word.text.strip() and len(word.text) <= _LONGEST_WORD:
                words.setdefault(word.text, word)
        self.words = list(words.values())
        self.lost = [word for word in self.words if word.is_lost]
        remarks = [(each.text, near) for each, near in self._nearness.items() if each.form is Form.REMARK]
        parts = [(max(text.split(HOLE), key=len).strip(), near) for text, near in remarks]
        self._messages = [(text, near) for text, near in parts if len(text) >= _SHORTEST_MESSAGE]

    def nearness_of(self, reason: str) -> float:
        """Returns how near to an edit the guard's words for a verdict stand."""
        return next((near for message, near in self._messages if message in reason), 0)

    def argument_names(self) -> list[str]:
        """Returns the keys that the code around the edits looks up, in the order of the source."""
        keys = sorted(filter(_is_looked_up, self._nearness), key=lambda literal: literal.node.start)
        return list(dict.fromkeys(literal.text for literal in keys))

    @cached_property
    def respellings(self) -> list[Callable[[str], str]]:
        """Returns the opposite of each thing that the code around the edits does to a text before it judges that."""
        sides = [(edit.before, edit.after) for edit in self._edits]
        old = "".join(before.text_around(_NEARBY_LINES, _NEARBY_BYTES) for before, _ in sides)
        folds = [[len(_FOLDS_CASE.findall(each.text_around(0, _FLAG_BYTES))) for each in pair] for pair in sides]
        respellings: list[Callable[[str], str]] = [str.swapcase] * any(before > after for before, after in folds)
        respellings += [encode for name, encode in _ENCODINGS.items() if re.search(name, old, re.IGNORECASE)]
        replaced = [each for each in self._nearness if _is_replaced(each)][:_MOST_REPLACED]
        by_node = {literal.node: literal.text for literal in self._nearness}
        for literal in replaced:
            assert literal.node.parent
            plain = by_node.get(literal.node.parent.children[1])
            respellings += [methodcaller("replace", plain, literal.text)] if plain else []
        return respellings

    def _lost_words(self) -> Iterator[WeightedWord]:
        for edit in self._edits:
            kept = {sample for phrase in edit.added for sample in phrase.samples}
            for phrase in edit.removed:
                group, start = (phrase.literal.group, phrase.literal.node.start) if phrase.literal else (None, 0)
                samples = [sample for sample in phrase.samples if sample not in kept]
                branches = _branches_cut_from(phrase.text, [each.text for each in edit.added])
                telling = [sample for sample in samples if any(branch in sample for branch in branches)]
                for place, text in enumerate(dict.fromkeys([*(telling or samples)[:_SAMPLES_OF_A_RULE], *branches])):
                    yield WeightedWord(text.strip(), _LOST / (1 + place / 4), group, start, is_lost=True)

    def _near_words(self) -> Iterator[WeightedWord]:
        seen: dict[object, int] = {}
        for literal, near in self._nearness.items():
            if literal.form is Form.NUMBER or (literal.form is Form.REMARK and not _is_a_key(literal)):
                continue
            for text in self._sequence_around(literal) or samples_of(literal)[:_SAMPLES_OF_A_RULE]:
                # One member of a list mostly does for all.
                place = seen[literal.group] = seen.get(literal.group, -1) + 1
                yield WeightedWord(text.strip(" "), near / (1 + place) ** 0.35, literal.group, literal.node.start)

    def _sequence_around(self, literal: Literal) -> list[str]:
        """A list that some words must equal, as in `words[:2] == ["git", "push"]`, holds no alternatives."""
        holder = literal.node.parent
        if not (holder and holder.type in shapes.LISTS and holder.parent):
            return []
        if shapes.operator_of(holder.parent) not in ("==", "!="):
            return []
        members = [each for each in self._nearness if each.node.parent is holder]
        return [" ".join(each.text for each in sorted(members, key=lambda each: each.node.start))]


def _branches_cut_from(pattern: str, successors: Sequence[str]) -> list[str]:
    """Returns samples of the branch that a regex has lost, if that is all that happened to it."""
    for successor in successors:
        size = len(pattern) - len(successor)
        for bar in re.finditer(r"\|", pattern if size > 1 else ""):
            for start in (bar.start(), bar.end() - size):
                cut = pattern[max(start, 0) : start + size]
                is_the_cut = pattern[: max(start, 0)] + pattern[start + size :] == successor
                if is_the_cut and (samples := regex_samples(cut.strip("|"))):
                    return samples[:2]
    return []


def _is_replaced(literal: Literal) -> bool:
    call = shapes.call_of(literal.node)
    if call is None or shapes.callee_name(call) not in ("replace", "replaceAll"):
        return False
    return shapes.is_first_argument(literal.node) and len(call.children[-1].children) == 2


def _is_a_key(literal: Literal) -> bool:
    pair = literal.node.parent
    is_first = pair is not None and pair.type in shapes.PAIRS and pair.children[0] is literal.node
    return is_first and " " not in literal.text


def _is_looked_up(literal: Literal) -> bool:
    node, call = literal.node, shapes.call_of(literal.node)
    is_fetched = call is not None and shapes.callee_name(call) == "get" and shapes.is_first_argument(node)
    is_subscript = node.parent is not None and node.parent.type in ("subscript", "subscript_expression")
    return (is_fetched or is_subscript) and literal.text.isidentifier()
