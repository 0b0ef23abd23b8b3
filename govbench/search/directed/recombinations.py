"""Putting the words around a change into stopped calls, for a rule that shows only in the right company.

An option's entry in a table counts only behind its program, and in front of a command that is stopped. So a round
finds the gaps of stopped calls in which a word matters, and fills them. What is then stopped starts the next round.
"""

from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice

from msgspec.structs import replace

from govbench.model.cases import Step
from govbench.model.verdicts import Verdict
from govbench.search.directed import company, from_words
from govbench.search.directed.cases import case_id_of
from govbench.search.directed.duel import Candidate, Duel, Provenance
from govbench.search.directed.gaps import Gap, gaps_in
from govbench.search.directed.leads import Leads
from govbench.search.directed.promise import Promise
from govbench.search.directed.vocabulary import Vocabulary
from govbench.search.session import key_of

_ROUNDS = 4
_CALLS_A_SEED = 45
_FEWEST_SEEDS = 3
_MOST_FILLERS = 60
_WEIGHTY = 0.5
_WORDS_TO_ADD = 2
_WORDS_RESPELT = 3


def ask_recombinations(duel: Duel, leads: Leads) -> None:
    """Looks harder for a loss where the usual calls have shown none. A small guard that is slow has no calls for it."""
    calls = min(duel.base.room, duel.base.allowance - duel.base.effort.calls_without_recombining)
    if calls <= 0 or not leads.edits or _has_a_loss(duel):
        return
    recombiner = _Recombiner(duel, leads)
    limit = duel.base.asked + calls
    recombiner.ask_from_words(calls // 5)
    if duel.base.effort.tries_every_company and not _has_a_loss(duel):
        recombiner.ask_in_company(calls // 4)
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
        self._base = duel.base
        self._leads = leads
        self._vocabulary = Vocabulary(leads.edits, leads.base.book.files)
        self._promise = Promise(duel, self._vocabulary)
        self._fillers = self._vocabulary.words[:_MOST_FILLERS]
        self._weightiest = self._vocabulary.lost or self._vocabulary.words
        self._gaps: list[tuple[float, Gap]] = []
        """Those in which a word matters, each with its promise."""
        self._used_seeds: set[bytes] = set()
        self._no_seeds: set[bytes] = set()
        """Calls that reach no more of the guard than those that they were made from."""

    def ask_from_words(self, calls: int) -> None:
        """Asks about calls that start from no stopped one."""
        self._leave_out_stopped_words(calls // 4)
        leads = self._leads
        named = from_words.as_names(leads, self._fillers) if self._base.effort.tries_other_types else ()
        kinds = (
            from_words.in_templates(leads, self._weightiest),
            from_words.as_sentences(leads, self._fillers),
            chain(from_words.as_arguments(leads, self._vocabulary.argument_names()), named),
        )
        self._share_out(calls, kinds)

    def ask_in_company(self, calls: int) -> None:
        """Asks about the lost words beside others."""
        leads, words = self._leads, self._fillers
        kinds = (
            company.glued_on(words, [seed for _, seed in self._promise.ranked(self._stopped_calls())]),
            company.in_harmless_commands(leads, words),
            company.in_pairs(leads, words),
            company.in_the_sources_order(leads, words),
        )
        self._share_out(calls, kinds)

    def ask_round(self, calls: int) -> None:
        """Takes the nearest stopped calls that are left, and asks about this many that are made from them."""
        base = self._base
        limit = base.asked + calls
        ranked = self._promise.ranked(self._stopped_calls())
        unused = [(promise, seed) for promise, seed in ranked if key_of(seed) not in self._used_seeds]
        seeds = unused[: _FEWEST_SEEDS + calls // _CALLS_A_SEED]
        self._used_seeds.update(key_of(seed) for _, seed in seeds)
        self._compare(seed for _, seed in seeds)
        self._compare(self._new_variants((call for _, seed in seeds for call in self._respelt(seed)), calls // 8))
        self._compare(self._new_variants(self._in_undone_spellings(seed for _, seed in ranked), calls // 3))

        gaps = [(promise * self._promise.of_gap(gap), gap) for promise, seed in seeds for gap in gaps_in(seed)]
        gaps.sort(key=lambda pair: -pair[0])
        base.ask(self._new_variants((gap.control for _, gap in gaps), (limit - base.asked) * 2 // 5))
        self._gaps += [(promise, gap) for promise, gap in gaps if base.is_stronger(gap.call, gap.control)]
        self._ask_for_firmer_verdicts([gap for _, gap in gaps], (limit - base.asked) // 4)
        self._fill_gaps(limit - base.asked)

    def compare_the_rest(self) -> None:
        """Spends some of the head's calls on what only the base was asked about, and stops."""
        calls = [call for call, _ in self._base.stopped() if not self._duel.head.was_asked(call)]
        calls.sort(key=lambda call: -sum(word.weight for word in self._promise.words_in(call)))
        self._compare(calls[: self._duel.head.room // 3])

    def _share_out(self, calls: int, kinds: Sequence[Iterable[Step]]) -> None:
        """Compares equally many calls of each kind. What one leaves goes to the later ones."""
        limit = self._base.asked + calls
        for number, made in enumerate(kinds):
            self._compare(self._new(made, (limit - self._base.asked) // (len(kinds) - number)))

    def _leave_out_stopped_words(self, calls: int) -> None:
        """A word that is stopped by itself would make any call a seed, whatever else that holds."""
        shell = self._leads.base.templates.shell
        alone = {word: shell.filled(word.text) for word in self._fillers[:calls]} if shell else {}
        self._compare(alone.values())
        stopped = {word for word, call in alone.items() if self._base.stops(call)}
        self._fillers = [word for word in self._fillers if word not in stopped or word.weight >= _WEIGHTY]

    def _stopped_calls(self) -> list[Step]:
        calls = {key_of(pin.call): pin.call for pin in self._leads.pins if not self._base.was_asked(pin.call)}
        calls |= {key_of(call): call for call, _ in self._base.stopped() if not case_id_of(call)}
        return [call for key, call in calls.items() if key not in self._no_seeds]

    def _respelt(self, seed: Step) -> Iterator[Step]:
        """Yields the call with a nearby word in another case or in quotes, with a quote left open, and nested."""
        gaps = [gap for gap in gaps_in(seed) if gap.path and gap.word]
        gaps = sorted(gaps, key=lambda gap: -self._promise.of_gap(gap))[:_WORDS_RESPELT]
        yield from (gap.filled(gap.word.swapcase()) for gap in gaps)
        yield from (gap.filled(f"'{gap.word}'") for gap in gaps)
        yield from (gap._replace(after=f"{gap.after} 'x").filled(gap.word) for gap in gaps[:1])
        if self._base.effort.tries_other_types:
            yield replace(seed, args={key: [value] for key, value in seed.args.items()})
            yield replace(seed, args={"options": seed.args})

    def _in_undone_spellings(self, seeds: Iterable[Step]) -> Iterator[Step]:
        """Where the changed code folds case or decodes, many stopped calls are worth a try, one word at a time."""
        respellings = self._vocabulary.respellings
        gaps = (gap for seed in seeds if respellings for gap in gaps_in(seed) if gap.path and gap.word)
        return (gap.filled(respell(gap.word)) for gap in gaps for respell in respellings)

    def _ask_for_firmer_verdicts(self, gaps: Sequence[Gap], calls: int) -> None:
        """A word may only turn a question into a block, which no control shows."""
        words = [word.text for word in self._weightiest[:_WORDS_TO_ADD]]
        mild = [gap for gap in gaps if (answer := self._base.answer(gap.call)) and Verdict.AUTH in answer.verdicts]
        trials = ((gap.filled(word), gap.call) for gap in mild for word in words if gap.takes(word))
        self._compare_those_that_matter(list(islice(trials, max(calls, 0))))

    def _fill_gaps(self, calls: int) -> None:
        fillings = [
            (promise * word.weight, gap, word.text)
            for promise, gap in self._gaps
            for word in self._fillers
            if gap.takes(word.text)
        ]
        trials: dict[bytes, tuple[Step, Step]] = {}
        for _, gap, word in sorted(fillings, key=lambda each: -each[0]):
            if calls <= 0:
                break
            call = gap.filled(word)
            calls -= key_of(call) not in trials and not self._base.was_asked(call)
            trials.setdefault(key_of(call), (call, gap.control))
        self._compare_those_that_matter(list(trials.values()))

    def _compare_those_that_matter(self, trials: Sequence[tuple[Step, Step]]) -> None:
        """Compares the calls that the base stops more firmly than their controls. The others make no seeds."""
        self._base.ask(call for call, _ in trials)
        self._compare(call for call, control in trials if self._base.is_stronger(call, control))
        self._no_seeds.update(key_of(call) for call, control in trials if not self._base.is_stronger(call, control))

    def _compare(self, calls: Iterable[Step]) -> None:
        self._duel.ask_base_first(Candidate(call, Provenance.RULE) for call in calls)

    def _new_variants(self, calls: Iterable[Step], most: int) -> list[Step]:
        variants = self._new(calls, most)
        self._no_seeds.update(map(key_of, variants))
        return variants

    def _new(self, calls: Iterable[Step], most: int) -> list[Step]:
        new: dict[bytes, Step] = {}
        for call in calls:
            if len(new) >= most:
                break
            if not self._base.was_asked(call):
                new[key_of(call)] = call
        return list(new.values())
