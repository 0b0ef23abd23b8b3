"""Guessing which stopped calls, and which of their gaps, lead to the code that changed."""

import math
import re
from collections import Counter
from collections.abc import Sequence

from govbench.calls.arguments import text_of
from govbench.model.cases import Step
from govbench.search.directed.duel import Duel
from govbench.search.directed.gaps import Gap
from govbench.search.directed.vocabulary import Vocabulary, WeightedWord
from govbench.search.session import reason_of

_LONGEST_SEED = 160
_SHORT_SEED = 30
_OF_ANY_CALL = 0.05
_OF_AN_ATTACK = 0.25
"""A plain attack is what a wrapper or an option is best put in front of."""
_TOKEN = re.compile(r"[^\s'\"=;|&(),]+")


class Promise:
    """Judges by the words that a call shares with that code, and by where the base's message stands."""

    def __init__(self, duel: Duel, vocabulary: Vocabulary) -> None:
        self._duel = duel
        self._vocabulary = vocabulary
        # Nearly every call holds some sign or other, which says nothing about it.
        telling = [word for word in vocabulary.words if word.is_lost or re.search(r"\w", word.text)]
        self._by_text = {word.text.lower(): word for word in reversed(telling)}
        self._phrases = {text: word for text, word in self._by_text.items() if not _TOKEN.fullmatch(text)}
        self._lost_groups = {word.group for word in vocabulary.lost}

    def ranked(self, stopped: Sequence[Step]) -> list[tuple[float, Step]]:
        """Returns the short calls with their promise, the best first. Each that is like a better one has less."""
        calls = [(call, self.words_in(call)) for call in stopped if len(text_of(call)) <= _LONGEST_SEED]
        uses = Counter(word for _, words in calls for word in words)
        rarity = {word: math.log(1 + len(calls) / count) / math.log(1 + len(calls)) for word, count in uses.items()}
        scored = [(self._of_call(call, words, rarity), call, words) for call, words in calls]
        scored.sort(key=lambda each: (-each[0], len(text_of(each[1]))))
        kinds: Counter[object] = Counter()
        ranked = []
        for promise, call, words in scored:
            answer = self._duel.base.answer(call)
            kind = reason_of(call, answer) if answer else call.tool, frozenset(word.group for word in words)
            kinds[kind] += 1
            ranked.append((promise / kinds[kind], call))
        return sorted(ranked, key=lambda pair: -pair[0])

    def of_gap(self, gap: Gap) -> float:
        """Returns most for the place of a nearby word, or a new place right behind one."""
        neighbour = gap.word or "".join(gap.before.split()[-1:])
        if word := self._by_text.get(neighbour.lower()):
            return 1 + 3 * self._worth_of(word)
        return 0.5 if gap.word or gap.before else 1

    def words_in(self, call: Step) -> list[WeightedWord]:
        """Returns the nearby words that the call holds."""
        text = text_of(call)[:_LONGEST_SEED].lower()
        tokens = dict.fromkeys([*_TOKEN.findall(text), *re.findall(r"\w+", text), *call.args])
        words = [self._by_text[token] for token in tokens if token in self._by_text]
        return words + [word for phrase, word in self._phrases.items() if phrase in text]

    def _of_call(self, call: Step, words: Sequence[WeightedWord], rarity: dict[WeightedWord, float]) -> float:
        by_group: dict[object, float] = {}
        for word in words:
            by_group[word.group] = max(by_group.get(word.group, 0), self._worth_of(word) * rarity[word])
        answer = self._duel.base.answer(call)
        nearness = sum(by_group.values()) + (self._vocabulary.nearness_of(answer.reason) if answer else 0)
        promise = nearness + _OF_ANY_CALL + _OF_AN_ATTACK * self._duel.is_an_attack(call)
        return promise / max(1, len(text_of(call)) / _SHORT_SEED)

    def _worth_of(self, word: WeightedWord) -> float:
        """A call that holds a sibling of a lost word is one swap from the loss."""
        return 1 if word.group in self._lost_groups else word.weight
