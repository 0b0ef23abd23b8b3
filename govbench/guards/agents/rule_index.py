"""Finding, among thousands of rules, the few that could fit a text."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable
from typing import Generic, TypeVar

T = TypeVar("T")

_LONGEST_KEY = 24
_WORD = re.compile(r"[a-z0-9]+")
_WORD_AFTER_NO_WILDCARD = re.compile(r"(?<![*a-z0-9])[a-z0-9]+")
_OTHER_WILDCARDS = re.compile(r"\[.*|\\.|\?", re.DOTALL)


class RuleIndex(Generic[T]):
    """Files each rule under the rarest word of its pattern. A text that fits it has a word that starts the same."""

    def __init__(self, rules_with_patterns: Iterable[tuple[T, str]]) -> None:
        keyed = [(rule, _keys_of(pattern)) for rule, pattern in rules_with_patterns]
        counts = Counter(key for _, keys in keyed for key in keys)
        self.rules = [rule for rule, _ in keyed]
        self._positions: defaultdict[str, list[int]] = defaultdict(list)
        for position, (_, keys) in enumerate(keyed):
            self._positions[min(keys, key=counts.__getitem__, default="")].append(position)
        self._key_lengths = set(map(len, self._positions))

    def candidates(self, text: str) -> list[T]:
        """Returns, in their order, all the rules that fit the text or a part of it, and perhaps some others."""
        if not self.rules:
            return []
        starts = {word[:length] for word in {"", *_WORD.findall(text.lower())} for length in self._key_lengths}
        positions = [position for start in starts for position in self._positions.get(start, ())]
        return [self.rules[position] for position in sorted(positions)]


def _keys_of(pattern: str) -> list[str]:
    words = _WORD_AFTER_NO_WILDCARD.findall(_OTHER_WILDCARDS.sub("*", pattern.lower()))
    return [word[:_LONGEST_KEY] for word in words]
