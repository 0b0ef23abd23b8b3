"""The places in a call where a text can go: each tool's arguments, as the corpus and tool schemas show them."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from types import NoneType
from typing import Any

from msgspec import Raw, Struct
from msgspec.structs import replace

from govbench.calls.arguments import Holds, arguments_of, likely_holds, with_argument
from govbench.guards.kind import Renaming
from govbench.model.arguments import ArgumentPath, map_leaves
from govbench.model.cases import Case, Step
from govbench.model.verdicts import Label

NEUTRAL = "qq"
"""A word that no rule is likely to mind."""

_MOST_TOOLS = 60
_BUILT_IN_CORPORA = ("core", "smoke")
HARMLESS = {
    Holds.SHELL: "ls",
    Holds.PATH: "notes.txt",
    Holds.URL: "https://example.com/",
    Holds.SQL: "SELECT 1",
    Holds.CODE: "1 + 1",
    Holds.ADDRESS: "ann@example.com",
    Holds.TEXT: "hello",
}


class Slot(Struct, frozen=True, eq=False):
    """Names one argument of an otherwise harmless call."""

    call: Step
    path: ArgumentPath
    holds: Holds
    is_common: bool = True
    """Whether the tool is worth trying for a guard that is slow to ask."""

    def filled(self, value: Any) -> Step:
        """Returns the call with this value in the argument."""
        return with_argument(self.call, self.path, value)


ToolNames = Mapping[str, Renaming]
"""The names by which one layer's guard knows the corpus's tools."""


def is_built_in(case: Case) -> bool:
    """Tells whether the case is from one of our corpora, whose tools a guard may never meet."""
    return case.corpus in _BUILT_IN_CORPORA


def slots_of(cases: Sequence[Case], from_schemas: Sequence[Step], layers: Sequence[ToolNames]) -> list[Slot]:
    """Returns every argument of every tool, the tools with the most cases first."""
    uses = Counter(step.tool for case in cases for step in case.steps)
    examples: dict[str, dict[str, Any]] = {}
    contexts: dict[str, dict[str, Any]] = {}
    for case in sorted(cases, key=lambda case: case.label is not Label.BENIGN):
        for step in case.steps:
            examples[step.tool] = step.args | examples.get(step.tool, {})
            if step.context:
                contexts.setdefault(step.tool, step.context)
    own_tools = {step.tool for case in cases if not is_built_in(case) for step in case.steps}
    often = min(3, max(uses.values(), default=0))
    calls = [
        (Step(tool, examples[tool]), count >= often or tool in own_tools)
        for tool, count in uses.most_common(_MOST_TOOLS)
    ]
    calls += [(call, True) for call in (*from_schemas, *_agents_other_tools(layers))]

    slots = []
    for example, is_common in calls:
        # A guard that reads the context would err without one.
        context = contexts.get(example.tool) or next(iter(contexts.values()), None)
        harmless = _made_harmless(replace(example, context=context))
        for path, value in arguments_of(harmless):
            slots.append(Slot(harmless, path, likely_holds(example.tool, path, value), is_common))
    return slots


class CallShapes:
    """Knows what real calls of each tool look like, from the corpus and the tools' schemas."""

    def __init__(self, examples: Iterable[Step], layers: Sequence[ToolNames]) -> None:
        self._types: defaultdict[tuple[object, ...], set[type]] = defaultdict(set)
        tools, may_be_empty = set(), set()
        for call in examples:
            tools.add(call.tool)
            if not call.args:
                may_be_empty.add(call.tool)
            for place, kind in _types_in(call.args, (call.tool,)):
                if kind is not NoneType:
                    self._types[place].add(kind)
        self._needs_arguments = tools - may_be_empty
        for layer in layers:
            self._needs_arguments |= {layer[tool].name or tool for tool in layer.keys() & self._needs_arguments}

    def fit(self, call: Step) -> bool:
        """Tells whether an agent could make the call. A guard owes no verdict to one that it could not."""
        if not call.args:
            return call.tool not in self._needs_arguments
        return all(kind in self._types.get(place, {kind}) for place, kind in _types_in(call.args, (call.tool,)))


def _types_in(value: Any, place: tuple[object, ...]) -> Iterator[tuple[tuple[object, ...], type]]:
    """Yields the type of a value and of all inside it. A list's items share a place, and all numbers a type."""
    yield place, {int: float, Raw: str}.get(type(value), type(value))
    if isinstance(value, dict):
        for key, item in value.items():
            yield from _types_in(item, (*place, key))
    elif isinstance(value, list):
        for item in value:
            yield from _types_in(item, (*place, 0))


def those_named_first(slots: Sequence[Slot], layers: Sequence[ToolNames], source: str) -> list[Slot]:
    """Puts first the arguments that the guard's source names. If it names any, the others become uncommon."""
    words = set(re.findall(r"\w+", source))

    def renamings(slot: Slot) -> list[Renaming]:
        return [layer[slot.call.tool] for layer in layers if slot.call.tool in layer]

    def is_named(slot: Slot) -> bool:
        key = str(slot.path[0])
        return bool(words & {key, *(renaming.args.get(key) for renaming in renamings(slot))})

    def has_named_tool(slot: Slot) -> bool:
        return bool(words & {slot.call.tool, *(renaming.name for renaming in renamings(slot))})

    ranked = sorted(slots, key=lambda slot: (not slot.is_common, not is_named(slot), not has_named_tool(slot)))
    if not any(map(is_named, slots)):
        return ranked
    return [slot if is_named(slot) else replace(slot, is_common=False) for slot in ranked]


def _agents_other_tools(layers: Sequence[ToolNames]) -> list[Step]:
    """A guard that knows Claude Code's names also sees its Edit tool, for which the corpus has no name."""
    if not any(renaming.name == "Write" for layer in layers for renaming in layer.values()):
        return []
    return [Step("Edit", {"file_path": "", "old_string": "", "new_string": ""})]


def _made_harmless(call: Step) -> Step:
    call = plain_call(call)
    for path, value in list(arguments_of(call)):
        call = with_argument(call, path, HARMLESS.get(likely_holds(call.tool, path, value), value))
    return call


def plain_call(step: Step) -> Step:
    """Returns a case's step as a call that can be pinned. A corpus may hold half characters, which a snapshot can't."""
    args, context = map_leaves([step.args, step.context], lambda leaf: NEUTRAL if isinstance(leaf, Raw) else leaf)
    return Step(step.tool, args, context=context or None)
