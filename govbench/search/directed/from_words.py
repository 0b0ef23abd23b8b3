"""Calls that are made of the words around a change alone, and start from no stopped call."""

import re
from collections.abc import Iterator, Sequence
from itertools import permutations

from msgspec.structs import replace

from govbench.model.cases import Step
from govbench.search.directed.leads import Leads
from govbench.search.directed.vocabulary import WeightedWord
from govbench.search.slots import NEUTRAL

_WORDS_IN_TEMPLATES = 4
_WORDS_OF_A_SENTENCE = 7
_MOST_ODD_NAMES = 6
_ODD_VALUES = (5, [["x"]], {"name": "x"})
# Many guards have other rules for a command that they can't take apart.
_UNREADABLE = ("{} x 'x", "{} x \\", "$x {} x", f"{NEUTRAL} {{}} x")


def in_templates(leads: Leads, words: Sequence[WeightedWord]) -> Iterator[Step]:
    """Yields the first few words in every call that a rule's text could belong in."""
    templates, texts = leads.base.templates, [word.text for word in words[:_WORDS_IN_TEMPLATES]]
    if templates.shell:
        yield from (templates.shell.filled(frame.format(text)) for text in texts[:2] for frame in _UNREADABLE)
    for one_for_each in zip(*(templates.ordered(text, ()) for text in texts), strict=False):
        yield from (template.filled(text) for text, template in zip(texts, one_for_each, strict=True))


def as_sentences(leads: Leads, words: Sequence[WeightedWord]) -> Iterator[Step]:
    """Yields commands with a word from each of several lists, such as a program, its verb and an operand."""
    shell = leads.base.templates.shell
    texts = [word.text for word in one_of_each_list(words)[:_WORDS_OF_A_SENTENCE]]
    sentences = [each for size in (2, 3, 4) for each in permutations(texts, size) if not each[0].startswith("-")]
    sentences.sort(key=lambda sentence: len(sentence) + sum(map(texts.index, sentence)))
    yield from (shell.filled(" ".join([*sentence, "x"])) for sentence in sentences if shell)


def one_of_each_list(words: Sequence[WeightedWord]) -> list[WeightedWord]:
    """Returns the first of each group of words, less those that are only signs."""
    firsts: dict[object, WeightedWord] = {}
    for word in words:
        if re.search(r"\w", word.text):
            firsts.setdefault(word.group, word)
    return list(firsts.values())


def as_arguments(leads: Leads, names: Sequence[str]) -> Iterator[Step]:
    """Yields calls in which a row that a table lost gives the values of arguments that no case has."""
    for usual in (slot.call for slot in leads.base.slots[:1]):
        for row in ([phrase.text for phrase in edit.removed] for edit in leads.edits if edit.removed):
            for start in range(len(names) - len(row) + 1):
                yield replace(usual, args=usual.args | dict(zip(names[start:], row, strict=False)))


def as_names(leads: Leads, words: Sequence[WeightedWord]) -> Iterator[Step]:
    """Yields calls in which a word names an argument of an unusual type, or the tool."""
    names = [word.text for word in words if word.text.isidentifier()]
    for usual in (slot.call for slot in leads.base.slots[:1]):
        for name in names[:_MOST_ODD_NAMES]:
            yield from (replace(usual, args=usual.args | {name: value}) for value in _ODD_VALUES)
    calls = [call for word in words[:1] for call in leads.calls_for(word.text)]
    yield from (replace(call, tool=name) for name in names for call in calls)
