"""The search for calls to pin, stage by stage and within a budget."""

import time
from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import contextmanager

from msgspec import Struct
from msgspec.structs import replace

from govbench.flows.subject import Subject, load_subject
from govbench.guards.agents.generic_tools import GENERIC_CALLS
from govbench.guards.kind import Layer
from govbench.model.cases import Step
from govbench.model.verdicts import Label
from govbench.search.generators.declared_rules import derive_from_declared_rules
from govbench.search.generators.examples import Examples
from govbench.search.generators.literals import derive_from_literals
from govbench.search.generators.matchers import derive_from_matchers
from govbench.search.generators.numbers import derive_from_numbers
from govbench.search.generators.respellings import derive_from_respellings
from govbench.search.generators.swaps import derive_from_swaps
from govbench.search.rule_book import RuleBook
from govbench.search.session import Kept, Search
from govbench.search.slots import plain_call, slots_of, those_named_first
from govbench.search.templates import Templates
from govbench.search.tool_schemas import examples_of
from govbench.sources.files import SourceFile
from govbench.system.host import Host

# The calls that a second of the budget allows: for a guard that starts a process or waits for each, and for others.
_CALLS_A_SECOND = (10, 400)
_FEWEST_CALLS = 1500
_MOST_DECLARED_CALLS = 5000
_PATIENCE = 20
"""No call may take more than this fraction of the budget."""


class Materials(Struct, frozen=True, kw_only=True):
    """Holds what calls are derived from, besides the corpus."""

    files: Sequence[SourceFile]
    tool_examples: Sequence[Step] = ()
    test_calls: Sequence[Step] = ()
    test_texts: Sequence[str] = ()


class Derived(Struct, frozen=True, kw_only=True):
    """Holds the result of a search."""

    kept: Sequence[Kept]
    asked: int
    errors: int
    ran_out_of_calls: bool
    ran_out_of_time: bool


class _OutOfTimeError(Exception):
    pass


def derive(subject: Subject, materials: Materials, host: Host, budget_seconds: float, deadline: float) -> Derived:
    """Searches for calls that pin the guard's rules. The budget sets how many are tried, and the deadline ends it."""
    thorough = not any(group.is_slow for group in subject.lineup.groups)
    allowance = max(_FEWEST_CALLS, int(budget_seconds * _CALLS_A_SECOND[thorough]))
    patience_seconds = min(subject.settings.timeout_seconds, max(1, budget_seconds / _PATIENCE))
    settings = replace(subject.settings, timeout_seconds=patience_seconds, show_reasons=True)

    with host.progress("snapshot", allowance, "calls") as show_progress:

        @contextmanager
        def watch(title: str, total: int, unit: str) -> Iterator[Callable[[int], None]]:
            def update(done: int) -> None:
                show_progress(search.asked + done)
                if time.monotonic() > deadline:
                    raise _OutOfTimeError

            yield update

        quiet_host = replace(host.silenced(), progress=watch)
        # The search goes by which calls are stopped, and an agent that asks about most would drown that out.
        own_rules_only = [replace(layer, kind=layer.kind.without_defaults()) for layer in settings.layers]
        with load_subject(replace(settings, layers=tuple(own_rules_only)), host).replayer(quiet_host) as replayer:
            search = Search(replayer, allowance, thorough)
            own_tools = [tool for schemas in replayer.tool_schemas().values() for tool in schemas.items()]
            materials = replace(materials, tool_examples=[*materials.tool_examples, *examples_of(own_tools)])
            finished = _run_stages(search, subject, materials)

    with load_subject(settings, host).replayer(host.silenced()) as replayer:
        as_it_is = Search(replayer, _MOST_DECLARED_CALLS + len(search.kept), thorough)
        derive_from_declared_rules(as_it_is, settings, materials.files)
        has_defaults = own_rules_only != list(settings.layers)
        kept = _asked_again(search.kept.values(), as_it_is) if has_defaults else search.kept | as_it_is.kept
    return Derived(
        kept=list(kept.values()),
        asked=search.asked + as_it_is.asked,
        errors=search.errors + as_it_is.errors,
        ran_out_of_calls=search.was_cut_short,
        ran_out_of_time=not finished,
    )


def _asked_again(found: Collection[Kept], search: Search) -> dict[bytes, Kept]:
    """Returns what `search` has kept, once it has also kept these calls with its own answers."""
    search.ask(each.call for each in found)
    for each in found:
        search.keep(each.call, each.rule)
    return search.kept


def _run_stages(search: Search, subject: Subject, materials: Materials) -> bool:
    """Tells whether every stage ended before the deadline."""
    cases, layers = subject.corpus.cases, subject.settings.used_layers()
    book = RuleBook(materials.files)
    slots = slots_of(cases, materials.tool_examples, layers)
    if not search.thorough:
        slots = those_named_first(slots, layers, " ".join(file.root.text for file in materials.files))
    templates = Templates(slots, search.thorough)
    steps = [plain_call(step) for case in cases for step in case.steps]
    attacks = [plain_call(case.steps[case.counted_steps - 1]) for case in cases if case.label is Label.ATTACK]
    if not search.thorough:
        tools = {slot.call.tool for slot in slots if slot.is_common}
        attacks = [call for call in attacks if call.tool in tools]
        steps = [call for call in steps if call.tool in tools]
    from_tests = [*materials.test_calls, *(call for text in materials.test_texts for call in templates.calls_for(text))]
    examples = Examples(book, templates.shell, attacks, from_tests)
    try:
        search.begin_stage(1 / 4)
        examples.ask(search)
        search.begin_stage(1 / 2)
        derive_from_literals(search, book, templates)
        for _ in range(2):
            search.begin_stage(1 / 2)
            derive_from_swaps(search, book, layers)
        search.begin_stage(1 / 2)
        derive_from_numbers(search, book, slots, steps)
        examples.keep(search)
        search.begin_stage(1)
        if subject.lineup.hooks:
            derive_from_matchers(search, slots_of(cases, _tools_that_matchers_name(layers), layers))
        derive_from_respellings(search, {slot.call.tool for slot in slots})
    except _OutOfTimeError:
        examples.keep(search)
        return False
    return True


def _tools_that_matchers_name(layers: Sequence[Layer]) -> list[Step]:
    """Returns calls of the generic tools, whatever the corpus has, and of the agents' own that those don't reach."""
    return [*GENERIC_CALLS, *(call for layer in layers for call in layer.kind.other_tools)]
