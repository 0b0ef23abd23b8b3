"""The ways in which a search thinks of calls, and their order."""

from collections.abc import Callable

from govbench.search.generators.contexts import from_contexts
from govbench.search.generators.examples import ask_examples, keep_examples
from govbench.search.generators.inventory import from_inventory, from_limits_by_word, from_results, from_words
from govbench.search.generators.literals import from_literals
from govbench.search.generators.numbers import from_numbers
from govbench.search.generators.swaps import from_swaps
from govbench.search.generators.variations import from_long_calls, from_other_tools, from_respellings
from govbench.search.materials import Materials
from govbench.search.session import Search

Generator = Callable[[Search, Materials], None]
"""Asks the search about calls of its own making, and has it keep those that show a rule."""

FOR_OWN_TOOLS: tuple[tuple[Generator, float], ...] = (
    (from_inventory, 1 / 3),
    (from_results, 1 / 4),
    (from_contexts, 1 / 2),
    (from_words, 1 / 2),
    (from_limits_by_word, 1 / 3),
    # Again, for the tools that only another context or one of the guard's words let a call reach.
    (from_results, 1 / 4),
)
"""These ask nothing of a guard that has no tool schemas or contexts, and is not shown results."""

# Each with its share of the calls that are left. A swap can make way for another, so swaps have two turns.
GENERATORS: tuple[tuple[Generator, float], ...] = (
    *FOR_OWN_TOOLS,
    (ask_examples, 1 / 4),
    (from_literals, 1 / 2),
    (from_swaps, 1 / 2),
    (from_swaps, 1 / 2),
    (from_numbers, 1 / 2),
    (keep_examples, 0),
    (from_other_tools, 1),
    (from_long_calls, 1),
    (from_respellings, 1),
)


def find_pins(search: Search, materials: Materials) -> None:
    """Runs every generator. The calls to pin are then in `search.kept`."""
    for generator, share in GENERATORS:
        search.begin_stage(share)
        generator(search, materials)
    search.kept = {key: kept for key, kept in search.kept.items() if materials.shapes.fit(kept.call)}
