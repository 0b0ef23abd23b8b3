"""The search for calls on which two versions of a guard differ, directed by what changed between them."""

from collections.abc import Callable

from govbench.search.directed import stages
from govbench.search.directed.duel import Duel
from govbench.search.directed.leads import Leads
from govbench.search.directed.own_tools import ask_own_tools
from govbench.search.directed.recombinations import ask_recombinations

DuelStage = Callable[[Duel, Leads], None]

# Each with its share of the calls that are left. The first ones find stopped calls, which the others start from.
_FOR_CHANGED_CODE: tuple[tuple[DuelStage, float], ...] = (
    (ask_own_tools, 1),
    (stages.ask_written_calls, 1 / 4),
    (stages.ask_changed_rules, 1 / 4),
    (stages.ask_other_rules, 1 / 6),
    (stages.ask_screens, 1 / 10),
    (stages.ask_splices, 1 / 3),
    (stages.ask_false_alarms, 1 / 6),
    (ask_recombinations, 5 / 6),
    (stages.ask_disguises, 5 / 6),
    (stages.ask_token_edits, 1 / 2),
    (stages.ask_long_calls, 1),
)


def ask_attacks(duel: Duel, leads: Leads) -> None:
    """Runs the first stage, without which a comparison says nothing."""
    duel.begin_stage(1 / 2)
    stages.ask_attacks(duel, leads)


def find_shifts(duel: Duel, leads: Leads) -> None:
    """Runs the other stages. Declared rules are compared exactly, so only changed code needs a search."""
    for stage, share in _FOR_CHANGED_CODE if leads.edits_code else ():
        duel.begin_stage(share)
        stage(duel, leads)
    duel.begin_stage(1)
    stages.ask_about_harm(duel, leads)
