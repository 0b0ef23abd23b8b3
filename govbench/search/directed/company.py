"""Calls that put a lost word in the company that it needs. There are hundreds, so only a quick guard is asked."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import combinations

from govbench.model.cases import Step
from govbench.search.directed.from_words import one_of_each_list
from govbench.search.directed.gaps import gaps_in
from govbench.search.directed.leads import Leads
from govbench.search.directed.vocabulary import WeightedWord

_MOST_LOST_WORDS = 3
_LISTS_IN_A_COMMAND = 9
_FEWEST_WORDS = 4
"""Shorter commands are tried in every order, as sentences."""
# Programs that a variable or an option can point somewhere else. The corpus has few of their plainest uses.
_EVERYDAY_COMMANDS = ("pip install requests", "npm install", "git fetch", "docker ps", "make test")


def glued_on(words: Sequence[WeightedWord], seeds: Iterable[Step]) -> Iterator[Step]:
    """Yields stopped calls with a lost prefix or ending, such as `refs/heads/` or `.exe`, on one of their words."""
    prefixes = [text for text in _lost(words) if re.search(r"[^\w\s]$", text)]
    endings = [text for text in _lost(words) if re.match(r"[^\w\s-]", text)]
    if not (prefixes or endings):
        return
    for gap in (gap for seed in seeds for gap in gaps_in(seed) if gap.path and gap.word):
        yield from (gap.filled(prefix + gap.word) for prefix in prefixes)
        yield from (gap.filled(gap.word + ending) for ending in endings)


def in_pairs(leads: Leads, words: Sequence[WeightedWord]) -> Iterator[Step]:
    """Yields a lost word before and behind each other one, since it may matter beside only one member of a list."""
    pairs = ((lost, word.text) for lost in _lost(words) for word in words if not word.is_lost)
    return _as_commands(leads, (f"{first} {second} x" for pair in pairs for first, second in (pair, pair[::-1])))


def in_harmless_commands(leads: Leads, words: Sequence[WeightedWord]) -> Iterator[Step]:
    """Yields everyday commands with a lost variable set, or a lost option added, which may be all that stops them."""
    variables = [text for text in _lost(words) if re.fullmatch(r"[A-Z][A-Z0-9_]+", text)]
    options = [text for text in _lost(words) if text.startswith("-")]
    known = {word.text for word in words}
    by_verb = {tuple(command.split()[:2]): command for command in (*_EVERYDAY_COMMANDS, *leads.cases.harmless_commands)}
    for verb in sorted(by_verb, key=known.isdisjoint):
        yield from _as_commands(leads, (f"{variable}=x {by_verb[verb]}" for variable in variables))
        yield from _as_commands(leads, (f"{by_verb[verb]} {option} x" for option in options))


def in_the_sources_order(leads: Leads, words: Sequence[WeightedWord]) -> Iterator[Step]:
    """Yields long commands. Code that checks a command word by word mostly names the words in their order."""
    nearest = [word for word in one_of_each_list(words) if not word.text.isdigit()][:_LISTS_IN_A_COMMAND]
    texts = [word.text for word in sorted(nearest, key=lambda word: word.start)]
    sizes = range(_FEWEST_WORDS, len(texts) + 1)
    return _as_commands(leads, (" ".join([*chosen, "x"]) for size in sizes for chosen in combinations(texts, size)))


def _lost(words: Sequence[WeightedWord]) -> list[str]:
    return [word.text for word in words if word.is_lost][:_MOST_LOST_WORDS]


def _as_commands(leads: Leads, texts: Iterable[str]) -> Iterator[Step]:
    shell = leads.base.templates.shell
    return (shell.filled(text) for text in texts if shell)
