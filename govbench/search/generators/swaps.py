"""Calls from swaps: where a stopped call holds one member of a list, its siblings."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from govbench.calls.arguments import arguments_of, text_of, with_argument
from govbench.guards.kind import Renaming
from govbench.model.arguments import ArgumentPath
from govbench.model.cases import Step
from govbench.search.materials import Materials
from govbench.search.rule_book import RuleBook, SampledRule
from govbench.search.session import Search, reason_of
from govbench.search.slots import ToolNames
from govbench.search.templates import neutral_like

_MOST_SAMPLES = 30
_LONGEST_SAMPLE = 60
_LONGEST_CALL = 300
_WORD_PATTERNS = (r"[^\s'\"]+", r"[^\s'\"=/:;|&(),@]+", r"[A-Za-z0-9_]+", r"\.[A-Za-z0-9]+$")


class _WordGap(NamedTuple):
    """Describes a stopped call, and the place of one word in it: in an argument, an argument's name or the tool's."""

    call: Step
    word: str
    path: ArgumentPath | None = None
    start: int = 0
    is_key: bool = False

    def filled(self, word: str) -> Step:
        call = self.call
        if self.is_key:
            args = {word if key == self.word else key: value for key, value in call.args.items()}
            return Step(call.tool, args, context=call.context)
        if self.path is None:
            return Step(word, call.args, context=call.context)
        text = dict(arguments_of(call))[self.path]
        return with_argument(call, self.path, text[: self.start] + word + text[self.start + len(self.word) :])

    def control(self) -> Step:
        return self.filled(neutral_like(self.word))


def from_swaps(search: Search, materials: Materials) -> None:
    """Keeps a call for each member that is stopped in a sibling's place, where a harmless word is not."""
    effort, book = search.effort, materials.book
    gaps = _gaps_by_word(search, materials.tool_names)
    if effort.tries_every_swap:
        # Literals that only share a function are less alike, so they come last.
        families = [*book.groups, *book.scopes]
    else:
        families = [rules for rules in book.groups if rules[0].literal.is_listed or len(rules) > 1]
    work = []
    for rules in families:
        samples = [(sample, rule) for rule in rules for sample in rule.samples[:_MOST_SAMPLES]]
        words = {sample: rule for sample, rule in samples if len(sample) < _LONGEST_SAMPLE}
        is_pinned = all(search.is_pinned(rule.source.key) for rule in rules)
        if not is_pinned or (effort.tries_every_swap and len(rules) > 1):
            work.append((words, _spread([gaps.get(word, []) for word in words])[: effort.gaps_tried]))
    search.ask(gap.control() for _, candidates in work for gap in candidates)

    swaps = [
        (words, [gap for gap in candidates if search.is_stronger(gap.call, gap.control())])
        for words, candidates in work
    ]
    known_reasons = _reasons_by_word(search, book)
    settled: set[tuple[int, str]] = set()
    for turn in range(effort.gaps_used):
        trials = [
            (number, gap, word, rule)
            for number, (words, useful) in enumerate(swaps)
            for gap in useful[turn : turn + 1]
            for word, rule in words.items()
            if (number, word) not in settled and _is_worth_a_swap(search, rule, word, gap)
        ]
        search.ask(call for _, gap, word, _ in trials for call in (gap.filled(neutral_like(word)), gap.filled(word)))
        for number, gap, word, rule in trials:
            answer = search.answer(gap.filled(word))
            if answer and search.is_stronger(gap.filled(word), gap.filled(neutral_like(word))):
                # A word may be in several lists. Its calls pin different ones only if the guard's reasons differ.
                reason = (word, *reason_of(gap.filled(word), answer)[1:])
                if gap.path is None or not answer.reason or reason not in known_reasons:
                    search.keep(gap.filled(word), rule.source)
                known_reasons.add(reason)
                settled.add((number, word))


def _reasons_by_word(search: Search, book: RuleBook) -> set[tuple[object, ...]]:
    samples = {rule.source.key: rule.samples for rule in book.rules}
    return {
        (word, *reason_of(kept.call, kept.answer)[1:])
        for kept in search.kept.values()
        for word in samples.get(kept.rule.key, ())
        if word in text_of(kept.call)
    }


def _is_worth_a_swap(search: Search, rule: SampledRule, word: str, gap: _WordGap) -> bool:
    """A rule that is pinned may be so for another list that has the same word, but a slow guard can't be asked all."""
    fits = gap.path is not None or re.fullmatch(r"[\w.-]+", word) is not None
    return fits and (search.effort.tries_every_swap or not search.is_pinned(rule.source.key))


def _spread(lists: Sequence[Sequence[_WordGap]]) -> list[_WordGap]:
    """Returns the first gap of each word, then the second of each, and so on."""
    ranked = [(rank, gap) for gaps in lists for rank, gap in enumerate(gaps)]
    return [gap for _, gap in sorted(ranked, key=lambda pair: pair[0])]


def _gaps_by_word(search: Search, layers: Sequence[ToolNames]) -> dict[str, list[_WordGap]]:
    calls = sorted((call for call, _ in search.stopped()), key=lambda call: len(str(call.args)))
    calls = [call for call in calls if len(str(call.args)) <= _LONGEST_CALL]
    # A guard's lists of tools and arguments have the names that it knows them by.
    renamed = [_renamed(call, layer[call.tool]) for layer in layers for call in calls if call.tool in layer]
    one_of_each_tool = list({call.tool: call for call in reversed(renamed)}.values())
    search.ask(one_of_each_tool)

    gaps: defaultdict[str, list[_WordGap]] = defaultdict(list)
    shapes = set()
    for call in (*one_of_each_tool, *calls):
        for gap in _gaps_in(call):
            # Calls that begin alike are likely to be stopped alike, and one of them is enough.
            opening = str(next(iter(call.args.values()), "")).split()[:2]
            shape = (gap.word, call.tool, gap.path, *opening)
            if shape not in shapes and len(gaps[gap.word]) < search.effort.gaps_tried:
                shapes.add(shape)
                gaps[gap.word].append(gap)
    return gaps


def _gaps_in(call: Step) -> Iterator[_WordGap]:
    yield _WordGap(call, call.tool)
    yield from (_WordGap(call, key, is_key=True) for key in call.args)
    for path, value in arguments_of(call):
        if isinstance(value, str):
            found = {(match[0], match.start()): None for each in _WORD_PATTERNS for match in re.finditer(each, value)}
            yield from (_WordGap(call, word, path, start) for word, start in found)


def _renamed(call: Step, renaming: Renaming) -> Step:
    return Step(renaming.name or call.tool, {renaming.args.get(key, key): value for key, value in call.args.items()})
