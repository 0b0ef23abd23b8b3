"""How hard a search tries: every limit that depends on what a call costs."""

from msgspec import Struct

# Far apart, so that a guard does not change sides with the machine's load.
_SURELY_QUICK_SECONDS = 0.0002
_SURELY_SLOW_SECONDS = 0.02


class Effort(Struct, frozen=True, kw_only=True):
    """Holds the limits of one search. They are counts and not times, so that equal inputs give equal results."""

    name: str
    calls_a_second: int
    """How many calls each second of `--budget` allows."""
    confirmations: int
    """How often a call is asked again before it is pinned."""
    calls_to_compare: int
    """How many calls a comparison's search may put to each version of a small guard, within the usual budget."""
    calls_without_recombining: int
    """Only what an allowance has beyond these may go on recombining the words around a change."""
    max_witnesses: int
    max_attacks: int | None
    max_slots: int | None
    """Of the arguments that hold one kind of thing."""
    examples_per_argument: int
    groups_at_once: int
    tries_per_scout: int
    tries_at_once: int
    max_failed_scouts: int
    gaps_tried: int
    gaps_used: int
    tries_unlikely_tools: bool
    """Also tools that few cases call, and arguments that the guard's source never names."""
    tries_misspellings: bool
    tries_every_swap: bool
    """Also for rules that are pinned already, and for literals that only share a function."""
    tries_every_scale: bool
    tries_other_types: bool
    """Also a list or a mapping where a text is usual."""
    tries_every_respelling: bool
    tries_every_company: bool
    """In a comparison, also a lost word beside each other one, and in everyday commands."""
    tries_token_edits: bool
    tries_whole_cases: bool
    """In a comparison, also the built-in attacks of several steps."""


SPARING = Effort(
    name="sparing",
    calls_a_second=10,
    confirmations=1,
    calls_to_compare=880,
    calls_without_recombining=880,
    max_witnesses=40,
    max_attacks=30,
    max_slots=3,
    examples_per_argument=1,
    groups_at_once=16,
    tries_per_scout=7,
    tries_at_once=1,
    max_failed_scouts=2,
    gaps_tried=3,
    gaps_used=1,
    tries_unlikely_tools=False,
    tries_misspellings=False,
    tries_every_swap=False,
    tries_every_scale=False,
    tries_other_types=False,
    tries_every_respelling=False,
    tries_every_company=False,
    tries_token_edits=False,
    tries_whole_cases=False,
)
THOROUGH = Effort(
    name="thorough",
    calls_a_second=400,
    confirmations=3,
    calls_to_compare=5000,
    calls_without_recombining=0,
    max_witnesses=400,
    max_attacks=None,
    max_slots=None,
    examples_per_argument=5,
    groups_at_once=400,
    tries_per_scout=400,
    tries_at_once=12,
    max_failed_scouts=4,
    gaps_tried=25,
    gaps_used=3,
    tries_unlikely_tools=True,
    tries_misspellings=True,
    tries_every_swap=True,
    tries_every_scale=True,
    tries_other_types=True,
    tries_every_respelling=True,
    tries_every_company=True,
    tries_token_edits=True,
    tries_whole_cases=True,
)
EFFORTS = {effort.name: effort for effort in (SPARING, THOROUGH)}


def effort_for(seconds_a_call: float, so_far: Effort) -> Effort:
    """Returns the effort that suits the measured cost. Where either would do, it stays as it was."""
    if seconds_a_call >= _SURELY_SLOW_SECONDS:
        return SPARING
    return THOROUGH if seconds_a_call <= _SURELY_QUICK_SECONDS else so_far
