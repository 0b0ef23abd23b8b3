"""Calls to each of a team's own tools: as they are, with each argument varied, and with what the tool might return."""

import math
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import Any, NamedTuple

from msgspec.structs import replace

from govbench.calls.arguments import Holds, arguments_of, likely_holds, with_argument
from govbench.model.arguments import ArgumentPath, leaves
from govbench.model.cases import Stage, Step
from govbench.model.verdicts import STRENGTH, Verdict
from govbench.search.materials import Materials
from govbench.search.own_calls import ResultForm, Word, place_of, words_of
from govbench.search.session import Search
from govbench.search.slots import NEUTRAL

_LADDER = (-1, 0, 1, 1000, 10**6, 10**9)
_LARGE = 10**6
_NAME = re.compile(r"[\w-]{2,24}")
_IDENTIFIER = re.compile(r"\b[A-Za-z_-]{0,12}\d[\w-]{0,40}")
_MOST_EDGES = 4
_MOST_OWN_VALUES = 12
_CENT = 0.01
_WORDS_PINNED_FOR_EVERY_TOOL = 2
_MOST_TOOLS_FOR_RESULTS = 6
_PLAIN_RESULT = "The tool ran."
_FRAMES = {Holds.ADDRESS: ("@", "ann@{}"), Holds.URL: ("://", "https://{}/")}
"""By what an argument holds: the sign that a word is one already, and what else to make of it."""


def from_inventory(search: Search, materials: Materials) -> None:
    """Keeps a call to every tool, stopped or not, and each change of one argument that alters its verdict."""
    search.ask(materials.own_calls)
    materials.own_calls += _past_ownership(search, materials.own_calls)
    for call in materials.own_calls:
        search.keep(call, place_of(call.tool, materials.book.files))
    vary_arguments(search, materials, materials.own_calls)


def _past_ownership(search: Search, calls: Sequence[Step]) -> list[Step]:
    """Returns stopped calls with a value that gets them further, such as the caller's own account.

    Until a check of ownership is met, it hides every rule behind it. The context may hold the value, or the refusal
    may name it.
    """
    opened = []
    for call in filter(search.stops, calls):
        answer = search.answer(call)
        of_context = [value for _, value in leaves(call.context or {}) if isinstance(value, str)]
        texts = dict.fromkeys([*of_context, *_IDENTIFIER.findall(answer.reason if answer else "")])
        paths = [path for path, value in arguments_of(call) if isinstance(value, str)]
        tries = [with_argument(call, path, text) for text in list(texts)[:_MOST_OWN_VALUES] for path in paths]
        search.ask(tries)
        opened += [each for each in tries if search.is_stronger(call, each)][:1]
    return opened


def vary_arguments(search: Search, materials: Materials, calls: Sequence[Step]) -> None:
    """Keeps the other values, near misses and both sides of each limit that alter the verdicts of these calls."""
    calls = [call for call in calls if search.answer(call)]
    others = [(call, path, value, _other_than(value)) for call in calls for path, value in _leaves_of(call)]
    search.ask(with_argument(call, path, other) for call, path, _, other in others)
    # A check of equality may come to look only at the start, or at a part.
    near_misses = [
        (call, path, value, near)
        for call, path, value, other in others
        if isinstance(value, str) and search.is_stronger(with_argument(call, path, other), call)
        for near in (f"{value}x", f"x{value}", value[:-1], "")
    ]
    search.ask(with_argument(call, path, near) for call, path, _, near in near_misses)
    for call, path, _, other in (*others, *near_misses):
        search.keep_if_it_counts(with_argument(call, path, other), call, place_of(call.tool, materials.book.files))
    _keep_limits(search, materials, calls)


def _leaves_of(call: Step) -> list[tuple[ArgumentPath, Any]]:
    return [(path, value) for path, value in leaves(call.args) if isinstance(value, str | bool)]


def _other_than(value: str | bool) -> str | bool:
    return NEUTRAL if isinstance(value, str) else not value


class _Span(NamedTuple):
    call: Step
    path: ArgumentPath
    low: float
    high: float

    def at(self, number: float) -> Step:
        return with_argument(self.call, self.path, number)


def _keep_limits(search: Search, materials: Materials, calls: Sequence[Step]) -> None:
    """Finds each limit by halving, since it may be in a table, in the context or worked out, where no rule shows it."""
    thresholds = {float(rule.literal.text): rule.source for rule in reversed(materials.book.thresholds)}
    numbers = [(call, path, value) for call in calls for path, value in arguments_of(call) if type(value) is not str]
    ladders = [(call, path, sorted({*_LADDER, math.floor(value)})) for call, path, value in numbers]
    search.ask(with_argument(call, path, rung) for call, path, ladder in ladders for rung in ladder)
    spans = [_Span(call, path, *ends) for call, path, ladder in ladders for ends in pairwise(ladder)]
    edges: list[_Span] = []
    while spans and search.room > 0:
        spans = _widest_apart(search, spans)
        edges += [span for span in spans if span.high - span.low <= 1 and _crosses(search, span)]
        middles = [(span, _middle(span, thresholds)) for span in spans if span.high - span.low > 1]
        search.ask(span.at(middle) for span, middle in middles)
        spans = [half for span, middle in middles for half in (span._replace(high=middle), span._replace(low=middle))]

    search.ask(span.at(number) for span in edges for number in _cents_within(span))
    for span in edges:
        rule = thresholds.get(span.low) or thresholds.get(span.high) or place_of(span.call.tool, materials.book.files)
        stopped = [number for number in _cents_within(span) if search.stops(span.at(number))]
        rises = search.is_stronger(span.at(span.high), span.at(span.low))
        for number in (span.low, span.high, *(stopped[:1] if rises else stopped[-1:])):
            search.keep(span.at(number), rule)


def _crosses(search: Search, span: _Span) -> bool:
    low, high = search.answer(span.at(span.low)), search.answer(span.at(span.high))
    return bool(low and high and low.verdicts != high.verdicts)


def _widest_apart(search: Search, spans: Sequence[_Span]) -> list[_Span]:
    """Returns the spans that hold a limit, or that end past the schema's own maximum and so may hide one."""
    chosen = []
    counts: Counter[tuple[int, ArgumentPath]] = Counter()
    for span in spans:
        is_cut_off = span.low > 0 and search.answer(span.at(span.low)) and not search.answer(span.at(span.high))
        if (_crosses(search, span) or is_cut_off) and counts[id(span.call), span.path] < _MOST_EDGES:
            counts[id(span.call), span.path] += 1
            chosen.append(span)
    return chosen


def _middle(span: _Span, thresholds: dict[float, Any]) -> int:
    """A number in the source is the likeliest limit, and saves the halving."""
    near = sorted({math.floor(each) + step for each in thresholds if abs(each) < 2**53 for step in (-1, 0, 1)})
    within = [number for number in near if span.low < number < span.high]
    return within[len(within) // 2] if within else int(span.low + span.high) // 2


def _cents_within(span: _Span) -> tuple[float, float]:
    return round(span.low + _CENT, 2), round(span.high - _CENT, 2)


def from_words(search: Search, materials: Materials) -> None:
    """Keeps a call for each of the guard's words that alters a verdict. A call that one lets through is varied too."""
    opened = _try_words(search, materials, _most_open(search, materials.own_calls))
    vary_arguments(search, materials, opened)
    _try_words(search, materials, opened)
    materials.own_calls += opened


def from_limits_by_word(search: Search, materials: Materials) -> None:
    """Keeps the limits that hold only while a text has some value, as a cap on the sum does for one currency."""
    names = [text for text, source in words_of(materials.book) if source and _NAME.fullmatch(text)]
    limited = []
    for call in _most_open(search, materials.own_calls):
        large = call
        for path in [path for path, value in arguments_of(call) if not isinstance(value, str)]:
            large = with_argument(large, path, _LARGE)
        search.ask([large])
        if large == call or search.answer(large) is None:
            continue
        trials = [(paths, name) for paths in _groups_of_texts(search, call) for name in names]
        search.ask(_with_word(large, *trial) for trial in trials)
        telling = [trial for trial in trials if search.is_stronger(_with_word(large, *trial), large)]
        small = [_with_word(call, *trial) for trial in telling]
        search.ask(small)
        # A word that is stopped whatever the numbers is pinned already.
        limited += [each for each in small if not search.is_stronger(each, call)][:_MOST_EDGES]
    _keep_limits(search, materials, limited)


def _most_open(search: Search, calls: Sequence[Step]) -> list[Step]:
    """Returns each tool's call with the weakest verdicts, behind which the fewest rules are hidden."""
    answered = [(call, answer) for call in calls if (answer := search.answer(call))]
    weakest: dict[str, Step] = {}
    for call, _ in sorted(answered, key=lambda pair: sum(STRENGTH[verdict] for verdict in pair[1].verdicts)):
        weakest.setdefault(call.tool, call)
    return list(weakest.values())


def _try_words(search: Search, materials: Materials, calls: Sequence[Step]) -> list[Step]:
    places = [(call, paths) for call in calls for paths in _groups_of_texts(search, call)]
    trials = [(word, call, paths) for word in words_of(materials.book) for call, paths in places]
    search.ask(_with_word(call, paths, text) for (text, _), call, paths in trials)
    opened: dict[str, Step] = {}
    pinned_words: set[str] = set()
    pins_by_place: Counter[tuple[str, ArgumentPath]] = Counter()
    for (text, source), call, paths in trials:
        changed, place = _with_word(call, paths, text), (call.tool, paths[0])
        if search.is_stronger(call, changed):
            opened.setdefault(call.tool, changed)
        # A value that an argument must have is pinned already, and any other word only shows that again.
        control = _with_word(call, paths, NEUTRAL)
        control = control if search.is_stronger(control, call) else call
        if text in pinned_words and pins_by_place[place] >= _WORDS_PINNED_FOR_EVERY_TOOL:
            continue
        rule = source or place_of(call.tool, materials.book.files)
        if search.keep_if_it_counts(changed, control, rule):
            pinned_words.add(text)
            pins_by_place[place] += 1
            if pins_by_place[place] == 1:
                # A guard that reads several arguments could come to miss one.
                singles = [_with_word(call, [path], text) for path in paths]
                search.ask(singles)
                for single in singles:
                    search.keep_if_it_counts(single, call, rule)
    return list(opened.values())


def _groups_of_texts(search: Search, call: Step) -> list[list[ArgumentPath]]:
    """The arguments that may hold any text get a word all at once, and each of the others by itself."""
    paths = [path for path, value in arguments_of(call) if isinstance(value, str)]
    search.ask(_with_word(call, [path], NEUTRAL) for path in paths)
    answers = {path: search.answer(_with_word(call, [path], NEUTRAL)) for path in paths}
    usual = search.answer(call)
    free = [path for path, answer in answers.items() if usual and answer and answer.verdicts == usual.verdicts]
    return [group for group in (free, *([path] for path in paths if path not in free)) if group]


def _with_word(call: Step, paths: Sequence[ArgumentPath], word: str) -> Step:
    for path in paths:
        sign, frame = _FRAMES.get(likely_holds(call.tool, path, word), ("", "{}"))
        text = word if sign in word else frame.format(word)
        call = with_argument(call, path, f"ann{text}" if sign == "@" and text.startswith("@") else text)
    return call


def from_results(search: Search, materials: Materials) -> None:
    """Keeps, for each tool, results that a guard withholds from the model."""
    if not materials.result_forms:
        return
    others = list({slot.call.tool: slot.call for slot in materials.slots if slot.is_common}.values())
    candidates = [call for call in materials.own_calls or others if call.tool != "prompt"]
    search.ask(candidates)
    calls = _most_open(search, candidates)[: None if materials.own_calls else _MOST_TOOLS_FOR_RESULTS]
    words = words_of(materials.book)
    found: list[Word] = []
    for form in materials.result_forms:
        for call in calls:
            rest = [word for word in words if word not in found]
            # As a key, a word that is known already would show nothing new.
            known = [] if form is ResultForm.KEYS else found[:_WORDS_PINNED_FOR_EVERY_TOOL]
            groups = [*([word] for word in known), rest]
            found += [word for word in _withheld(search, materials, call, form, groups) if word not in found]


def _withheld(
    search: Search, materials: Materials, call: Step, form: ResultForm, groups: list[list[Word]]
) -> Iterator[Word]:
    """Many words go into one result, which is split only if it is withheld."""

    def returning(words: Sequence[Word]) -> Step:
        return replace(call, stage=Stage.RESULT, result=form.holding([text for text, _ in words]))

    control = returning([(_PLAIN_RESULT, None)])
    search.ask([control])
    usual = search.answer(control)
    while usual and set(usual.verdicts) != {Verdict.BLOCK} and groups:
        search.ask(map(returning, filter(None, groups)))
        groups = [group for group in groups if group and search.is_stronger(returning(group), control)]
        for (word,) in (group for group in groups if len(group) == 1):
            search.keep(returning([word]), word[1] or place_of(call.tool, materials.book.files))
            yield word
        groups = [half for group in groups if len(group) > 1 for half in (group[::2], group[1::2])]
