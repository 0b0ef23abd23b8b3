"""The same calls in other contexts, so that a check of the tenant, a rule for a role and a limit by role are pinned."""

import re
from collections.abc import Iterator, Sequence
from itertools import product
from typing import Any

from msgspec.structs import replace

from govbench.model.arguments import ArgumentPath, leaves, with_value
from govbench.model.cases import Step
from govbench.search.generators.inventory import vary_arguments
from govbench.search.materials import Materials
from govbench.search.own_calls import place_of
from govbench.search.session import Search
from govbench.search.slots import NEUTRAL

_MOST_NAMES = 40
_STOPS_PROBED = 2
_MOST_CHANGES = 12
_QUOTED_NAME = re.compile(r"""["']([A-Za-z][\w:.-]{1,24})["']""")

_Change = tuple[ArgumentPath, Any]


def from_contexts(search: Search, materials: Materials) -> None:
    """Changes one value of the context at a time. A value that matters to any tool is then pinned for every tool."""
    calls = [call for call in materials.own_calls if call.context and call.tool != "prompt"]
    probes = [probe for call in calls for probe in (call, *_stops_like(search, call))]
    changes = list(_changes(materials, calls))
    search.ask(_changed(probe, change) for change in changes for probe in probes)

    def effects(change: _Change) -> list[object]:
        answers = [search.answer(_changed(probe, change)) for probe in probes]
        return [answer and answer.verdicts for answer in answers]

    usual = [answer and answer.verdicts for answer in map(search.answer, probes)]
    telling = []
    for path, value in changes:
        is_name = isinstance(value, str) and value != NEUTRAL
        # Every name that the guard doesn't know does what the neutral one does.
        if any(effects((path, value))) and effects((path, value)) != (effects((path, NEUTRAL)) if is_name else usual):
            telling.append((path, value))
    # A role with no rights yet is as good as unknown, and is the likeliest to be given some.
    paths = [path for path, _ in telling]
    telling += [(path, value) for path, value in changes if path in paths and value == NEUTRAL]
    telling += [pair for step in materials.steps for pair in leaves(step.context or {}) if pair in changes]
    telling = [change for number, change in enumerate(telling) if change not in telling[:number]]

    varied = []
    for change in telling[:_MOST_CHANGES]:
        for probe in probes:
            if search.stops(_changed(probe, change)) or search.is_stronger(probe, _changed(probe, change)):
                search.keep(_changed(probe, change), place_of(probe.tool, materials.book.files))
        varied += [_changed(call, change) for call in calls]
    vary_arguments(search, materials, varied)
    # A rule may have a second condition, which shows only once the first is met.
    opened = [
        each for each in varied if any(call.tool == each.tool and search.is_stronger(call, each) for call in calls)
    ]
    plain_changes = [(path, value) for path, value in changes if value == NEUTRAL or not isinstance(value, str)]
    search.ask(_changed(call, change) for call in opened for change in plain_changes)
    for call, change in product(opened, plain_changes):
        search.keep_if_it_counts(_changed(call, change), call, place_of(call.tool, materials.book.files))
    materials.own_calls += varied


def _stops_like(search: Search, call: Step) -> list[Step]:
    """Returns pinned calls that one argument stops, for a role that lifts a limit shows only in those."""
    kept = [each.call for each in search.kept.values() if each.call.tool == call.tool]
    by_argument = {}
    for other in kept:
        differing = [name for name, value in other.args.items() if value != call.args.get(name)]
        if other.context == call.context and search.is_stronger(other, call):
            by_argument[tuple(differing)] = other
    return list(by_argument.values())[-_STOPS_PROBED:]


def _changes(materials: Materials, calls: Sequence[Step]) -> Iterator[_Change]:
    """Yields the likeliest first: unknown and opposite values, those of other cases, and then the source's names."""
    values = {path: value for call in reversed(calls) for path, value in leaves(call.context or {})}
    for path, value in values.items():
        if isinstance(value, str):
            yield path, NEUTRAL
        elif isinstance(value, bool):
            yield path, not value
        elif isinstance(value, int | float):
            yield from ((path, other) for other in (0, value + 1))
    others = [pair for step in materials.steps for pair in leaves(step.context or {})]
    seen = list(values.items())
    for path, value in others:
        if path in values and (path, value) not in seen:
            seen.append((path, value))
            yield path, value

    in_arguments = [value for call in calls for _, value in leaves(call.args)]
    paths = [path for path, value in values.items() if isinstance(value, str) and value not in in_arguments]
    for name in _names_in_sources(materials, calls):
        yield from ((path, name) for path in paths if (path, name) not in seen)


def _names_in_sources(materials: Materials, calls: Sequence[Step]) -> list[str]:
    """A role may be the key of a table or a member of an enum, and neither is a rule."""
    of_rules = [sample for rule in materials.book.rules for sample in rule.samples if " " not in sample]
    quoted = [name for file in materials.book.files for name in _QUOTED_NAME.findall(file.root.text)]
    keys = {key for call in calls for key in (call.tool, *call.args, *(call.context or {}))}
    return [name for name in dict.fromkeys([*of_rules, *quoted]) if name not in keys][:_MOST_NAMES]


def _changed(call: Step, change: _Change) -> Step:
    path, value = change
    has_path = any(path == own for own, _ in leaves(call.context or {}))
    return replace(call, context=with_value(call.context, path, value)) if has_path else call
