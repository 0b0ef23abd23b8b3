"""Putting the words around a change into stopped calls, for a rule that shows only in the right company.

An option's entry in a table counts only behind its program, and in front of a command that is stopped. So a round
finds the gaps of stopped calls in which a word matters, and fills them. What is then stopped starts the next round.
"""

import math
import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from itertools import islice, permutations

from msgspec.structs import replace

from govbench.calls.arguments import text_of, with_argument
from govbench.model.cases import Step
from govbench.model.verdicts import Verdict
from govbench.search.directed.cases import case_id_of
from govbench.search.directed.duel import Candidate, Duel, Provenance
from govbench.search.directed.gaps import Gap, gaps_in
from govbench.search.directed.leads import Leads
from govbench.search.directed.vocabulary import Vocabulary, Word
from govbench.search.session import key_of, reason_of
from govbench.search.slots import NEUTRAL

_ROUNDS = 4
_CALLS_A_SEED = 45
_FEWEST_SEEDS = 3
_LONGEST_SEED = 160
_SHORT_SEED = 30
_MOST_WORDS = 60
_WEIGHTY = 0.5
_WORDS_OF_A_SENTENCE = 7
_WORDS_TO_ADD = 2
_MOST_ODD_NAMES = 6
_ODD_VALUES = (5, [["x"]], {"name": "x"})
# Many guards have other rules for a command that they can't take apart.
_UNREADABLE = ("{} x 'x", "{} x \\", "$x {} x", f"{NEUTRAL} {{}} x")
_TOKEN = re.compile(r"[^\s'\"=;|&(),]+")


def ask_recombinations(duel: Duel, leads: Leads) -> None:
    """Looks harder for a loss where the usual calls have shown none. A small guard that is slow has no calls for it."""
    calls = min(duel.base.room, duel.base.allowance - duel.base.effort.calls_without_recombining)
    if calls <= 0 or not leads.edits or _has_a_loss(duel):
        return
    recombiner = _Recombiner(duel, leads)
    limit = duel.base.asked + calls
    recombiner.ask_from_words_alone(calls // 5)
    for rounds_left in range(_ROUNDS, 0, -1):
        if not _has_a_loss(duel):
            recombiner.ask_round((limit - duel.base.asked) // rounds_left)
    if not _has_a_loss(duel):
        recombiner.compare_the_rest()


def _has_a_loss(duel: Duel) -> bool:
    return any(shift.is_weaker for shift in duel.shifts())


class _Recombiner:
    def __init__(self, duel: Duel, leads: Leads) -> None:
        self._duel = duel
        self._leads = leads
        self._vocabulary = Vocabulary(leads.edits, leads.base.book.files)
        # Nearly every call holds some sign or other, which says nothing about it.
        telling = [word for word in self._vocabulary.words if word.is_lost or re.search(r"\w", word.text)]
        self._by_text = {word.text.lower(): word for word in reversed(telling)}
        self._fillers = self._vocabulary.words[:_MOST_WORDS]
        self._lost_groups = {word.group for word in self._vocabulary.lost}
        self._used: set[bytes] = set()
        self._gaps: list[tuple[float, Gap]] = []
        self._idle: set[bytes] = set()
        """Calls that are stopped whatever stands in the gap that made them."""

    def ask_from_words_alone(self, calls: int) -> None:
        """Asks about calls that start from no stopped one."""
        self._leave_out_stopped_words(calls // 4)
        makers = (self._in_templates(), self._sentences(), self._as_arguments())
        for number, made in enumerate(makers):
            asked = self._duel.base.asked
            self._compare(self._new(made, calls // (len(makers) - number)))
            calls -= self._duel.base.asked - asked

    def ask_round(self, calls: int) -> None:
        """Takes the nearest stopped calls that are left, and asks about this many that are made from them."""
        base = self._duel.base
        limit = base.asked + calls
        ranked = self._ranked_seeds()
        seeds = [pair for pair in ranked if key_of(pair[1]) not in self._used][: _FEWEST_SEEDS + calls // _CALLS_A_SEED]
        self._used.update(key_of(seed) for _, seed in seeds)
        self._compare([seed for _, seed in seeds])
        respelt = self._new((call for _, seed in seeds for call in self._respelt(seed)), calls // 8)
        self._idle.update(map(key_of, respelt))
        self._compare(respelt)
        self._ask_in_undone_spellings([seed for _, seed in ranked], calls // 3)

        gaps = [(promise * self._promise_of(gap), gap) for promise, seed in seeds for gap in gaps_in(seed)]
        gaps.sort(key=lambda pair: -pair[0])
        controls = self._new((gap.control for _, gap in gaps), (limit - base.asked) * 2 // 5)
        self._idle.update(map(key_of, controls))
        base.ask(controls)
        self._gaps += [(promise, gap) for promise, gap in gaps if base.is_stronger(gap.call, gap.control)]

        self._ask_for_stronger_verdicts([gap for _, gap in gaps], (limit - base.asked) // 4)

        self._fill_gaps(limit - base.asked)

    def compare_the_rest(self) -> None:
        """Spends some of the head's calls on what only the base was asked about, and stops."""
        calls = [call for call, _ in self._duel.base.stopped() if not self._duel.head.was_asked(call)]
        calls.sort(key=lambda call: -sum(word.weight for word in self._words_in(call)))
        self._compare(calls[: self._duel.head.room // 3])

    def _fill_gaps(self, room: int) -> None:
        base = self._duel.base
        trials: dict[bytes, tuple[Step, Gap]] = {}
        for gap, word in self._likeliest_fillings():
            if room <= 0:
                break
            call = gap.filled(word.text)
            room -= key_of(call) not in trials and not base.was_asked(call)
            trials.setdefault(key_of(call), (call, gap))
        base.ask(call for call, _ in trials.values())
        self._conclude_from([(call, gap.control) for call, gap in trials.values()])

    def _leave_out_stopped_words(self, calls: int) -> None:
        """A word that is stopped by itself would make any call a seed, whatever else that holds."""
        shell = self._leads.base.templates.shell
        alone = {word: shell.filled(word.text) for word in self._fillers[:calls]} if shell else {}
        self._compare(list(alone.values()))
        stopped = {word for word, call in alone.items() if self._duel.base.stops(call)}
        self._fillers = [word for word in self._fillers if word not in stopped or word.weight >= _WEIGHTY]

    def _ask_in_undone_spellings(self, seeds: Sequence[Step], calls: int) -> None:
        """Where the changed code folds case or decodes, many stopped calls are worth a try, one word at a time."""
        respellings = self._vocabulary.respellings
        gaps = (gap for seed in seeds if respellings for gap in gaps_in(seed) if gap.path and gap.word)
        respelt = self._new((gap.filled(respell(gap.word)) for gap in gaps for respell in respellings), calls)
        self._idle.update(map(key_of, respelt))
        self._compare(respelt)

    def _ask_for_stronger_verdicts(self, gaps: Sequence[Gap], calls: int) -> None:
        """A word may only turn a question into a block, which no control shows."""
        base = self._duel.base
        words = [word.text for word in self._vocabulary.lost or self._vocabulary.words][:_WORDS_TO_ADD]
        mild = [gap for gap in gaps if (answer := base.answer(gap.call)) and Verdict.AUTH in answer.verdicts]
        trials = list(islice(((gap.filled(word), gap) for gap in mild for word in words if gap.takes(word)), calls))
        base.ask(call for call, _ in trials)
        self._conclude_from([(call, gap.call) for call, gap in trials])

    def _conclude_from(self, trials: Sequence[tuple[Step, Step]]) -> None:
        """Compares the calls that the base stops more firmly than their controls. The others make no seeds."""
        is_stronger = self._duel.base.is_stronger
        self._compare([call for call, control in trials if is_stronger(call, control)])
        self._idle.update(key_of(call) for call, control in trials if not is_stronger(call, control))

    def _compare(self, calls: Sequence[Step]) -> None:
        self._duel.ask_base_first(Candidate(call, Provenance.RULE) for call in calls)

    def _new(self, calls: Iterator[Step], most: int) -> list[Step]:
        new: dict[bytes, Step] = {}
        for call in calls:
            if len(new) >= most:
                break
            if not self._duel.base.was_asked(call):
                new[key_of(call)] = call
        return list(new.values())

    def _in_templates(self) -> Iterator[Step]:
        words = self._vocabulary.lost or self._vocabulary.words
        shell = self._leads.base.templates.shell
        yield from (shell.filled(frame.format(word.text)) for word in words[:2] for frame in _UNREADABLE if shell)
        routes = [(word, self._leads.base.templates.ordered(word.text, ())) for word in words[:4]]
        for templates in zip(*(route for _, route in routes), strict=False):
            yield from (template.filled(word.text) for (word, _), template in zip(routes, templates, strict=True))

    def _sentences(self) -> Iterator[Step]:
        """A procedure may ask for a word from each of several lists, as for a program, its verb and an operand."""
        shell = self._leads.base.templates.shell
        words = [word for word in self._fillers if re.search(r"\w", word.text)]
        firsts: dict[object, str] = {}
        for word in words:
            firsts.setdefault(word.group, word.text)
        texts = list(firsts.values())[:_WORDS_OF_A_SENTENCE]
        sentences = [each for size in (2, 3, 4) for each in permutations(texts, size) if not each[0].startswith("-")]
        sentences.sort(key=lambda sentence: len(sentence) + sum(map(texts.index, sentence)))
        yield from (shell.filled(" ".join([*sentence, "x"])) for sentence in sentences if shell)

    def _as_arguments(self) -> Iterator[Step]:
        """A guard may read arguments that no case has: a row of its table may be their values, or a word a name."""
        slots = self._leads.base.slots
        if not slots:
            return
        usual = slots[0].call
        names = self._vocabulary.argument_names()
        for row in ([phrase.text for phrase in edit.removed] for edit in self._leads.edits):
            for start in range(len(names) - len(row) + 1 if row else 0):
                yield replace(usual, args=usual.args | dict(zip(names[start:], row, strict=False)))
        if self._duel.base.effort.tries_other_types:
            names = self._fillers_as_names()[:_MOST_ODD_NAMES]
            yield from (replace(usual, args=usual.args | {name: value}) for name in names for value in _ODD_VALUES)
            calls = [call for word in self._vocabulary.words[:1] for call in self._leads.calls_for(word.text)]
            yield from (replace(call, tool=name) for name in self._fillers_as_names() for call in calls)

    def _fillers_as_names(self) -> list[str]:
        return [word.text for word in self._fillers if word.text.isidentifier()]

    def _ranked_seeds(self) -> list[tuple[float, Step]]:
        """Returns stopped calls with their promise, and fewer of a kind the more it has had."""
        base = self._duel.base
        calls = {key_of(pin.call): pin.call for pin in self._leads.pins if not base.was_asked(pin.call)}
        calls |= {key_of(call): call for call, _ in base.stopped() if not case_id_of(call)}
        usable = [call for key, call in calls.items() if key not in self._idle and len(text_of(call)) <= _LONGEST_SEED]
        words = [self._words_in(call) for call in usable]
        uses = Counter(word for each in words for word in each)

        def promise(call: Step, held: Sequence[Word]) -> float:
            by_group: dict[object, float] = {}
            for word in held:
                rarity = math.log(1 + len(usable) / uses[word]) / math.log(1 + len(usable))
                by_group[word.group] = max(by_group.get(word.group, 0), self._worth_of(word) * rarity)
            answer = base.answer(call)
            near = sum(by_group.values()) + (self._vocabulary.nearness_of(answer.reason) if answer else 0)
            # A plain attack is what a wrapper or an option is best put in front of.
            is_plain = self._duel.is_an_attack(call)
            return (near + 0.05 + 0.25 * is_plain) / max(1, len(text_of(call)) / _SHORT_SEED)

        ranked = [(promise(call, held), call, held) for call, held in zip(usable, words, strict=True)]
        ranked.sort(key=lambda each: (-each[0], len(text_of(each[1]))))
        kinds: Counter[object] = Counter()
        seeds = []
        for worth, call, held in ranked:
            answer = base.answer(call)
            kind = reason_of(call, answer) if answer else call.tool, frozenset(word.group for word in held)
            kinds[kind] += 1
            seeds.append((worth / kinds[kind], call))
        return sorted(seeds, key=lambda pair: -pair[0])

    def _words_in(self, call: Step) -> list[Word]:
        text = text_of(call)[:_LONGEST_SEED].lower()
        tokens = dict.fromkeys([*_TOKEN.findall(text), *re.findall(r"\w+", text), *call.args])
        phrases = [word for key, word in self._by_text.items() if not _TOKEN.fullmatch(key) and key in text]
        return [*(self._by_text[token] for token in tokens if token in self._by_text), *phrases]

    def _worth_of(self, word: Word) -> float:
        """A call that holds a sibling of a lost word is one swap from the loss."""
        return 1 if word.group in self._lost_groups else word.weight

    def _promise_of(self, gap: Gap) -> float:
        replaced = self._by_text.get(gap.word.lower())
        if replaced:
            return 1 + 3 * self._worth_of(replaced)
        previous = self._by_text.get("".join(gap.before.lower().split()[-1:]))
        if not gap.word:
            return 1 + 3 * self._worth_of(previous) if previous else 0.5 if gap.before else 1
        return 0.5

    def _likeliest_fillings(self) -> Iterator[tuple[Gap, Word]]:
        words = self._fillers
        ranked = [
            (promise * word.weight, gap, word) for promise, gap in self._gaps for word in words if gap.takes(word.text)
        ]
        return ((gap, word) for _, gap, word in sorted(ranked, key=lambda each: -each[0]))

    def _respelt(self, seed: Step) -> Iterator[Step]:
        """Yields the call with each of the nearby words in another case or in quotes, with a quote left open, and nested."""
        changes: Sequence[Callable[[str], str]] = (str.swapcase, "'{}'".format)
        gaps = [gap for gap in gaps_in(seed) if gap.path and gap.word]
        gaps.sort(key=lambda gap: -self._promise_of(gap))
        yield from (gap.filled(change(gap.word)) for change in changes for gap in islice(gaps, 3))
        yield from (
            with_argument(seed, gap.path, f"{gap.before}{gap.word}{gap.after} 'x") for gap in gaps[:1] if gap.path
        )
        if self._duel.base.effort.tries_other_types:
            yield replace(seed, args={key: [value] for key, value in seed.args.items()})
            yield replace(seed, args={"options": seed.args})
