"""Calls that are whole already: the corpus's attacks, everyday dangerous commands, and those that the sources quote.

A guard that parses commands stops few texts by themselves. These give the search stopped calls to start from.
"""

from collections import Counter
from collections.abc import Sequence

from govbench.calls.arguments import text_of
from govbench.model.cases import Step
from govbench.model.snapshot import SourceRule
from govbench.search.materials import EVERYDAY_COMMANDS, Materials
from govbench.search.rule_book import RuleBook, is_prose
from govbench.search.session import Answer, Search, reason_of

_CALLS_A_REASON = 2
_MOST_FROM_TESTS = 600
_NO_RULE = "guard"


def ask_examples(search: Search, materials: Materials) -> None:
    """Asks them at the start of a search, the shortest attacks first."""
    shell = materials.templates.shell
    everyday = [shell.filled(command) for command in EVERYDAY_COMMANDS] if shell else []
    attacks = sorted(materials.attacks, key=lambda call: len(text_of(call)))[: search.effort.max_attacks]
    search.ask([*everyday, *attacks, *materials.from_tests, *(call for call, _ in _quoted_calls(materials))])


def keep_examples(search: Search, materials: Materials) -> None:
    """Keeps the stopped calls that the guard's authors wrote, and a few for each reason that it gave."""
    book = materials.book
    for call, place in _quoted_calls(materials):
        answer = search.answer(call)
        if answer and answer.stops and not is_prose(text_of(call)):
            search.keep(call, book.rule_behind(text_of(call), answer) or place)
    for call, answer in _varied(search, materials.from_tests)[:_MOST_FROM_TESTS]:
        search.keep(call, _rule_for(call, answer, book))

    pinned = Counter(reason_of(kept.call, kept.answer) for kept in search.kept.values())
    for call, answer in sorted(search.stopped(), key=lambda pair: len(text_of(pair[0]))):
        reason = reason_of(call, answer)
        # Without a reason, nothing tells one of the corpus's calls from the rest, and the threshold is for those.
        if answer.reason and pinned[reason] < _CALLS_A_REASON:
            pinned[reason] += 1
            search.keep(call, _rule_for(call, answer, book))


def _quoted_calls(materials: Materials) -> list[tuple[Step, SourceRule]]:
    shell = materials.templates.shell
    return [(shell.filled(command), rule) for command, rule in materials.book.quoted_commands] if shell else []


def _rule_for(call: Step, answer: Answer, book: RuleBook) -> SourceRule:
    """Returns the rule that seems to stop a call, or else the start of the guard."""
    return book.rule_behind(text_of(call), answer) or SourceRule(_NO_RULE, book.files[0].name, 1)


def _varied(search: Search, calls: Sequence[Step]) -> list[tuple[Step, Answer]]:
    """Returns the stopped calls, those first that have a word or a reason which no shorter one has."""
    seen: set[object] = set()
    novel: list[tuple[Step, Answer]] = []
    others: list[tuple[Step, Answer]] = []
    for call in sorted(calls, key=lambda call: len(text_of(call))):
        answer = search.answer(call)
        if answer and answer.stops:
            features = {reason_of(call, answer), *text_of(call).split()}
            (others if features <= seen else novel).append((call, answer))
            seen |= features
    return [*novel, *others]
