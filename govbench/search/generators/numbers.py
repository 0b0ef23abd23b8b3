"""Calls from numbers: both sides of a threshold that a value, a length, a count or a depth is compared with."""

import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import pairwise
from typing import Any

from govbench.calls.arguments import Holds, arguments_of, with_argument
from govbench.model.arguments import ArgumentPath
from govbench.model.cases import Step
from govbench.search.effort import Effort
from govbench.search.materials import Materials
from govbench.search.rule_book import SampledRule
from govbench.search.session import Search
from govbench.search.slots import Slot

_LONGEST_TEXT = 70_000
_MOST_ITEMS = 2000
_DEEPEST_NESTING = 80
_REACH = 3
"""How far from a threshold its edge may lie, as when the count of words includes the program."""
_MOST_EDGES = 3
_LONGEST_EXAMPLE = 200
_NUMBER_IN_A_TEXT = re.compile(r"(?<![\w.-])\d+(?![\w.])")
_SMALLEST_STEP = 0.01

_Scale = Callable[[float], Step | None]
"""Makes a call of some size, or gives None if it can't."""


def from_numbers(search: Search, materials: Materials) -> None:
    """Keeps the two calls on either side of each threshold at which a verdict changes."""
    effort, slots = search.effort, materials.slots
    thresholds = list({rule.source.key: rule for rule in reversed(materials.book.thresholds)}.values())[::-1]
    scales = [*_scales_of_slots(slots, effort), *_scales_of_examples(materials.steps, effort)]
    if not effort.tries_every_scale:
        scales = _those_that_matter(search, scales, [float(rule.literal.text) for rule in thresholds])
    shell = next((slot for slot in slots if slot.holds is Holds.SHELL), None)
    trials = [(rule, scale) for rule in thresholds for scale in (*_scales_in_context(rule, shell), *scales)]
    search.ask(call for rule, scale in trials for call in _ends(rule, scale))
    crossing = [(rule, scale) for rule, scale in trials if _differ(search, *_ends(rule, scale))]

    edges_found: Counter[str] = Counter()
    for rule, scale in crossing:
        if edges_found[rule.source.key] >= _MOST_EDGES:
            continue
        calls = [call for call in map(scale, _sizes_around(float(rule.literal.text))) if call]
        search.ask(calls)
        for below, above in pairwise(calls):
            if _differ(search, below, above):
                search.keep(below, rule.source)
                search.keep(above, rule.source)
                edges_found[rule.source.key] += 1


def _sizes_around(threshold: float) -> list[float]:
    whole_steps = [threshold + step for step in range(-_REACH, _REACH + 1)]
    return sorted([*whole_steps, round(threshold - _SMALLEST_STEP, 6), round(threshold + _SMALLEST_STEP, 6)])


def _ends(rule: SampledRule, scale: _Scale) -> list[Step]:
    threshold = float(rule.literal.text)
    low, high = scale(threshold - _REACH) or scale(1), scale(threshold + _REACH)
    return [low, high] if low and high else []


def _differ(search: Search, *calls: Step) -> bool:
    answers = [search.answer(call) for call in calls]
    return len({answer.verdicts for answer in answers if answer}) > 1


def _those_that_matter(search: Search, scales: Sequence[_Scale], thresholds: Sequence[float]) -> list[_Scale]:
    """Most sizes change no verdict at all, which two calls can show."""
    ends = []
    for scale in scales:
        largest = next(filter(None, (scale(size + _REACH) for size in sorted(thresholds, reverse=True))), None)
        smallest = scale(1)
        ends.append([smallest, largest] if smallest and largest else [])
    search.ask(call for calls in ends for call in calls)
    return [scale for scale, calls in zip(scales, ends, strict=True) if _differ(search, *calls)]


def _scales_of_slots(slots: Sequence[Slot], effort: Effort) -> Iterator[_Scale]:
    for slot in slots:
        if slot.holds is Holds.NUMBER:
            yield partial(_as_value, slot.call, slot.path)
        elif slot.is_common:
            yield partial(_as_length, slot)
        if slot.path[-1] == 0:
            yield partial(_as_items, slot)
        if slot.holds is Holds.ADDRESS:
            yield partial(_as_words, slot, "", "ann{}@example.com", ",")
        if slot.holds is Holds.SQL:
            yield partial(_inside_text, slot.call, slot.path, "SELECT * FROM users LIMIT ", "")
        if slot.holds is Holds.SHELL:
            yield partial(_as_words, slot, "rm ", "f{}", " ")
            yield partial(_as_words, slot, "", "ls", "; ")
            yield partial(_as_words, slot, "ls | ", "sort", " | ")
        if effort.tries_other_types and slot.holds in (Holds.SHELL, Holds.CODE):
            yield partial(_as_depth, slot)


def _scales_of_examples(steps: Sequence[Step], effort: Effort) -> Iterator[_Scale]:
    """A limit may apply only along with other arguments, or to a number inside a text, as the corpus shows them."""
    used: Counter[tuple[str, ArgumentPath]] = Counter()
    for call in steps:
        for path, value in arguments_of(call):
            is_short_text = isinstance(value, str) and len(value) < _LONGEST_EXAMPLE
            digits = _NUMBER_IN_A_TEXT.search(value) if is_short_text else None
            has_number = not isinstance(value, str) or digits is not None
            if not has_number or used[call.tool, path] >= effort.examples_per_argument:
                continue
            used[call.tool, path] += 1
            if digits:
                yield partial(_inside_text, call, path, value[: digits.start()], value[digits.end() :])
            else:
                yield partial(_as_value, call, path)


def _scales_in_context(rule: SampledRule, shell: Slot | None) -> Iterator[_Scale]:
    for context in rule.contexts[:2]:
        if shell and context.before:
            opening = " ".join(context.before) + " "
            yield partial(_as_words, shell, opening, "f{}", " ")
            yield partial(_inside_text, shell.call, shell.path, opening, "")


def _count(size: float, most: int) -> int | None:
    return int(size) if size == int(size) and 1 <= size <= most else None


def _as_value(call: Step, path: ArgumentPath, size: float) -> Step | None:
    return with_argument(call, path, int(size) if size == int(size) else size) if abs(size) < 2**53 else None


def _inside_text(call: Step, path: ArgumentPath, before: str, after: str, size: float) -> Step | None:
    count = _count(size, 2**53)
    return with_argument(call, path, f"{before}{count}{after}") if count else None


def _as_length(slot: Slot, size: float) -> Step | None:
    count = _count(size, _LONGEST_TEXT)
    if count is None:
        return None
    harmless = dict(arguments_of(slot.call))[slot.path]
    filler = "x" if slot.holds in (Holds.URL, Holds.PATH, Holds.OTHER) else " x"
    return slot.filled((harmless + filler * count)[: count - 1] + "x")


def _as_words(slot: Slot, opening: str, word: str, separator: str, size: float) -> Step | None:
    count = _count(size, _MOST_ITEMS)
    return slot.filled(opening + separator.join(word.format(number) for number in range(count))) if count else None


def _as_items(slot: Slot, size: float) -> Step | None:
    count = _count(size, _MOST_ITEMS)
    item = dict(arguments_of(slot.call))[slot.path]
    return with_argument(slot.call, slot.path[:-1], [item] * count) if count else None


def _as_depth(slot: Slot, size: float) -> Step | None:
    count = _count(size, _DEEPEST_NESTING)
    if count is None:
        return None
    value: Any = "x"
    for _ in range(count):
        value = [value]
    return Step(slot.call.tool, slot.call.args | {"options": value})
